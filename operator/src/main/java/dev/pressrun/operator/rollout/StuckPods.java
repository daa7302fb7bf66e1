package dev.pressrun.operator.rollout;

import dev.pressrun.catalog.assignment.Assignment;
import dev.pressrun.operator.kube.Events;
import dev.pressrun.operator.kube.Writes;
import dev.pressrun.operator.workload.AssignmentCache;
import dev.pressrun.operator.workload.Pods;
import dev.pressrun.operator.workload.SidecarTemplate;
import dev.pressrun.operator.workload.Workload;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * A StatefulSet's controller waits for an unready pod to recover before it replaces anything, even when the template
 * that would mend the pod is already there. This deletes such pods, where the update strategy allows.
 */
@Singleton
final class StuckPods {
    /** A pod with nothing wrong in its assignment may recover by itself, so it is given this long. */
    private static final Duration UNREADY_FOR = Duration.ofMinutes(1);

    private final KubernetesClient client;
    private final Writes writes;
    private final Events events;
    private final Clock clock;

    StuckPods(KubernetesClient client, Writes writes, Events events, Clock clock) {
        this.client = client;
        this.writes = writes;
        this.events = events;
        this.clock = clock;
    }

    /** {@code unusable} is true of an assignment on which no pod will become ready. */
    void delete(Workload workload, Predicate<Assignment> unusable) {
        if (!(workload.resource() instanceof StatefulSet set) || !workload.observed() || Workload.isOnDelete(set)) {
            return;
        }
        var status = set.getStatus();
        if (Objects.equals(status.getUpdatedReplicas(), status.getReplicas())
                || Objects.equals(status.getReadyReplicas(), status.getReplicas())) {
            return;
        }
        int first = Workload.partition(set)
                + (set.getSpec().getOrdinals() == null
                        ? 0
                        : Objects.requireNonNullElse(set.getSpec().getOrdinals().getStart(), 0));
        // Asked of the API server, since the cache has no pods without the sidecar.
        for (Pod pod : client.pods()
                .inNamespace(workload.key().namespace())
                .withLabelSelector(set.getSpec().getSelector())
                .list()
                .getItems()) {
            String name = pod.getMetadata().getName();
            if (pod.hasOwnerReferenceFor(set)
                    && !pod.isMarkedForDeletion()
                    && !Pods.isReady(pod)
                    && !status.getUpdateRevision()
                            .equals(pod.getMetadata().getLabels().get("controller-revision-hash"))
                    && Integer.parseInt(name.substring(name.lastIndexOf('-') + 1)) >= first
                    && (willNotRecover(pod, unusable)
                            || Pods.readinessSince(pod).plus(UNREADY_FOR).isBefore(clock.instant()))) {
                writes.delete(pod);
                events.normal(set, "PodReplaced", "Deleted pod " + name + ", which was unready on an old template");
            }
        }
    }

    private static boolean willNotRecover(Pod pod, Predicate<Assignment> unusable) {
        return pod.getSpec().getInitContainers().stream().noneMatch(SidecarTemplate::isAgent)
                || AssignmentCache.annotated(pod.getMetadata()).filter(unusable).isPresent();
    }
}
