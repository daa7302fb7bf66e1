package dev.pressrun.operator.workload;

import dev.pressrun.catalog.assignment.Assignment;
import dev.pressrun.catalog.assignment.Assignments;
import dev.pressrun.catalog.assignment.Report;
import dev.pressrun.crds.Api;
import dev.pressrun.operator.cluster.Cluster;
import dev.pressrun.operator.cluster.WorkloadKey;
import dev.pressrun.operator.cluster.Writes;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Observes a workload's pods, listening to the agents that have something to tell, and annotates them. */
@Singleton
public final class Pods {
    private static final Duration SWITCHING = Duration.ofMillis(100);
    private static final Duration STARTING = Duration.ofSeconds(1);
    private static final Duration LAZY = Duration.ofSeconds(10);
    private static final Duration ESTABLISHED = Duration.ofSeconds(10);
    private static final Set<String> USUAL_WAITS = Set.of("PodInitializing", "ContainerCreating");

    private final Cluster cluster;
    private final AgentReports reports;
    private final Writes writes;
    private final Clock clock;

    Pods(Cluster cluster, AgentReports reports, Writes writes, Clock clock) {
        this.cluster = cluster;
        this.reports = reports;
        this.writes = writes;
        this.clock = clock;
    }

    /** The pods that may be answering requests now or later, by name. */
    public List<AgentPod> observe(WorkloadKey workload) {
        var pods = new ArrayList<AgentPod>();
        var listening = new HashMap<String, AgentReports.Listening>();
        for (Pod pod : cluster.podsOf(workload)) {
            if (!isOver(pod)) {
                AgentPod view = view(workload, pod);
                pods.add(view);
                AgentReports.address(pod)
                        .ifPresent(address ->
                                listening.put(view.uid(), new AgentReports.Listening(address, interval(view))));
            }
        }
        reports.listen(workload, listening);
        pods.sort(Comparator.comparing(AgentPod::name));
        return pods;
    }

    public void forget(WorkloadKey workload) {
        reports.listen(workload, Map.of());
    }

    /** Sends all the annotations at once, so that the pods switch together. */
    public void assign(WorkloadKey workload, Map<String, Assignment> byPod) {
        Map<Assignment, String> texts =
                byPod.values().stream().distinct().collect(Collectors.toMap(a -> a, Assignments::encode));
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            CompletableFuture.allOf(byPod.entrySet().stream()
                            .map(entry -> CompletableFuture.runAsync(
                                    () -> assign(
                                            workload,
                                            entry.getKey(),
                                            Objects.requireNonNull(texts.get(entry.getValue()))),
                                    threads))
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private void assign(WorkloadKey workload, String name, String text) {
        cluster.pods()
                .get(workload.namespace(), name)
                .ifPresent(pod -> cluster.pods().remember(writes.annotate(pod, Map.of(Api.ASSIGNMENT, text))));
    }

    public void delete(WorkloadKey workload, AgentPod pod) {
        cluster.pods()
                .get(workload.namespace(), pod.name())
                .filter(found -> found.getMetadata().getUid().equals(pod.uid()))
                .ifPresent(writes::delete);
    }

    /** A pod on a dead node stays terminating for ever, so it stops counting when its grace period ends. */
    private boolean isOver(Pod pod) {
        String end = pod.getMetadata().getDeletionTimestamp();
        return hasEnded(pod) || (end != null && Instant.parse(end).isBefore(clock.instant()));
    }

    private AgentPod view(WorkloadKey workload, Pod pod) {
        ObjectMeta meta = pod.getMetadata();
        Optional<String> text = Optional.ofNullable(meta.getAnnotations().get(Api.ASSIGNMENT));
        List<ContainerStatus> servers = pod.getStatus().getContainerStatuses();
        return new AgentPod(
                meta.getName(),
                meta.getUid(),
                meta.getLabels().get("pod-template-generation"),
                Sidecar.IN_PLACE.equals(meta.getAnnotations().get(Sidecar.STRATEGY)),
                new AgentPod.Health(
                        isReady(pod),
                        isReady(pod) && readinessSince(pod).plus(ESTABLISHED).isBefore(clock.instant()),
                        pod.isMarkedForDeletion(),
                        !servers.isEmpty() && servers.stream().allMatch(ContainerStatus::getReady),
                        servers.stream()
                                .mapToInt(ContainerStatus::getRestartCount)
                                .sum(),
                        trouble(pod).orElse(null)),
                text.flatMap(AssignmentTexts::decode).orElse(null),
                text.map(Assignments::revision).orElse(null),
                reports.heard(workload, meta.getUid()).orElse(null));
    }

    public static boolean hasEnded(Pod pod) {
        return "Succeeded".equals(pod.getStatus().getPhase())
                || "Failed".equals(pod.getStatus().getPhase());
    }

    public static boolean isReady(Pod pod) {
        return pod.getStatus().getConditions().stream()
                .anyMatch(c -> c.getType().equals("Ready") && c.getStatus().equals("True"));
    }

    /** When the pod last turned ready or unready. */
    static Instant readinessSince(Pod pod) {
        return Instant.parse(pod.getStatus().getConditions().stream()
                .filter(condition -> condition.getType().equals("Ready"))
                .map(condition -> condition.getLastTransitionTime())
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(pod.getMetadata().getCreationTimestamp()));
    }

    private static Optional<String> trouble(Pod pod) {
        return Stream.concat(
                        pod.getStatus().getConditions().stream()
                                .filter(c -> c.getType().equals("PodScheduled")
                                        && c.getStatus().equals("False"))
                                .map(c -> "it cannot be scheduled: " + c.getMessage()),
                        Stream.concat(
                                        pod.getStatus().getInitContainerStatuses().stream(),
                                        pod.getStatus().getContainerStatuses().stream())
                                .filter(c ->
                                        c.getState() != null && c.getState().getWaiting() != null)
                                .filter(c -> !USUAL_WAITS.contains(
                                        String.valueOf(c.getState().getWaiting().getReason())))
                                .map(c -> "container " + c.getName() + " is in "
                                        + c.getState().getWaiting().getReason()))
                .findFirst();
    }

    /** How often to ask the agent; null when it has nothing new to tell. */
    private static @Nullable Duration interval(AgentPod pod) {
        if (pod.terminating()) {
            return null;
        }
        Report report = pod.currentReport().orElse(null);
        if (!pod.ready()) {
            return STARTING;
        }
        if (report == null || !report.settled() || report.editions().stream().anyMatch(Pods::isBusy)) {
            return pod.inPlace() ? SWITCHING : STARTING;
        }
        // A lazy file can still fail its check.
        return report.editions().stream()
                        .anyMatch(e -> e.phase() == Report.Phase.SERVING
                                && e.lazy().done() < e.lazy().total())
                ? LAZY
                : null;
    }

    private static boolean isBusy(Report.Edition edition) {
        return switch (edition.phase()) {
            case PULLING, WAITING, CHECKING, REFUSED -> true;
            case VERIFIED, SERVING, DRAINING, FAILED -> false;
        };
    }
}
