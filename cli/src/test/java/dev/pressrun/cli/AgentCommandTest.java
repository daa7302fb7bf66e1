package dev.pressrun.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pressrun.catalog.assignment.Assignment;
import dev.pressrun.catalog.assignment.Assignments;
import dev.pressrun.catalog.id.EditionId;
import dev.pressrun.catalog.id.ProductId;
import dev.pressrun.catalog.id.Sha256;
import dev.pressrun.catalog.store.CatalogLocation;
import dev.pressrun.producer.SampleCatalog;
import dev.pressrun.producer.SealedEdition;
import dev.pressrun.testkit.Bucket;
import dev.pressrun.testkit.Fault;
import dev.pressrun.testkit.FaultProxy;
import dev.pressrun.testkit.Minio;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sidecar as a process of its own. */
class AgentCommandTest {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    @TempDir
    Path directory;

    @AutoClose
    private final FaultProxy proxy = FaultProxy.start(Minio.shared());

    private final List<Process> started = new ArrayList<>();

    @AfterEach
    void endProcesses() {
        started.forEach(process -> process.destroyForcibly().onExit().join());
    }

    @Test
    void survivesAKillKeepsItsVolumeToItselfAndEndsOnSigterm() throws Exception {
        SampleCatalog catalog = SampleCatalog.at(directory.resolve("catalog"));
        SealedEdition edition = catalog.release("census", 1);
        Bucket bucket = Minio.shared().newBucket();
        bucket.upload(catalog.directory(), "");
        assign(bucket, edition);
        Path volume = directory.resolve("volume");
        proxy.inject(request -> request.isGet("metadata.duckdb"), new Fault.Stall(1000));

        Process killed = start("first.log");
        await().atMost(PATIENCE).until(() -> proxy.count(request -> request.isGet("metadata.duckdb")) > 0);
        assertThat(start("second.log").waitFor()).isEqualTo(Main.FAILED);
        assertThat(directory.resolve("second.log")).content().contains("another agent or pull is using");
        killed.destroyForcibly().waitFor();
        assertThat(volume.resolve(edition.key(""))).doesNotExist();
        proxy.heal();

        Process agent = start("third.log");
        await().atMost(PATIENCE).until(() -> Files.exists(volume.resolve("CURRENT")));
        agent.destroy();

        assertThat(agent.waitFor(PATIENCE)).isTrue();
        assertThat(agent.exitValue()).isZero();
        assertThat(directory.resolve("third.log"))
                .content()
                .contains("switched")
                .doesNotContain(Minio.SECRET_KEY, "\tat ");
        try (Stream<Path> paths = Files.walk(volume)) {
            assertThat(paths)
                    .allSatisfy(path -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                            .as(path.toString())
                            .isEqualTo(Files.isDirectory(path) ? "rwxr-xr-x" : "rw-r--r--"));
        }
    }

    private void assign(Bucket bucket, SealedEdition edition) throws IOException {
        var entry = new Assignment.Entry(
                new EditionId(edition.id()),
                new Sha256(edition.manifestSha256()),
                edition.schemaVersion(),
                Assignment.Layout.LOCAL,
                Assignment.Lazy.BEFORE_READY);
        var location = new CatalogLocation(bucket.url(), proxy.endpoint(), null, null);
        var assignment = Assignment.of(location, Map.of(new ProductId("census"), entry), Map.of(), false, 0, null);
        Files.writeString(directory.resolve("assignment"), Assignments.encode(assignment));
        Files.writeString(directory.resolve("AWS_ACCESS_KEY_ID"), Minio.ACCESS_KEY);
        Files.writeString(directory.resolve("AWS_SECRET_ACCESS_KEY"), Minio.SECRET_KEY);
    }

    private Process start(String log) throws IOException {
        String script = """
                umask 077
                exec "$0" -XX:TieredStopAtLevel=1 -Djava.io.tmpdir="$PWD" -cp "$1" dev.pressrun.cli.Main agent \\
                  --volume volume --assignment assignment --credentials . --bind 127.0.0.1 --port 0
                """;
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process process = new ProcessBuilder("sh", "-c", script, java, System.getProperty("java.class.path"))
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve(log).toFile())
                .start();
        started.add(process);
        return process;
    }
}
