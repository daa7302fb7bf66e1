package dev.pressrun.operator.workload;

import static java.util.Objects.requireNonNullElse;

import dev.pressrun.catalog.assignment.Assignment;
import dev.pressrun.crds.Api;
import dev.pressrun.crds.Reason;
import dev.pressrun.operator.kube.WorkloadKey;
import dev.pressrun.operator.status.StatusReason;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.DaemonSetStatus;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentStatus;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetStatus;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Deployment, StatefulSet or DaemonSet, in the terms that they share.
 *
 * @param wanted how many pods it should have
 * @param existing how many it has, with or without the sidecar; a DaemonSet counts at most one on each node
 * @param observed whether its controller has seen the present spec
 * @param heldBy why its controller leaves pods on an old template, if it does
 */
public record Workload(
        WorkloadKey key,
        HasMetadata resource,
        PodTemplateSpec template,
        int wanted,
        int existing,
        boolean observed,
        @Nullable String heldBy) {

    private static final String ON_DELETE = "its update strategy is OnDelete; delete its pods to move them";
    private static final String TEMPLATE_GENERATION = "deprecated.daemonset.template.generation";

    static Workload of(WorkloadKey key, Deployment deployment) {
        var spec = deployment.getSpec();
        var status = requireNonNullElse(deployment.getStatus(), new DeploymentStatus());
        int wanted = requireNonNullElse(spec.getReplicas(), 1);
        int existing = count(status.getReplicas());
        boolean held = Boolean.TRUE.equals(spec.getPaused())
                && count(status.getUpdatedReplicas()) < Math.max(wanted, existing);
        return new Workload(
                key,
                deployment,
                spec.getTemplate(),
                wanted,
                existing,
                isObserved(deployment, status.getObservedGeneration()),
                held ? "it is paused; run `kubectl rollout resume`" : null);
    }

    static Workload of(WorkloadKey key, StatefulSet set) {
        var status = requireNonNullElse(set.getStatus(), new StatefulSetStatus());
        int wanted = requireNonNullElse(set.getSpec().getReplicas(), 1);
        int updated = count(status.getUpdatedReplicas());
        int partition = partition(set);
        String heldBy = null;
        if (updated < count(status.getReplicas())) {
            if (isOnDelete(set)) {
                heldBy = ON_DELETE;
            } else if (partition > 0 && updated >= wanted - partition && count(status.getReadyReplicas()) >= wanted) {
                heldBy = "its partition keeps " + partition + " pods back; lower it to go on";
            }
        }
        return new Workload(
                key,
                set,
                set.getSpec().getTemplate(),
                wanted,
                count(status.getReplicas()),
                isObserved(set, status.getObservedGeneration()),
                heldBy);
    }

    static Workload of(WorkloadKey key, DaemonSet set) {
        var status = requireNonNullElse(set.getStatus(), new DaemonSetStatus());
        int existing = count(status.getCurrentNumberScheduled());
        boolean held = "OnDelete".equals(set.getSpec().getUpdateStrategy().getType())
                && count(status.getUpdatedNumberScheduled()) < existing;
        return new Workload(
                key,
                set,
                set.getSpec().getTemplate(),
                count(status.getDesiredNumberScheduled()),
                existing,
                isObserved(set, status.getObservedGeneration()),
                held ? ON_DELETE : null);
    }

    /**
     * Whether it may have pods besides these. Pods without the sidecar are not cached, so only their controller's
     * counts give them away.
     */
    public boolean mayHavePodsBesides(List<AgentPod> pods) {
        if (!observed || existing > pods.size()) {
            return true;
        }
        if (!(resource instanceof DaemonSet set)) {
            return false;
        }
        // In a surge a node has two pods, and counts as updated only once the older one has gone.
        Optional<String> generation = annotation(TEMPLATE_GENERATION);
        long outdated = pods.stream()
                .filter(pod -> generation
                        .filter(now -> now.equals(pod.templateGeneration()))
                        .isEmpty())
                .count();
        return existing - count(set.getStatus().getUpdatedNumberScheduled()) > outdated;
    }

    public static boolean isOnDelete(StatefulSet set) {
        return "OnDelete".equals(set.getSpec().getUpdateStrategy().getType());
    }

    public static int partition(StatefulSet set) {
        var rolling = set.getSpec().getUpdateStrategy().getRollingUpdate();
        return rolling == null ? 0 : count(rolling.getPartition());
    }

    public Optional<String> annotation(String name) {
        return Optional.ofNullable(resource.getMetadata().getAnnotations().get(name));
    }

    Optional<String> templateAnnotation(String name) {
        return Optional.ofNullable(template.getMetadata().getAnnotations().get(name));
    }

    public boolean hasSidecar() {
        return template.getSpec().getInitContainers().stream().anyMatch(SidecarTemplate::isAgent);
    }

    Optional<Volume> volume(String name) {
        return template.getSpec().getVolumes().stream()
                .filter(volume -> volume.getName().equals(name))
                .findFirst();
    }

    /** Why the sidecar cannot be added, if it cannot. */
    public Optional<StatusReason> obstacle(int agentPort) {
        boolean claimed = resource instanceof StatefulSet set
                && set.getSpec().getVolumeClaimTemplates().stream()
                        .anyMatch(claim -> claim.getMetadata().getName().equals(Api.EDITIONS_VOLUME));
        if (!claimed && volume(Api.EDITIONS_VOLUME).isEmpty()) {
            return Optional.of(new StatusReason(
                    Reason.NO_EDITIONS_VOLUME,
                    key.ref() + " has no volume named \"editions\"; add one and mount it in your server"));
        }
        return Stream.concat(
                        template.getSpec().getInitContainers().stream(), template.getSpec().getContainers().stream())
                .filter(container -> !SidecarTemplate.isAgent(container)
                        && container.getPorts().stream().anyMatch(port -> port.getContainerPort() == agentPort))
                .findFirst()
                .map(container -> new StatusReason(
                        Reason.CONFLICT,
                        "Container " + container.getName() + " of " + key.ref() + " uses port " + agentPort
                                + "; give the sidecar another in spec.agent.port"));
    }

    /** The assignment on the pod template, which only Restart puts there. */
    public Optional<Assignment> assignment() {
        return AssignmentCache.annotated(template.getMetadata());
    }

    /** Whether every pod that it has is on the present template. */
    public boolean isRolledOut() {
        int updated = switch (resource) {
            case Deployment deployment ->
                deployment.getStatus() == null
                        ? 0
                        : count(deployment.getStatus().getUpdatedReplicas());
            case StatefulSet set ->
                set.getStatus() == null ? 0 : count(set.getStatus().getUpdatedReplicas());
            case DaemonSet set ->
                set.getStatus() == null ? 0 : count(set.getStatus().getUpdatedNumberScheduled());
            default -> 0;
        };
        return observed && updated == wanted && existing == wanted;
    }

    private static boolean isObserved(HasMetadata resource, @Nullable Long generation) {
        return generation != null && generation >= resource.getMetadata().getGeneration();
    }

    private static int count(@Nullable Integer count) {
        return requireNonNullElse(count, 0);
    }
}
