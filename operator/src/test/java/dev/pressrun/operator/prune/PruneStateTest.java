package dev.pressrun.operator.prune;

import static dev.pressrun.operator.prune.Samples.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pressrun.crds.Api;
import dev.pressrun.crds.Product;
import dev.pressrun.crds.PruneStatus;
import dev.pressrun.crds.Reason;
import dev.pressrun.operator.status.StatusReason;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class PruneStateTest {
    private static final Instant THREE = Instant.parse("2026-10-02T03:00:00Z");
    private static final Outcome DELETED = new Outcome(PruneStatus.Result.SUCCEEDED, 3L, 99L, "Deleted 3 objects");

    private final Product product = Samples.product("stats", "census");

    @Test
    void newScheduleWaitsForItsFirstTime() {
        PruneState pruneState = store(null, NOON);

        assertThat(pruneState.status().nextRunTime()).isEqualTo(THREE.toString());
        assertThat(pruneState.note()).isNull();
        assertThat(store(null, THREE.minusMillis(1))).isEqualTo(pruneState);
        assertThat(store(null, THREE).dueSince()).isEqualTo(THREE);
    }

    @Test
    void tenMissedNightsAreOneRun() {
        store(null, NOON);
        Instant back = NOON.plus(Duration.ofDays(10));
        assertThat(store(null, back).dueSince()).isEqualTo(THREE);

        PruneState after = store(ended(back, DELETED), back.plusSeconds(9));

        assertThat(after.dueSince()).isNull();
        assertThat(after.status().nextRunTime()).isEqualTo("2026-10-12T03:00:00Z");
    }

    @Test
    void storedResultOutlivesTheOperatorThatSawIt() {
        store(null, NOON);
        PruneState seen = store(ended(THREE, DELETED), THREE.plusSeconds(9));

        assertThat(seen.holds()).isTrue();
        assertThat(store(null, THREE.plusSeconds(99))).isEqualTo(seen);
        assertThat(store(ended(NOON, Outcome.failed("older")), THREE.plusSeconds(99)))
                .isEqualTo(seen);
    }

    @Test
    void failedRunWaitsForTheNextTime() {
        store(null, NOON);

        PruneState pruneState = store(ended(THREE, Outcome.failed("denied")), THREE.plusSeconds(9));

        assertThat(pruneState.dueSince()).isNull();
        assertThat(pruneState.holds()).isFalse();
        assertThat(pruneState.note()).isEqualTo(new StatusReason(Reason.PRUNE_FAILED, "denied"));
    }

    @Test
    void changedScheduleForgetsWhatTheOldOneMissed() {
        Product edited = Samples.withStatus(
                Samples.product("stats", "census", Samples.CATALOG, "schedule: '@weekly', window: 1d"),
                store(null, NOON).status());

        assertThat(PruneState.of(edited, null, null, THREE.plusSeconds(1)).dueSince())
                .isNull();
    }

    @Test
    void eachRequestIsAnsweredOnceAndLeavesTheScheduleAlone() {
        store(null, NOON);
        ask("first");
        assertThat(store(null, NOON).dueSince()).isNotNull();
        PruneStatus first = ended(NOON, DELETED);
        ask("made while the first runs".repeat(9));

        assertThat(store(first, NOON.plusSeconds(9)).dueSince()).isNotNull();
        PruneState done = store(ended(NOON.plusSeconds(10), DELETED), NOON.plusSeconds(19));
        assertThat(done.dueSince()).isNull();
        assertThat(done.status().nextRunTime()).isEqualTo(THREE.toString());

        product.getMetadata().getAnnotations().clear();
        assertThat(store(null, NOON.plusSeconds(20))).isEqualTo(done);
    }

    @Test
    void badScheduleIsNamedAndNeverDue() {
        Product bad = Samples.product("stats", "census", Samples.CATALOG, "schedule: '61 3 * * *', window: 1d");

        PruneState pruneState = PruneState.of(bad, null, null, NOON);

        assertThat(pruneState.dueSince()).isNull();
        assertThat(pruneState.note().reason()).isEqualTo(Reason.INVALID_SCHEDULE);
        assertThat(pruneState.note().message()).contains("\"61 3 * * *\"", "59");
    }

    @Test
    void windowUnderADayWaitsUntilItIsConfirmed() {
        PruneStatus owed = store(null, NOON).status();
        String brief = "schedule: '0 3 * * *', window: 35m";
        Product typed = Samples.withStatus(Samples.product("stats", "census", Samples.CATALOG, brief), owed);

        assertThat(PruneState.of(typed, null, null, NOON).note().message()).contains("35m", "shortWindow");
        PruneState waiting = PruneState.of(typed, null, null, THREE);
        assertThat(waiting.dueSince()).isNull();
        assertThat(waiting.note().reason()).isEqualTo(Reason.PRUNE_WAITING);

        Product confirmed = Samples.withStatus(
                Samples.product("stats", "census", Samples.CATALOG, brief + ", shortWindow: true"), waiting.status());
        assertThat(PruneState.of(confirmed, null, null, THREE).dueSince()).isEqualTo(THREE);
    }

    @Test
    void obstacleShowsOnlyWhileARunIsOwed() {
        var silent = new StatusReason(Reason.PRUNE_WAITING, "a pod does not answer");
        store(null, NOON);

        assertThat(PruneState.of(product, null, silent, NOON).note()).isNull();
        assertThat(PruneState.of(product, null, silent, THREE).note()).isEqualTo(silent);
    }

    private void ask(String request) {
        product.getMetadata().getAnnotations().put(Api.PRUNE, request);
    }

    private PruneStatus ended(Instant start, Outcome outcome) {
        Run run = Samples.run(start, product);
        return run.ended(run.members().getFirst(), outcome);
    }

    /** What the reconciler does. */
    private PruneState store(PruneStatus ended, Instant now) {
        PruneState pruneState = PruneState.of(product, ended, null, now);
        Samples.withStatus(product, pruneState.status());
        return pruneState;
    }
}
