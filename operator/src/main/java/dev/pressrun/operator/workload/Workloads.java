package dev.pressrun.operator.workload;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.pressrun.operator.kube.ClusterCache;
import dev.pressrun.operator.kube.WorkloadKey;
import dev.pressrun.operator.kube.Writes;
import dev.pressrun.operator.settings.Fingerprint;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import jakarta.inject.Singleton;
import java.util.Optional;

/** Finds workloads of any kind in the cache. */
@Singleton
public final class Workloads {
    private final ClusterCache cluster;
    private final Writes writes;

    /** By the identity of the cached object. */
    private final Cache<HasMetadata, String> fingerprints =
            Caffeine.newBuilder().weakKeys().build();

    Workloads(ClusterCache cluster, Writes writes) {
        this.cluster = cluster;
        this.writes = writes;
    }

    /** Empty too for one that is being deleted. */
    public Optional<Workload> find(WorkloadKey key) {
        String name = key.ref().name();
        Optional<? extends HasMetadata> found = switch (key.ref().kind()) {
            case DEPLOYMENT -> cluster.deployments().get(key.namespace(), name);
            case STATEFUL_SET -> cluster.statefulSets().get(key.namespace(), name);
            case DAEMON_SET -> cluster.daemonSets().get(key.namespace(), name);
        };
        return found.filter(resource -> !resource.isMarkedForDeletion()).map(resource -> view(key, resource));
    }

    /** Changes when the user changes the pod template, and not when we do. */
    public String templateFingerprint(Workload workload) {
        return fingerprints.get(
                workload.resource(),
                _ -> Fingerprint.of(writes.tree(SidecarTemplate.withoutOurParts(workload.template()))
                        .toString()));
    }

    /** Caches the result of a write, and returns it. */
    public Workload afterWrite(Workload before, HasMetadata written) {
        switch (before.resource()) {
            case Deployment deployment -> cluster.deployments().written(deployment, (Deployment) written);
            case StatefulSet set -> cluster.statefulSets().written(set, (StatefulSet) written);
            default -> cluster.daemonSets().written((DaemonSet) before.resource(), (DaemonSet) written);
        }
        return view(before.key(), written);
    }

    private static Workload view(WorkloadKey key, HasMetadata resource) {
        return switch (resource) {
            case Deployment deployment -> Workload.of(key, deployment);
            case StatefulSet set -> Workload.of(key, set);
            default -> Workload.of(key, (DaemonSet) resource);
        };
    }
}
