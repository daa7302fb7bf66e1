package dev.pressrun.suites.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A reader who asks the same thing again and again, and keeps every answer. */
public final class Traffic {
    private static final Duration PAUSE = Duration.ofMillis(250);

    private final Queue<Answer> answers = new ConcurrentLinkedQueue<>();
    private final ScheduledExecutorService reader = Executors.newSingleThreadScheduledExecutor();
    private final ScheduledFuture<?> asking;

    Traffic(Supplier<Answer> request) {
        Waits.await("a first answer", () -> assertThat(request.get()).matches(Answer::ok));
        answers.add(request.get());
        asking = reader.scheduleWithFixedDelay(
                () -> answers.add(request.get()), 0, PAUSE.toMillis(), TimeUnit.MILLISECONDS);
    }

    public List<Answer> answers() {
        return List.copyOf(answers);
    }

    /** Waits for a few more answers, so that they cover whatever has just happened, then stops and gives them all. */
    public List<Answer> stop() {
        if (!asking.isCancelled()) {
            int before = answers.size();
            Waits.await("more answers", () -> assertThat(answers.size()).isGreaterThan(before + 1));
            cancel();
        }
        return answers();
    }

    /** Stops, asserts that no request failed, and gives the distinct figures in the order of their first appearance. */
    public List<Long> figuresWithNoFailure() {
        List<Answer> all = stop();
        assertThat(all.stream().filter(answer -> !answer.ok()))
                .as("failed requests, of %d", all.size())
                .isEmpty();
        return all.stream().map(Answer::figure).distinct().toList();
    }

    /** The same across a take-down, which leaves the product unknown to a pod until the next edition is there. */
    public List<Long> figuresAcrossATakedown() {
        List<Answer> all = stop();
        assertThat(all).extracting(Answer::status).isSubsetOf(200, 404);
        return all.stream().filter(Answer::ok).map(Answer::figure).distinct().toList();
    }

    void cancel() {
        asking.cancel(false);
        reader.close();
    }
}
