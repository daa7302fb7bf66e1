package dev.pressrun.operator.rollout;

import dev.pressrun.catalog.assignment.Report;
import dev.pressrun.catalog.id.Durations;
import dev.pressrun.catalog.id.ProductId;
import dev.pressrun.crds.Reason;
import dev.pressrun.operator.target.Blame;
import dev.pressrun.operator.target.Findings;
import dev.pressrun.operator.target.Release;
import dev.pressrun.operator.workload.AgentPod;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the editions that the pods have shown to be bad. */
final class Evidence {
    private Evidence() {}

    /** What agents and kubelets say outright. A failure that names no product counts against all that were switched. */
    static Map<ProductId, Blame> direct(Scene scene, Set<String> judgedPods) {
        var blames = new TreeMap<ProductId, Blame>();
        List<AgentPod> pods = scene.staying().stream()
                .filter(pod -> !judgedPods.contains(pod.uid()))
                .toList();
        scene.releases().forEach((product, release) -> {
            boolean proven = scene.isProven(product, release);
            // While some pod serves it well, a failed check means that the bucket's copy was damaged later. Going back
            // to older figures would be worse than one pod that cannot start.
            if (proven
                    && pods.stream()
                            .anyMatch(pod -> scene.serves(pod, product, release)
                                    && failedCheck(pod, product, release).isEmpty())) {
                return;
            }
            for (AgentPod pod : pods) {
                failedCheck(pod, product, release)
                        .map(finding -> new Blame(release, Blame.Cause.CHECK, finding))
                        .or(() -> proven || !pod.isAssigned(product, release)
                                ? Optional.empty()
                                : failedSwitch(scene, pod, release))
                        .ifPresent(blame -> blames.putIfAbsent(product, blame));
            }
        });
        return blames;
    }

    /** After a missed deadline: the editions on trial that some pod has not verified, or else all of those. */
    static Map<ProductId, Blame> late(Scene scene) {
        var suspects = new TreeMap<>(scene.releases());
        suspects.entrySet()
                .removeIf(entry -> scene.isProven(entry.getKey(), entry.getValue())
                        || (scene.crew().isPaused(entry.getKey()) && !scene.isAssigned(entry.getKey())));
        var unverified = new TreeMap<>(suspects);
        unverified
                .entrySet()
                .removeIf(entry -> scene.staying().stream()
                        .noneMatch(pod ->
                                pod.reported(entry.getKey(), entry.getValue()).isPresent()
                                        && !pod.holds(entry.getKey(), entry.getValue())));
        var blames = new TreeMap<ProductId, Blame>();
        (unverified.isEmpty() ? suspects : unverified)
                .forEach((product, release) -> blames.put(
                        product, new Blame(release, Blame.Cause.DEADLINE, standstill(scene, product, release))));
        return blames;
    }

    /** Says that nothing has moved for the whole deadline, and what the first pod in the way is doing. */
    static String standstill(Scene scene, ProductId product, @Nullable Release release) {
        String what = scene.staying().stream()
                .filter(pod ->
                        release == null ? scene.isBehind(pod, product, null) : !scene.serves(pod, product, release))
                .min(Comparator.comparing(AgentPod::ready))
                .map(pod -> "pod " + pod.name() + ": "
                        + obstacle(pod, product, release)
                                .orElse(pod.ready() ? "it is still on another edition" : "it is not ready"))
                .orElse("its controller has not created or replaced all its pods; see `kubectl describe`");
        return scene.workload().key().ref() + " made no progress for "
                + Durations.format(scene.crew().settings().rollout().deadline()) + "; " + what;
    }

    /** What holds a pod up, if anything is known to. */
    static Optional<String> obstacle(AgentPod pod, ProductId product, @Nullable Release release) {
        return Optional.ofNullable(release)
                .flatMap(wanted -> pod.reported(product, wanted))
                .flatMap(Evidence::complaint)
                .or(pod::reloadFailure)
                .or(() -> Optional.ofNullable(pod.health().trouble()))
                .or(() -> Optional.of("the operator cannot reach its agent; check network policies")
                        .filter(_ -> isOutOfReach(pod)));
    }

    /** Whether something that is not the editions' fault keeps the pods from moving. */
    static boolean isExcused(Scene scene) {
        Map<ProductId, Release> releases = scene.releases();
        return scene.crew().active().stream()
                        .anyMatch(member -> member.catalogProblem()
                                .filter(problem -> problem.reason() != Reason.INVENTORY_INVALID)
                                .isPresent())
                || scene.staying().stream()
                        .anyMatch(pod -> isOutOfReach(pod)
                                || releases.entrySet().stream()
                                        .anyMatch(entry -> pod.reported(entry.getKey(), entry.getValue())
                                                .filter(edition -> edition.phase() == Report.Phase.WAITING
                                                        || edition.phase() == Report.Phase.REFUSED)
                                                .isPresent()));
    }

    static boolean hasFailed(AgentPod pod, Predicate<Report.Edition> which) {
        return pod.currentReport().stream()
                .flatMap(report -> report.editions().stream())
                .anyMatch(edition -> edition.phase() == Report.Phase.FAILED && which.test(edition));
    }

    private static boolean isOutOfReach(AgentPod pod) {
        return pod.inPlace()
                && pod.ready()
                && (pod.heard() == null || pod.heard().lost());
    }

    private static Optional<String> failedCheck(AgentPod pod, ProductId product, Release release) {
        return pod.currentReport()
                .flatMap(_ -> pod.reported(product, release))
                .filter(edition -> edition.phase() == Report.Phase.FAILED)
                .map(edition -> complaint(edition).orElse("a check failed") + " (pod " + pod.name() + ")");
    }

    private static Optional<String> complaint(Report.Edition edition) {
        return edition.findings().isEmpty()
                ? Optional.ofNullable(edition.message())
                : Optional.of(Findings.describe(edition.findings()));
    }

    private static Optional<Blame> failedSwitch(Scene scene, AgentPod pod, Release release) {
        Optional<Blame> reload = pod.reloadFailure()
                .map(why -> new Blame(release, Blame.Cause.RELOAD, why + " (pod " + pod.name() + ")"));
        Fleet.Stage stage = scene.stage();
        Integer restarts = stage == null ? null : stage.canaries().get(pod.uid());
        if (reload.isPresent() || stage == null || restarts == null) {
            return reload;
        }
        if (pod.health().restarts() > restarts) {
            return Optional.of(new Blame(
                    release, Blame.Cause.SOAK, "the server in pod " + pod.name() + " restarted after the switch"));
        }
        return Optional.of(new Blame(
                        release,
                        Blame.Cause.SOAK,
                        "the server in pod " + pod.name() + " turned unready after the switch"))
                .filter(_ -> stage.proven().contains(pod.uid()) && !pod.health().serverReady());
    }
}
