package dev.pressrun.operator.rollout;

import dev.pressrun.catalog.assignment.Assignment;
import dev.pressrun.catalog.assignment.Report;
import dev.pressrun.catalog.id.EditionId;
import dev.pressrun.catalog.id.ProductId;
import dev.pressrun.crds.Reason;
import dev.pressrun.crds.WorkloadRef;
import dev.pressrun.crds.WorkloadStatus;
import dev.pressrun.operator.decision.Decision;
import dev.pressrun.operator.target.Blame;
import dev.pressrun.operator.target.Note;
import dev.pressrun.operator.target.Release;
import dev.pressrun.operator.workload.AgentPod;
import dev.pressrun.operator.workload.Workload;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How far one Product has come on one workload.
 *
 * @param basis the decision that this was measured against
 * @param percent of the bytes that the pods need between them
 * @param behind whether a reader could still get another edition
 * @param note what there is to say if it is not complete, or if the workload has a problem all the same
 * @param onPods the product's editions that pods are assigned
 */
public record Progress(
        Basis basis,
        WorkloadStatus status,
        int percent,
        boolean complete,
        boolean behind,
        @Nullable Note note,
        @Nullable Blame blame,
        Set<EditionId> onPods) {

    public record Basis(
            String productUid, long generation, @Nullable Release admitted) {
        public static Basis of(Decision decision) {
            ObjectMeta meta = decision.product().getMetadata();
            return new Basis(meta.getUid(), meta.getGeneration(), decision.admitted());
        }
    }

    /** For a workload that cannot take the Product at all. */
    static Progress blocked(Decision decision, WorkloadRef workload, int pods, Note why) {
        return new Progress(
                Basis.of(decision), WorkloadStatus.untouched(workload, pods), 0, false, false, why, null, Set.of());
    }

    Progress with(@Nullable Note newNote, @Nullable Blame newBlame) {
        return new Progress(basis, status, percent, complete, behind, newNote, newBlame, onPods);
    }

    static Progress measure(Scene scene, Decision member) {
        ProductId product = member.id();
        Release release = member.admitted();
        Workload workload = scene.workload();

        int updated = 0;
        int pulled = 0;
        var transitions = new ArrayList<WorkloadStatus.Transition>();
        if (release != null) {
            for (AgentPod pod : scene.staying()) {
                if (scene.serves(pod, product, release)) {
                    updated++;
                } else if (pod.isAssigned(product, release) || pod.inPlace()) {
                    WorkloadStatus.Transition transition = transition(pod, product, release);
                    transitions.add(transition);
                    pulled += transition.percent();
                }
            }
        }
        // Once all of this workload's pods have served the edition, a pod that is not cached yet is just a new one.
        boolean arriving = release != null && !release.is(scene.proven().get(product));
        boolean behind = scene.pods().stream().anyMatch(pod -> scene.isBehind(pod, product, release))
                || (arriving && workload.mayHavePodsBesides(scene.pods()));
        boolean complete = !behind && scene.isAssigned(product) && (release == null || updated >= workload.wanted());
        WorkloadRef ref = workload.key().ref();
        return new Progress(
                Basis.of(member),
                new WorkloadStatus(
                        ref.kind(),
                        ref.name(),
                        workload.wanted(),
                        Math.min(updated, workload.wanted()),
                        complete ? List.of() : transitions.stream().limit(10).toList(),
                        0,
                        List.of()),
                Math.min(100, (100 * updated + pulled) / Math.max(1, workload.wanted())),
                complete,
                behind,
                null,
                null,
                scene.pods().stream()
                        .map(pod -> pod.products().get(product))
                        .filter(Objects::nonNull)
                        .map(Assignment.Entry::editionId)
                        .collect(Collectors.toUnmodifiableSet()));
    }

    private static WorkloadStatus.Transition transition(AgentPod pod, ProductId product, Release release) {
        Optional<Report.Edition> edition = pod.reported(product, release);
        String phase = edition.map(e -> e.phase().name()).orElse("STARTING");
        return new WorkloadStatus.Transition(
                pod.name(),
                phase.charAt(0) + phase.substring(1).toLowerCase(Locale.ROOT),
                edition.map(Report.Edition::required)
                        .filter(bytes -> bytes.total() > 0)
                        .map(bytes -> Math.clamp(100 * bytes.done() / bytes.total(), 0, 100))
                        .orElse(0),
                Evidence.obstacle(pod, product, release)
                        .map(text -> new Note(Reason.ROLLING_OUT, text).message())
                        .orElse(null));
    }
}
