package dev.pressrun.agent.sidecar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pressrun.catalog.assignment.Report;
import dev.pressrun.catalog.assignment.Report.Phase;
import dev.pressrun.catalog.manifest.Finding;
import dev.pressrun.producer.EditionSpec;
import dev.pressrun.producer.SealedEdition;
import dev.pressrun.testkit.Fault;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** Parquet that stays in the bucket, uploaded by a tool that stores no digest. */
class RemoteDataTest extends AgentFixture {
    @Test
    void storedDigestSparesTheRead() throws Exception {
        pod.assign(shop.serve(shop.release("census", 1))).settle();

        assertThat(parquetReads()).isEmpty();
    }

    @Test
    void oneChangedByteFailsTheEditionEvenInAFileThatWasRightBefore() throws Exception {
        SealedEdition first = release(EditionSpec.figure(1).dataFiles(2, 0));
        pod.assign(shop.serve(first)).settle();
        SealedEdition second = release(EditionSpec.figure(2).dataFiles(2, 1));
        String carried = second.dataFiles().stream()
                .filter(first.dataFiles()::contains)
                .findFirst()
                .orElseThrow();
        byte[] bytes = shop.bucket.get(second.dataKey(carried));
        bytes[bytes.length / 2] ^= 1;
        shop.bucket.putWithoutDigest(second.dataKey(carried), bytes);

        Report.Edition row = pod.assign(shop.serve(second)).until(second, Phase.FAILED);

        assertThat(row.findings()).extracting(Finding::subject).containsExactly("../data/" + carried);
        assertThat(row.message()).contains("sha256");
        assertThat(pod.serving()).containsExactly(first.id());
    }

    @Test
    void eachVersionIsReadOnceAcrossRetriesRestartsAndEditionsAndNeverStored() throws Exception {
        SealedEdition first = release(EditionSpec.figure(1).dataFiles(3, 0));
        shop.proxy.inject(request -> request.isGet("metadata.duckdb"), new Fault.Status(403, "AccessDenied"));
        pod.assign(shop.serve(first)).until(first, Phase.WAITING);
        pod.restart();
        shop.proxy.heal();
        pod.settle();

        for (int figure = 2; figure <= 3; figure++) {
            SealedEdition next = release(EditionSpec.figure(figure).dataFiles(3, 2));
            pod.assign(shop.serve(next).drain(0))
                    .until(report -> report.settled() && report.editions().size() == 1);
        }

        assertThat(parquetReads()).hasSize(5).doesNotHaveDuplicates();
        assertThat(Pod.files(pod.volume)).noneMatch(file -> file.endsWith(".parquet"));
    }

    @Test
    void badTransferIsNotTheEditionsFault() throws Exception {
        SealedEdition edition = release(EditionSpec.figure(1).dataFiles(2, 0));
        shop.proxy.inject(request -> request.isGet(edition.dataFiles().getFirst()), new Fault.FlipBit(), 1);
        shop.proxy.inject(request -> request.isGet(edition.dataFiles().getLast()), new Fault.Truncate(100), 1);

        pod.assign(shop.serve(edition)).settle();

        assertThat(pod.stamp(edition)).exists();
        assertThat(shop.proxy.requests())
                .anyMatch(request -> request.header("range").orElse("").startsWith("bytes=100-"));
    }

    @Test
    void readingCountsAsProgress() throws Exception {
        SealedEdition edition = release(EditionSpec.figure(1).dataFiles(2, 0));
        shop.proxy.inject(request -> request.isGet(edition.dataFiles().getLast()), Fault.hold(new CountDownLatch(1)));
        long size = shop.bucket.get(edition.dataKey(edition.dataFiles().getFirst())).length;

        pod.assign(shop.serve(edition))
                .until(report -> report.editions().getFirst().required().done() == size);

        assertThat(pod.isReady()).isFalse();
    }

    private SealedEdition release(EditionSpec spec) {
        SealedEdition edition = shop.release("census", spec);
        for (String file : edition.dataFiles()) {
            shop.bucket.putWithoutDigest(edition.dataKey(file), shop.bucket.get(edition.dataKey(file)));
        }
        return edition;
    }

    private List<String> parquetReads() {
        return shop.downloads().stream().filter(key -> key.endsWith(".parquet")).toList();
    }
}
