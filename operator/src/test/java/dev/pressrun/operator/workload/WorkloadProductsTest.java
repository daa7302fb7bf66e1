package dev.pressrun.operator.workload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pressrun.catalog.assignment.Assignment;
import dev.pressrun.catalog.inventory.State;
import dev.pressrun.operator.decision.StoredDecision;
import dev.pressrun.operator.selection.SampleProduct;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class WorkloadProductsTest {
    private final SampleProduct live = new SampleProduct().with(1, State.LIVE);

    @Test
    void editingTheOldestProductDoesNotUnsettleTheRest() {
        StoredDecision edited = live.stored("census", "{drain: 1m}");
        StoredDecision untouched = live.stored("prices", "{}");

        WorkloadProducts products = WorkloadProducts.of(
                SamplePod.deployment(1).key().ref(),
                List.of(edited, untouched),
                Optional.of(untouched.settings().shared().fingerprint()));

        assertThat(products.active()).containsExactly(untouched);
        assertThat(products.conflicts().get("census").message()).contains("spec.rollout.drain", "Product prices");
    }

    @Test
    void spellingAndPauseAreNoDisagreement() {
        WorkloadProducts products = SamplePod.products(
                live.stored("census", "{drain: 300s, paused: true}"), live.stored("prices", "{strategy: Restart}"));

        assertThat(products.conflicts()).isEmpty();
    }

    @Test
    void productInConflictKeepsWhatThePodsHaveUntilThatIsWithdrawn() {
        StoredDecision census = live.stored("census", "{}");
        Assignment before =
                SamplePod.products(census, live.stored("prices", "{}")).goal(null, List.of());
        SampleProduct released =
                new SampleProduct().serving(1).with(1, State.SUPERSEDED).with(2, State.LIVE);

        assertThat(SamplePod.products(census, released.stored("prices", "{drain: 1m}"))
                        .goal(before, List.of()))
                .isEqualTo(before);
        assertThat(SamplePod.products(census, released.with(1, State.WITHDRAWN).stored("prices", "{drain: 1m}"))
                        .goal(before, List.of())
                        .products())
                .containsOnlyKeys(SampleProduct.CENSUS);
    }

    @Test
    void productThatHasNotBeenDecidedKeepsWhatThePodsHaveAndMovesNothing() {
        Assignment before = SamplePod.products(live.stored("census", "{}")).goal(null, List.of());

        WorkloadProducts recreated =
                SamplePod.products(StoredDecision.of(SampleProduct.resource("census", "layout: RemoteData")));

        assertThat(recreated.goal(before, List.of()).products()).isEqualTo(before.products());
        assertThat(recreated.anyDecided()).isFalse();
    }

    @Test
    void podsWithNothingAreHeldUnreadyOnlyUntilSomethingHasBeenServed() {
        Assignment first = SamplePod.products(live.stored("census", "{}")).goal(null, List.of());
        SampleProduct withdrawn = new SampleProduct().with(1, State.WITHDRAWN);

        assertThat(SamplePod.products(withdrawn.stored("census", "{}"))
                        .goal(first, List.of())
                        .hold())
                .isTrue();
        assertThat(SamplePod.products(withdrawn.serving(1).stored("census", "{}"))
                        .goal(first, List.of())
                        .hold())
                .isFalse();
    }
}
