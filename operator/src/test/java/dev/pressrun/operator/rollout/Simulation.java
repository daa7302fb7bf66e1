package dev.pressrun.operator.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pressrun.catalog.assignment.Assignment;
import dev.pressrun.catalog.assignment.Report;
import dev.pressrun.catalog.id.ProductId;
import dev.pressrun.crds.Product;
import dev.pressrun.crds.WorkloadRef;
import dev.pressrun.operator.decision.Admission;
import dev.pressrun.operator.decision.Decision;
import dev.pressrun.operator.settings.ProductSettings;
import dev.pressrun.operator.source.Reading;
import dev.pressrun.operator.target.Situation;
import dev.pressrun.operator.target.Target;
import dev.pressrun.operator.target.TargetSelection;
import dev.pressrun.operator.target.World;
import dev.pressrun.operator.workload.AgentPod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Pods that do as they are told at once, around the real planning functions. */
final class Simulation {
    static final WorkloadRef API = new WorkloadRef(WorkloadRef.Kind.DEPLOYMENT, "api");

    final Map<String, Assignment> told = new TreeMap<>();
    /** Pods that never finish a pull. */
    final Set<String> slow = new HashSet<>();

    final Set<String> unready = new HashSet<>();
    Instant now = Instant.EPOCH;
    Fleet fleet;

    Simulation(int pods, Decision... products) {
        IntStream.range(0, pods).forEach(i -> told.put("pod-" + i, null));
        run(products);
    }

    static Decision product(String name, World world, String rollout) {
        Product product = new KubernetesSerialization().unmarshal("""
                metadata: {name: %s, namespace: stats, creationTimestamp: '2026-01-01T00:00:00Z'}
                spec: {catalog: {url: 's3://stats'}, targets: [{kind: Deployment, name: api}], rollout: %s}
                """.formatted(name, rollout), Product.class);
        Situation situation = world.situation();
        Target target = TargetSelection.choose(situation);
        return new Decision(
                product,
                ProductSettings.of(product),
                new Reading(situation.history(), null),
                situation,
                target,
                Admission.of(target.edition().orElse(null)));
    }

    /** Plans until nothing more changes, and returns how many pods were told something at each turn. */
    List<Integer> run(Decision... products) {
        Crew crew = Crew.of(API, List.of(products), Optional.empty());
        var turns = new ArrayList<Integer>();
        while (true) {
            List<AgentPod> pods = told.keySet().stream().map(this::pod).toList();
            InPlacePlan plan = InPlacePlan.next(
                    crew, crew.goal(fleet == null ? null : fleet.assignment(), pods), fleet, pods, pods.size(), now);
            if (plan.fleet().equals(fleet) && plan.pods().isEmpty()) {
                return turns;
            }
            fleet = plan.fleet();
            told.putAll(plan.pods());
            if (!plan.pods().isEmpty()) {
                turns.add(plan.pods().size());
            }
            assertThat(turns).as("a plan that settles").hasSizeLessThan(20);
        }
    }

    /** Each pod's edition of the product, by number. */
    List<Integer> editions(String product) {
        return told.values().stream()
                .map(assignment -> assignment.products().get(new ProductId(product)))
                .map(entry ->
                        entry == null ? 0 : Integer.parseInt(entry.editionId().shortId()))
                .toList();
    }

    private AgentPod pod(String name) {
        Assignment assignment = told.get(name);
        var health = new AgentPod.Health(!unready.contains(name), true, false, true, 0, null);
        if (assignment == null) {
            return new AgentPod(name, name, null, true, health, null, null, null);
        }
        List<Report.Edition> editions = Stream.concat(
                        report(assignment.products(), Report.Phase.SERVING),
                        report(assignment.staged(), slow.contains(name) ? Report.Phase.PULLING : Report.Phase.VERIFIED))
                .toList();
        return new AgentPod(
                name,
                name,
                null,
                true,
                health,
                assignment,
                "r",
                AgentPod.Heard.of(new Report("r", true, true, null, null, editions, true, List.of())));
    }

    private static Stream<Report.Edition> report(Map<ProductId, Assignment.Entry> entries, Report.Phase phase) {
        var none = new Report.Bytes(0, 0);
        return entries.entrySet().stream()
                .map(e -> new Report.Edition(
                        e.getKey(),
                        e.getValue().editionId(),
                        e.getValue().manifestSha256(),
                        phase,
                        null,
                        none,
                        none,
                        List.of()));
    }
}
