package dev.pressrun.operator.workload;

import dev.pressrun.crds.Api;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Volume;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** How many bytes the editions volume may hold. */
final class VolumeLimit {
    private VolumeLimit() {}

    /** The kubelet evicts a pod whose emptyDir passes either limit. */
    static Optional<BigDecimal> of(Workload workload) {
        return Stream.of(sizeLimit(workload), ephemeralStorageLimit(workload))
                .flatMap(Optional::stream)
                .min(Comparator.naturalOrder());
    }

    /** Nine tenths of the pod's limit, which its logs and writable layers count against too. */
    private static Optional<BigDecimal> ephemeralStorageLimit(Workload workload) {
        PodSpec pod = workload.template().getSpec();
        // As the kubelet adds them up: the containers that run together, or the largest init container if that is more.
        Optional<BigDecimal> running = ephemeralLimits(Stream.concat(
                        pod.getContainers().stream(),
                        pod.getInitContainers().stream().filter(init -> "Always".equals(init.getRestartPolicy()))))
                .reduce(BigDecimal::add);
        return Stream.concat(running.stream(), ephemeralLimits(pod.getInitContainers().stream()))
                .max(Comparator.naturalOrder())
                .filter(_ -> workload.volume(Api.EDITIONS_VOLUME)
                        .map(Volume::getEmptyDir)
                        .filter(dir -> !"Memory".equals(dir.getMedium()))
                        .isPresent())
                .map(limit ->
                        new BigDecimal(limit.multiply(new BigDecimal("0.9")).toBigInteger()))
                .filter(bytes -> bytes.signum() > 0);
    }

    private static Stream<BigDecimal> ephemeralLimits(Stream<Container> containers) {
        return containers
                .flatMap(container -> Stream.ofNullable(container.getResources()))
                .flatMap(resources -> Stream.ofNullable(resources.getLimits().get("ephemeral-storage")))
                .map(Quantity::getNumericalAmount);
    }

    static Optional<BigDecimal> sizeLimit(Workload workload) {
        return workload.volume(Api.EDITIONS_VOLUME)
                .map(Volume::getEmptyDir)
                .map(dir -> dir.getSizeLimit())
                .map(limit -> new BigDecimal(limit.getNumericalAmount().toBigInteger()))
                .filter(bytes -> bytes.signum() > 0);
    }
}
