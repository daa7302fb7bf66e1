package dev.pressrun.operator.rollout;

import dev.pressrun.catalog.assignment.Assignment;
import dev.pressrun.catalog.id.ProductId;
import dev.pressrun.crds.Api;
import dev.pressrun.crds.Reason;
import dev.pressrun.crds.WorkloadRef;
import dev.pressrun.operator.decision.Decision;
import dev.pressrun.operator.settings.RolloutSettings;
import dev.pressrun.operator.settings.SharedSettings;
import dev.pressrun.operator.target.Note;
import dev.pressrun.operator.workload.AgentPod;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The Products on one workload.
 *
 * @param settings the ones in force
 * @param members one for each product id, also those in conflict: what the pods have of them stays
 * @param conflicts by Product name
 */
record Crew(SharedSettings settings, Map<ProductId, Decision> members, Map<String, Note> conflicts) {
    private static final Comparator<Decision> OLDEST_FIRST = Comparator.comparing(
                    (Decision decision) -> decision.product().getMetadata().getCreationTimestamp())
            .thenComparing(Decision::name);

    /**
     * The settings in force stay so while any Product still has them, so editing one Product never unsettles the rest.
     * Otherwise the oldest Product's apply.
     */
    static Crew of(WorkloadRef workload, List<Decision> decisions, Optional<String> fingerprintInForce) {
        List<Decision> byAge = decisions.stream().sorted(OLDEST_FIRST).toList();
        Decision leader = fingerprintInForce
                .flatMap(inForce -> byAge.stream()
                        .filter(decision ->
                                decision.settings().shared().fingerprint().equals(inForce))
                        .findFirst())
                .orElse(byAge.getFirst());
        SharedSettings settings = leader.settings().shared();
        var members = new TreeMap<ProductId, Decision>();
        var conflicts = new HashMap<String, Note>();
        for (Decision decision : byAge) {
            Decision first = members.putIfAbsent(decision.id(), decision);
            if (first != null) {
                conflicts.put(
                        decision.name(),
                        new Note(
                                Reason.CONFLICT,
                                "Product " + first.name() + " already puts " + decision.id() + " on " + workload
                                        + "; remove one of the two"));
            } else if (!settings.equals(decision.settings().shared())) {
                settings.difference(decision.settings().shared())
                        .ifPresent(field -> conflicts.put(
                                decision.name(),
                                new Note(
                                        Reason.CONFLICT,
                                        "spec." + field + " differs from that of Product " + leader.name()
                                                + ", which also targets " + workload + "; make them equal")));
            }
        }
        return new Crew(settings, members, conflicts);
    }

    /** The members that are not in conflict. */
    List<Decision> active() {
        return members.values().stream()
                .filter(decision -> !conflicts.containsKey(decision.name()))
                .toList();
    }

    /** Whether a product's entry may stay on a pod. */
    boolean allows(ProductId product, Assignment.Entry entry) {
        Decision member = members.get(product);
        return member != null && member.allows(entry);
    }

    boolean allowsAll(Assignment assignment) {
        return assignment.products().entrySet().stream().allMatch(entry -> allows(entry.getKey(), entry.getValue()));
    }

    boolean isPaused(ProductId product) {
        Decision member = members.get(product);
        return member != null && member.settings().paused();
    }

    /** What every pod should serve in the end, given the assignment that the workload has now. */
    Assignment goal(@Nullable Assignment present, List<AgentPod> pods) {
        var products = new TreeMap<ProductId, Assignment.Entry>();
        members.forEach((id, member) -> member.entry()
                .filter(_ -> !conflicts.containsKey(member.name()))
                .or(() -> Optional.ofNullable(present)
                        .map(assignment -> assignment.products().get(id))
                        .filter(member::allows))
                .ifPresent(entry -> products.put(id, entry)));
        // Until something has been served, pods with nothing must stay unready, or they would replace pods that still
        // serve by other means. After that they must become ready, or they could not replace those on a withdrawn
        // edition.
        boolean hold = products.isEmpty()
                && (present == null || present.hold() || !present.products().isEmpty())
                && members.values().stream()
                        .noneMatch(member -> member.situation().hasServed())
                && pods.stream().noneMatch(AgentPod::ready);
        RolloutSettings rollout = settings.rollout();
        return Assignment.of(
                settings.catalog().location(),
                products,
                Map.of(),
                hold,
                rollout.drain().toSeconds(),
                rollout.reload());
    }

    Set<String> agentRefreshes() {
        return active().stream()
                .map(member -> member.product().getMetadata().getAnnotations().get(Api.REFRESH_AGENT))
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
    }
}
