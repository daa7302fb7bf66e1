package dev.pressrun.bench;

import static dev.pressrun.bench.Sandbox.require;

import dev.pressrun.catalog.parallel.Parallel;
import dev.pressrun.producer.EditionSpec;
import dev.pressrun.producer.SealedEdition;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A release onto six running pods, against replacing them; and the start of a pod that has 200 products. */
final class ReleaseBenchmark implements Benchmark {
    private static final int PODS = 6;
    private static final int PRODUCTS_ON_A_POD = 200;
    private static final int ROUNDS = 3;
    private static final String PRODUCT = "census";
    private static final String SERVER = "api";
    private static final String IN_PLACE = "{strategy: InPlace}";
    private static final Duration LONGEST_SWITCH = Duration.ofMinutes(2);

    private record Fleet(double inPlace, double spread, double oneByOne, double allAtOnce) {}

    @Override
    public List<Result> run(Bench bench) throws IOException, InterruptedException {
        try (Sandbox sandbox = Sandbox.enter();
                var fleetSite = new Site(sandbox, bench.scratch(), "fleet");
                var crowdSite = new Site(sandbox, bench.scratch(), "crowd")) {
            Fleet fleet = fleet(fleetSite, Math.max(2, bench.scaled(PODS)));
            int products = bench.scaled(PRODUCTS_ON_A_POD);
            return List.of(
                    new Result(
                            "release: against restarting pods one by one",
                            fleet.inPlace() / fleet.oneByOne(),
                            0.1,
                            "ratio"),
                    new Result(
                            "release: against restarting all at once",
                            fleet.inPlace() / fleet.allAtOnce(),
                            0.1,
                            "ratio"),
                    new Result("between the first and the last pod's switch", fleet.spread(), 1, "s"),
                    new Result(
                            "a new pod with " + products + " products, until Ready",
                            crowdedPod(crowdSite, products),
                            30,
                            "s"));
        }
    }

    private static Fleet fleet(Site site, int pods) throws IOException, InterruptedException {
        SealedEdition first = site.catalog.seal(PRODUCT, 0);
        install(site, List.of(first));
        site.scale(SERVER, pods);
        var inPlace = new ArrayList<Double>();
        var spread = new ArrayList<Double>();
        var oneByOne = new ArrayList<Double>();
        var allAtOnce = new ArrayList<Double>();
        try (var servers = new Servers(site, SERVER);
                var careful = new RclonePeer(site, pods, 1, first);
                var hasty = new RclonePeer(site, pods, pods, first)) {
            List<Pod> running = servers.awaitOnly(pods);
            for (Pod pod : running) {
                require(Servers.serves(pod, List.of(first)), "a pod started with the wrong figure");
            }
            for (int round = 0; round < ROUNDS; round++) {
                SealedEdition edition = site.catalog.seal(PRODUCT, round + 1);
                site.prepare(List.of(edition));
                site.awaitPhase((round + 0.5) / ROUNDS);
                long start = site.commit();
                List<Double> switches = Parallel.map(running, pods, pod -> awaitSwitch(pod, edition, start));
                inPlace.add(Collections.max(switches));
                spread.add(Collections.max(switches) - Collections.min(switches));
                site.awaitServing(List.of(edition));
                oneByOne.add(careful.release(edition));
                allAtOnce.add(hasty.release(edition));
            }
            site.scale(SERVER, 0);
            careful.remove();
            hasty.remove();
            servers.awaitOnly(0);
        }
        return new Fleet(
                median("InPlace", inPlace),
                median("  from first to last pod", spread),
                median("restart, one by one", oneByOne),
                median("restart, all at once", allAtOnce));
    }

    /** The seconds from {@code start} until the pod first answers with the edition. */
    private static double awaitSwitch(Pod pod, SealedEdition edition, long start) throws IOException {
        while (!Servers.serves(pod, List.of(edition))) {
            require(Sandbox.secondsSince(start) < LONGEST_SWITCH.toSeconds(), "a pod did not switch");
            LockSupport.parkNanos(Servers.OFTEN.toNanos());
        }
        return Sandbox.secondsSince(start);
    }

    private static double crowdedPod(Site site, int products) throws IOException, InterruptedException {
        List<SealedEdition> editions = IntStream.range(0, products)
                .mapToObj(i -> site.catalog.seal("table-%03d".formatted(i), EditionSpec.figure(i)))
                .toList();
        install(site, editions);
        var seconds = new ArrayList<Double>();
        try (var servers = new Servers(site, SERVER)) {
            for (int round = 0; round < ROUNDS; round++) {
                long start = System.nanoTime();
                site.scale(SERVER, 1);
                Pod pod = servers.awaitOnly(1).getFirst();
                seconds.add(Sandbox.secondsSince(start));
                require(Servers.serves(pod, editions), "the new pod has wrong figures");
                site.scale(SERVER, 0);
                servers.awaitOnly(0);
            }
        }
        return median("a new pod", seconds);
    }

    /** Releases the editions, and has them assigned to a Deployment that has no pods yet. */
    private static void install(Site site, List<SealedEdition> editions) throws IOException, InterruptedException {
        site.begin(editions);
        site.kubernetes.resource(site.server(SERVER, 0)).create();
        site.createProducts(editions.stream().collect(Collectors.toMap(SealedEdition::product, _ -> SERVER)), IN_PLACE);
        site.awaitServing(editions);
    }

    private static double median(String name, List<Double> seconds) {
        double median = seconds.stream().sorted().toList().get(seconds.size() / 2);
        System.out.printf(
                Locale.ROOT,
                "  %-24s %8.2f s  (%.2f to %.2f)%n",
                name,
                median,
                Collections.min(seconds),
                Collections.max(seconds));
        return median;
    }
}
