package dev.pressrun.operator.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pressrun.crds.WorkloadRef;
import dev.pressrun.operator.kube.WorkloadKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RolloutDebouncerTest {
    private static final WorkloadKey API =
            new WorkloadKey("stats", new WorkloadRef(WorkloadRef.Kind.DEPLOYMENT, "api"));

    private Instant now = Instant.EPOCH;
    private final RolloutDebouncer debouncer = new RolloutDebouncer(() -> now);

    @Test
    void anEditIsWaitedOnUntilItsPauseIsOver() {
        debouncer.edited(API);
        now = now.plus(at(0, 0, false).orElseThrow());

        assertThat(now).isBefore(Instant.EPOCH.plusSeconds(1));
        assertThat(debouncer.delay(API, 0, false)).isEmpty();
    }

    @Test
    void oneSlowAnswerHoldsTheRestForAMinute() {
        assertThat(at(0, 1, false)).isPresent();
        assertThat(at(59, 1, false)).isPresent();
        assertThat(at(61, 1, false)).isEmpty();
    }

    @Test
    void answersThatKeepComingStayOneRolloutEvenAfterALongQueue() {
        assertThat(at(0, 200, false)).isPresent();
        assertThat(at(90, 200, false)).isEmpty();
        assertThat(at(100, 150, false)).isPresent();
        assertThat(at(150, 1, false)).isPresent();
        assertThat(at(151, 0, false)).isEmpty();
    }

    @Test
    void releasesWithoutEndCannotHoldAWorkloadForGood() {
        for (int second = 0; second < 600; second += 10) {
            assertThat(at(second, 2, false)).isPresent();
            assertThat(at(second + 5, 1, false)).isPresent();
        }
        assertThat(at(660, 2, false)).isEmpty();
        assertThat(at(665, 1, false)).isEmpty();
    }

    @Test
    void anEditionThatMustLeaveWaitsTenSecondsWhateverComes() {
        assertThat(at(0, 200, true)).isPresent();
        assertThat(at(9, 100, true)).isPresent();
        assertThat(at(11, 50, true)).isEmpty();
    }

    private Optional<Duration> at(int second, int unanswered, boolean urgent) {
        now = Instant.EPOCH.plusSeconds(second);
        return debouncer.delay(API, unanswered, urgent);
    }
}
