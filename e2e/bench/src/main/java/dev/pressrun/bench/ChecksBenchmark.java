package dev.pressrun.bench;

import dev.pressrun.producer.EditionSpec;
import dev.pressrun.producer.SampleCatalog;
import dev.pressrun.producer.SealedEdition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/**
 * The agent's checks of a store with 600,000 codes, each with two names and a hierarchy node that refers to it. They run
 * in the agent's child, on one thread, so its processor time is what they cost, however busy the machine is.
 */
final class ChecksBenchmark implements Benchmark {
    private static final int CODES = 600_000;
    private static final int ROUNDS = 5;
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private record Cost(double untilReady, double childCpu, double peakMib) {}

    @Override
    public List<Result> run(Bench bench) throws IOException, InterruptedException {
        var catalog = SampleCatalog.at(bench.scratch().resolve("catalog"));
        int codes = bench.scaled(CODES);
        SealedEdition exact = catalog.release("exact", EditionSpec.figure(1).codes(codes));
        // One such reference sends all of them through the slower query.
        SealedEdition latest = catalog.release(
                "latest",
                EditionSpec.figure(1)
                        .codes(codes)
                        .metadataSql(
                                "UPDATE sdmx.hierarchy_node SET code_urn = replace(code_urn, '(1.0)', '(latest)')"));
        var results = new ArrayList<Result>();
        for (SealedEdition edition : List.of(exact, latest)) {
            var runs = new ArrayList<Cost>();
            for (int round = 0; round < ROUNDS; round++) {
                runs.add(measure(bench, catalog, edition));
            }
            String name = codes + " codes, " + edition.product() + ": ";
            results.add(new Result(name + "start to ready", median(runs, Cost::untilReady), 5, "s"));
            results.add(new Result(name + "the checks' CPU", median(runs, Cost::childCpu), 5, "s"));
            results.add(new Result(name + "peak with the agent", median(runs, Cost::peakMib), 256, "MiB"));
        }
        return results;
    }

    private static Cost measure(Bench bench, SampleCatalog catalog, SealedEdition edition)
            throws IOException, InterruptedException {
        Path volume = Files.createTempDirectory(bench.scratch(), "volume");
        Instant start = Instant.now();
        try (var agent = AgentProcess.start(bench, catalog.directory().toString(), Map.of(), edition, volume)) {
            while (!agent.answers("/readyz")) {
                if (agent.process().waitFor(Duration.ofMillis(50))
                        || Instant.now().isAfter(start.plus(PATIENCE))) {
                    throw new IOException("the agent did not get ready: " + Files.readString(agent.log()));
                }
            }
            Duration untilReady = Duration.between(start, Instant.now());
            // The child lingers for two seconds after its answer.
            Duration cpu = agent.process()
                    .children()
                    .findAny()
                    .flatMap(child -> child.info().totalCpuDuration())
                    .orElseThrow(() -> new IOException("the agent's child left before it was measured"));
            double peak = agent.childPeakMib() + Bench.mib(agent.process().toHandle(), "VmHWM");
            String stamp = Files.readString(volume.resolve("verified/" + edition.product() + "/" + edition.id()));
            if (!stamp.contains("\"references\"") || !stamp.contains("\"tags\"")) {
                throw new IOException("the agent left out a check: " + stamp);
            }
            return new Cost(untilReady.toMillis() / 1000.0, cpu.toMillis() / 1000.0, peak);
        }
    }

    private static double median(List<Cost> runs, ToDoubleFunction<Cost> figure) {
        return runs.stream().mapToDouble(figure).sorted().toArray()[runs.size() / 2];
    }
}
