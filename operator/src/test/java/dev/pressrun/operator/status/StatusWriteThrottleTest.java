package dev.pressrun.operator.status;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StatusWriteThrottleTest {
    private final StatusWriteThrottle throttle = new StatusWriteThrottle();
    private final List<String> happened = new ArrayList<>();

    @Test
    void writesPastTheLimitAreTriggeredInOrderOnceThereIsRoom() {
        whileWriting(StatusWriteThrottle.CONCURRENT_WRITES, () -> {
            for (String uid : List.of("a", "b", "a")) {
                assertThat(throttle.run(
                                uid, () -> happened.add("triggered " + uid), () -> happened.add("wrote " + uid)))
                        .isFalse();
            }
            throttle.triggerNext();
        });
        assertThat(happened).isEmpty();

        IntStream.range(0, 3).forEach(_ -> throttle.triggerNext());

        assertThat(happened).containsExactly("triggered a", "triggered b");
    }

    private void whileWriting(int writes, Runnable action) {
        assertThat(throttle.run(
                        "busy-" + writes, () -> {}, writes == 1 ? action : () -> whileWriting(writes - 1, action)))
                .isTrue();
    }
}
