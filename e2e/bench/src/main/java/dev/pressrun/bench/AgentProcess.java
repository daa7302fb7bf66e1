package dev.pressrun.bench;

import dev.pressrun.producer.SealedEdition;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** {@code pressrun agent} on loopback with one edition to serve, and with the heap of its default limit. */
record AgentProcess(Process process, int port, Path log) implements AutoCloseable {
    static AgentProcess start(
            Bench bench, String catalog, Map<String, String> environment, SealedEdition edition, Path volume)
            throws IOException {
        Path assignment = Files.writeString(bench.scratch().resolve("assignment"), """
                {"formatVersion": 1, "catalog": {"url": "%s"}, "products": {"%s": {"editionId": "%s",
                 "manifestSha256": "%s", "schemaVersion": "%s", "layout": "RemoteData", "lazy": "BeforeReady"}}}
                """.formatted(
                        catalog, edition.product(), edition.id(), edition.manifestSha256(), edition.schemaVersion()));
        int port;
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Path log = bench.scratch().resolve("agent.log");
        var command = new ProcessBuilder(
                        bench.pressrun().toString(),
                        "agent",
                        "--volume=" + volume,
                        "--assignment=" + assignment,
                        "--bind=127.0.0.1",
                        "--port=" + port)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        command.environment().keySet().removeIf(name -> name.startsWith("AWS_"));
        command.environment().putAll(environment);
        command.environment().put("PRESSRUN_JAVA_OPTS", "-XX:MaxRAM=256m -Djava.io.tmpdir=" + bench.scratch());
        return new AgentProcess(command.start(), port, log);
    }

    boolean answers(String path) {
        try (InputStream body =
                URI.create("http://127.0.0.1:" + port + path).toURL().openStream()) {
            return body.readAllBytes().length > 0;
        } catch (IOException _) {
            return false;
        }
    }

    /** The highest mark of the DuckDB child that is running now, or 0. */
    double childPeakMib() {
        return process.children().mapToDouble(each -> Bench.mib(each, "VmHWM")).sum();
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
