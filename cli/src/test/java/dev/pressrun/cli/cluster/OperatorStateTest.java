package dev.pressrun.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class OperatorStateTest {
    private static final Instant RENEWED = Instant.parse("2026-03-01T08:30:00Z");

    @Test
    void operatorRunsUntilItsLeaseHasRunOutByMoreThanClocksDiffer() {
        List<Lease> leases = List.of(heldBy("pressrun-5d8f7"));

        assertThat(OperatorState.of(leases, RENEWED.plusSeconds(29))).isEqualTo(OperatorState.RUNNING);
        assertThat(OperatorState.of(leases, RENEWED.plusSeconds(30))).isEqualTo(OperatorState.NOT_RUNNING);
    }

    @Test
    void noOperatorRunsIfTheLeaseIsAbsentEmptyOrHandedBack() {
        assertThat(OperatorState.of(List.of(), RENEWED)).isEqualTo(OperatorState.NOT_RUNNING);
        assertThat(OperatorState.of(List.of(new Lease()), RENEWED)).isEqualTo(OperatorState.NOT_RUNNING);
        assertThat(OperatorState.of(List.of(heldBy("")), RENEWED)).isEqualTo(OperatorState.NOT_RUNNING);
    }

    @Test
    void leaseLeftBehindInAnotherNamespaceHidesNoOperator() {
        assertThat(OperatorState.of(List.of(heldBy(""), heldBy("pressrun-5d8f7")), RENEWED))
                .isEqualTo(OperatorState.RUNNING);
    }

    private static Lease heldBy(String holder) {
        return Serialization.unmarshal(
                "spec: {holderIdentity: '%s', renewTime: '2026-03-01T08:30:00.000000Z', leaseDurationSeconds: 15}"
                        .formatted(holder),
                Lease.class);
    }
}
