package dev.pressrun.agent.sidecar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pressrun.catalog.assignment.Report;
import dev.pressrun.catalog.assignment.Report.Phase;
import dev.pressrun.producer.SealedEdition;
import dev.pressrun.testkit.Fault;
import java.nio.file.Files;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class RestartTest extends AgentFixture {
    @Test
    void restartedAgentIsReadyWithTheBucketDownAndItsSeqKeepsRising() throws Exception {
        SealedEdition first = shop.release("census", 1);
        SealedEdition second = shop.release("census", 2);
        pod.assign(shop.serve(first)).settle();
        pod.assign(shop.serve(second)).settle();
        pod.close();
        // As if it had died just after replacing current.json.
        Files.delete(pod.volume.resolve("current/census"));
        Files.delete(pod.volume.resolve("CURRENT"));
        shop.proxy.outage();
        shop.proxy.forget();

        pod.start().settle();

        assertThat(pod.isReady()).isTrue();
        assertThat(shop.downloads()).isEmpty();
        assertThat(pod.volume.resolve("current/census").toRealPath())
                .isEqualTo(pod.directory(second).toRealPath());
        assertThat(pod.volume.resolve("CURRENT")).content().contains("\"seq\": 2");
        pod.until(first, Phase.DRAINING);
        pod.assign(shop.serve(first)).settle();
        assertThat(pod.seq()).isEqualTo(3);
    }

    @Test
    void restartInMidPullKeepsThePodReadyButANewPodWaitsForItsOwnEdition() throws Exception {
        SealedEdition first = shop.release("census", 1);
        SealedEdition second = shop.release("census", 2);
        pod.assign(shop.serve(first)).settle();
        shop.proxy.inject(request -> request.path().contains(second.id()), new Fault.Status(403, "AccessDenied"));
        pod.assign(shop.serve(second)).restart();
        pod.until(Report::ready);

        pod.temporary = Files.createDirectory(directory.resolve("another-pod"));
        pod.restart();

        pod.until(second, Phase.WAITING);
        assertThat(pod.isReady()).isFalse();
        assertThat(pod.volume.resolve("current.json")).doesNotExist();
        shop.proxy.heal();
        pod.settle();
        assertThat(pod.serving()).containsExactly(second.id());
    }

    @Test
    void editionDamagedOnTheVolumeIsRepairedBeforeThePodIsReady() throws Exception {
        SealedEdition edition = shop.release("census", 1);
        pod.assign(shop.serve(edition)).settle();
        pod.close();
        Files.write(pod.directory(edition).resolve("tables.ducklake"), new byte[7]);
        Files.write(pod.directory(edition).resolve("metadata.duckdb.wal"), new byte[7]);
        var gate = new CountDownLatch(1);
        shop.proxy.inject(request -> request.isGet("tables.ducklake"), Fault.hold(gate));
        shop.proxy.forget();

        pod.start();
        Pod.eventually().until(() -> !shop.downloads().isEmpty());
        assertThat(pod.isReady()).isFalse();
        assertThat(pod.stamp(edition)).doesNotExist();
        gate.countDown();

        pod.settle();
        assertThat(shop.downloads()).containsOnly(edition.key("tables.ducklake"));
        assertThat(Pod.files(pod.directory(edition))).isEqualTo(Pod.files(edition.directory()));
        assertThat(pod.stamp(edition)).exists();
    }
}
