package dev.pressrun.operator.rollout;

import dev.pressrun.catalog.assignment.Assignment;
import dev.pressrun.crds.Reason;
import dev.pressrun.operator.cluster.Cluster;
import dev.pressrun.operator.cluster.WorkloadKey;
import dev.pressrun.operator.cluster.Writes;
import dev.pressrun.operator.decision.Decision;
import dev.pressrun.operator.decision.Decisions;
import dev.pressrun.operator.target.Note;
import dev.pressrun.operator.workload.AgentPod;
import dev.pressrun.operator.workload.Injector;
import dev.pressrun.operator.workload.Pods;
import dev.pressrun.operator.workload.Workload;
import dev.pressrun.operator.workload.Workloads;
import io.fabric8.kubernetes.client.KubernetesClientException;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reconciles one workload with all the Products that target it. This is the only writer of workloads and pods, and it
 * writes no status: it posts its {@link Progress} on the {@link Board}.
 */
@Singleton
public final class WorkloadReconciler {
    /** Deadlines and grace periods pass without an event. */
    private static final Duration WHILE_MOVING = Duration.ofSeconds(2);

    private static final Duration FOR_VERDICTS = Duration.ofMillis(250);
    private static final Duration AFTER_REFUSAL = Duration.ofSeconds(15);

    private final Cluster cluster;
    private final Decisions decisions;
    private final Workloads workloads;
    private final Pods pods;
    private final Fleets fleets;
    private final Gathering gathering;
    private final Assigner assigner;
    private final Board board;
    private final Clock clock;
    private final Map<WorkloadKey, Watch> watches = new ConcurrentHashMap<>();

    WorkloadReconciler(
            Cluster cluster,
            Decisions decisions,
            Workloads workloads,
            Pods pods,
            Fleets fleets,
            Gathering gathering,
            Assigner assigner,
            Board board,
            Clock clock) {
        this.cluster = cluster;
        this.decisions = decisions;
        this.workloads = workloads;
        this.pods = pods;
        this.fleets = fleets;
        this.gathering = gathering;
        this.assigner = assigner;
        this.board = board;
        this.clock = clock;
    }

    /** Returns when to look again, if no event comes first. */
    public Optional<Duration> reconcile(WorkloadKey key) {
        List<Decision> all = decisions.of(cluster.productsOn(key).stream()
                .filter(product -> !product.isMarkedForDeletion())
                .toList());
        Workload workload = workloads.find(key).orElse(null);
        if (all.isEmpty() || workload == null) {
            return idle(key, all, workload);
        }
        Crew crew = Crew.of(key.ref(), all, workload.annotation(Injector.SETTINGS));
        Optional<Note> obstacle = workload.obstacle(crew.settings().agent().port());
        if (obstacle.isPresent()) {
            board.post(key, blocked(all, key, workload.wanted(), _ -> obstacle));
            return Optional.empty();
        }

        Watch watch = watches.compute(
                key,
                (_, old) -> old != null && old.isFor(workload)
                        ? old
                        : new Watch(workload.resource().getMetadata().getUid()));
        Scene scene = observe(workload, crew, watch);
        boolean urgent = scene.present() != null && !crew.allowsAll(scene.present());
        long unanswered = crew.active().stream()
                .filter(member -> member.admission().pendingSince() != null)
                .count();
        Optional<Duration> pause =
                watch.awaitsVerdicts(scene) ? Optional.of(FOR_VERDICTS) : gathering.pause(key, unanswered, urgent);
        var outcome = new Assigner.Outcome(scene, null);
        try {
            if (pause.isEmpty()) {
                outcome = assigner.move(scene);
                watch.outdatedFailures(scene).forEach(pod -> pods.delete(key, pod));
            }
        } catch (KubernetesClientException e) {
            if (!Writes.isRefusal(e)) {
                throw e;
            }
            var refusal = new Note(
                    Reason.WORKLOAD_REFUSED,
                    "The API server refused a change to " + key.ref() + ": " + Writes.describe(e));
            board.post(key, blocked(all, key, workload.wanted(), _ -> Optional.of(refusal)));
            return Optional.of(AFTER_REFUSAL);
        }

        Instant now = clock.instant();
        Map<String, Progress> progress =
                watch.judge(outcome.scene(), outcome.soakEnds(), workloads.templateFingerprint(workload), now);
        boolean moving = !progress.values().stream().allMatch(Progress::complete);
        progress.putAll(blocked(
                all,
                key,
                workload.wanted(),
                decision -> Optional.ofNullable(crew.conflicts().get(decision.name()))));
        board.post(key, progress);
        return Stream.of(
                        pause.orElse(null),
                        outcome.soakEnds() == null ? null : Duration.between(now, outcome.soakEnds()),
                        moving ? WHILE_MOVING : null)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder());
    }

    private Scene observe(Workload workload, Crew crew, Watch watch) {
        List<AgentPod> observed = pods.observe(workload.key());
        Optional<Fleet> fleet = fleets.read(workload.key());
        Optional<Assignment> onTemplate = Injector.assignmentOf(workload);
        Optional<Assignment> ofFleet = fleet.map(Fleet::assignment);
        // In a change of strategy, the other one's assignment is what the workload has.
        Assignment present = (crew.settings().rollout().inPlace()
                        ? ofFleet.or(() -> onTemplate)
                        : onTemplate.or(() -> ofFleet))
                .orElse(null);
        return new Scene(
                workload,
                crew,
                observed,
                present,
                fleet.map(Fleet::stage).orElse(null),
                crew.goal(present, observed),
                watch.proven());
    }

    /** There are no Products, or no workload. */
    private Optional<Duration> idle(WorkloadKey key, List<Decision> all, @Nullable Workload workload) {
        pods.forget(key);
        watches.remove(key);
        var missing = new Note(Reason.WAITING_FOR_WORKLOAD, key.ref() + " does not exist yet");
        board.post(key, blocked(all, key, 0, _ -> Optional.of(missing)));
        Optional<Duration> pause = gathering.pause(key, 0, false);
        if (pause.isEmpty()) {
            assigner.withdraw(key, Optional.ofNullable(workload));
        }
        return pause;
    }

    private static Map<String, Progress> blocked(
            List<Decision> all, WorkloadKey key, int pods, Function<Decision, Optional<Note>> why) {
        var progress = new HashMap<String, Progress>();
        all.forEach(decision -> why.apply(decision)
                .ifPresent(note -> progress.put(decision.name(), Progress.blocked(decision, key.ref(), pods, note))));
        return progress;
    }
}
