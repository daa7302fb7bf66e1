package dev.pressrun.cli.cluster;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.pressrun.crds.Api;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Whether an operator keeps the statuses current, as its Lease tells. */
enum OperatorState {
    @JsonProperty("Running")
    RUNNING,
    @JsonProperty("NotRunning")
    NOT_RUNNING,
    /** The user may not read the Lease. */
    @JsonProperty("Unknown")
    UNKNOWN;

    private static final String USUAL_NAMESPACE = "pressrun-system";

    /** The Lease has the time of the operator's clock, which may be behind this machine's. */
    private static final Duration CLOCK_SKEW = Duration.ofSeconds(15);

    /** The operator can be in any namespace, so only a list of them all shows that there is none. */
    static OperatorState read(Cluster cluster) {
        var leases = cluster.client().leases();
        return Cluster.ifAllowed(() -> leases.inAnyNamespace()
                        .withField("metadata.name", Api.LEASE)
                        .list()
                        .getItems())
                .or(() -> Cluster.ifAllowed(() -> leases.inNamespace(USUAL_NAMESPACE)
                                .withName(Api.LEASE)
                                .get())
                        .map(List::of))
                .map(found -> of(found, Instant.now()))
                .orElse(UNKNOWN);
    }

    static OperatorState of(List<Lease> leases, Instant now) {
        return leases.stream().anyMatch(lease -> isHeld(lease.getSpec(), now)) ? RUNNING : NOT_RUNNING;
    }

    private static boolean isHeld(@Nullable LeaseSpec lease, Instant now) {
        return lease != null
                && !Objects.toString(lease.getHolderIdentity(), "").isEmpty()
                && lease.getRenewTime() != null
                && lease.getLeaseDurationSeconds() != null
                && now.isBefore(lease.getRenewTime()
                        .toInstant()
                        .plusSeconds(lease.getLeaseDurationSeconds())
                        .plus(CLOCK_SKEW));
    }
}
