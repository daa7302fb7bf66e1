package dev.pressrun.bench;

import dev.pressrun.producer.SealedEdition;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** {@code pressrun agent} on loopback, with the heap of its default limit. */
record AgentProcess(Process process, int port, Path assignment, Path log) implements AutoCloseable {
    static final int LIMIT_MIB = 256;

    /** With one edition to serve. */
    static AgentProcess start(
            Bench bench, String catalog, Map<String, String> environment, SealedEdition edition, Path volume)
            throws IOException {
        Path assignment = Files.writeString(bench.scratch().resolve("assignment"), """
                {"formatVersion": 1, "catalog": {"url": "%s"}, "products": {"%s": {"editionId": "%s",
                 "manifestSha256": "%s", "schemaVersion": "%s", "layout": "RemoteData", "lazy": "BeforeReady"}}}
                """.formatted(
                        catalog, edition.product(), edition.id(), edition.manifestSha256(), edition.schemaVersion()));
        return start(bench, assignment, volume, environment, UnaryOperator.identity());
    }

    /** @param around makes the command that is run out of the agent's own */
    static AgentProcess start(
            Bench bench,
            Path assignment,
            Path volume,
            Map<String, String> environment,
            UnaryOperator<List<String>> around)
            throws IOException {
        int port;
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Path log = bench.scratch().resolve("agent.log");
        var command = new ProcessBuilder(around.apply(List.of(
                        bench.pressrun().toString(),
                        "agent",
                        "--volume=" + volume,
                        "--assignment=" + assignment,
                        "--bind=127.0.0.1",
                        "--port=" + port)))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        command.environment().keySet().removeIf(name -> name.startsWith("AWS_"));
        command.environment().putAll(environment);
        // Outside a container the JVM may not find the limit by itself.
        command.environment()
                .put("PRESSRUN_JAVA_OPTS", "-XX:MaxRAM=" + LIMIT_MIB + "m -Djava.io.tmpdir=" + bench.scratch());
        return new AgentProcess(command.start(), port, assignment, log);
    }

    byte[] get(String path) throws IOException {
        try (InputStream body =
                URI.create("http://127.0.0.1:" + port + path).toURL().openStream()) {
            return body.readAllBytes();
        }
    }

    boolean answers(String path) {
        try {
            return get(path).length > 0;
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
        List<ProcessHandle> children = process.children().toList();
        process.destroy();
        process.onExit().join();
        children.forEach(child -> child.onExit().join());
    }
}
