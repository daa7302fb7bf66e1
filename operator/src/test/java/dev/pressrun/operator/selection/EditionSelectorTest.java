package dev.pressrun.operator.selection;

import static dev.pressrun.catalog.inventory.State.EMBARGOED;
import static dev.pressrun.catalog.inventory.State.LIVE;
import static dev.pressrun.catalog.inventory.State.SUPERSEDED;
import static dev.pressrun.catalog.inventory.State.WITHDRAWN;
import static dev.pressrun.crds.EditionSpec.Intent.BLOCK;
import static dev.pressrun.crds.EditionSpec.Intent.SERVE;
import static dev.pressrun.crds.EditionSpec.Intent.TRACK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pressrun.catalog.inventory.State;
import dev.pressrun.crds.Decision;
import dev.pressrun.crds.Reason;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class EditionSelectorTest {
    private static final String DEFAULTS = "follow: Inventory";
    private static final String EDITIONS = "follow: Editions";
    private static final String PAUSED = "rollout: {paused: true}";

    private final SampleProduct census = new SampleProduct()
            .with(1, SUPERSEDED)
            .with(2, SUPERSEDED)
            .with(3, LIVE)
            .with(4, EMBARGOED);

    @Test
    void liveEditionIsServedAndTrackChangesNothing() {
        assertServes(census.intent(TRACK, 1).choose(DEFAULTS), 3, Reason.LIVE);
    }

    @Test
    void highestPinThatIsACandidateWins() {
        assertServes(
                census.intent(SERVE, 1)
                        .intent(SERVE, 2)
                        .intent(SERVE, 4)
                        .intent(SERVE, 9)
                        .choose(DEFAULTS),
                2,
                Reason.PINNED);
    }

    @Test
    void pinWithAnotherManifestHashIsIgnored() {
        census.intents.add(new EditionIntent(
                "pin", SERVE, SampleProduct.id(1), SampleProduct.edition(2).manifest()));

        assertServes(census.choose(DEFAULTS), 3, Reason.LIVE);
    }

    @Test
    void blockBeatsAPinOnTheSameEdition() {
        assertServes(census.intent(SERVE, 3).intent(BLOCK, 3).choose(DEFAULTS), 2, Reason.EDITION_BLOCKED);
    }

    @Test
    void blockedOrFailedLiveEditionGivesWayToTheHighestSupersededWhateverIsServed() {
        assertServes(census.serving(1).failed(3).choose(DEFAULTS), 2, Reason.EDITION_FAILED);
        assertServes(census.intent(BLOCK, 3).choose(DEFAULTS), 2, Reason.EDITION_BLOCKED);
    }

    @Test
    void withNoLiveEditionASupersededOneIsNotServed() {
        assertStops(census.with(3, WITHDRAWN).serving(3).choose(DEFAULTS), Reason.EDITION_WITHDRAWN);
        assertStops(census.serving(2).choose(DEFAULTS), Reason.NO_LIVE_EDITION);
    }

    @Test
    void followingEditionsWaitsForOneAndThenHolds() {
        assertStops(census.choose(EDITIONS), Reason.WAITING_FOR_EDITION);
        assertHolds(census.serving(1).choose(EDITIONS), 1, Decision.Hold.NO_SERVE_EDITION);
    }

    @Test
    void followingEditionsNeverMovesToAnEditionThatNobodyNamed() {
        assertStops(census.serving(1).with(1, WITHDRAWN).choose(EDITIONS), Reason.EDITION_WITHDRAWN);
    }

    @Test
    void pauseKeepsTheTargetEvenAgainstAPin() {
        assertHolds(census.serving(2).intent(SERVE, 1).choose(PAUSED), 2, Decision.Hold.PAUSED);
    }

    @Test
    void productCreatedPausedServesNothing() {
        assertStops(census.choose(PAUSED), Reason.PAUSED);
    }

    @Test
    void pausedRolloutOfABlockedEditionGoesBackAndNoFurther() {
        assertHolds(census.serving(1).movingTo(2).intent(BLOCK, 2).choose(PAUSED), 1, Decision.Hold.PAUSED);
    }

    @Test
    void withdrawnEditionOverridesPinAndPause() {
        assertServes(census.serving(2).intent(SERVE, 2).with(2, WITHDRAWN).choose(PAUSED), 3, Reason.LIVE);
    }

    @Test
    void pinHoldsAnEditionThatWasRetiredAfterBeingSupersededUntilAHigherPinComes() {
        census.serving(2).intent(SERVE, 1).intent(SERVE, 2).retiredFrom(2, SUPERSEDED);

        assertHolds(census.choose(DEFAULTS), 2, Decision.Hold.PIN_RETIRED);
        assertServes(census.intent(SERVE, 3).choose(DEFAULTS), 3, Reason.PINNED);
    }

    @Test
    void noHoldKeepsAnEditionThatWasRetiredFromAnyOtherStateOrAnUnknownOne() {
        for (State before : Arrays.asList(WITHDRAWN, LIVE, EMBARGOED, null)) {
            SampleProduct only = new SampleProduct().serving(1).intent(SERVE, 1).retiredFrom(1, before);

            assertStops(only.choose(EDITIONS + ", " + PAUSED), Reason.RETIRED);
        }
    }

    @Test
    void editionThatARestoreLostStaysUntilThereIsAnother() {
        SampleProduct restored = new SampleProduct().serving(3);

        assertHolds(restored.choose(DEFAULTS), 3, Decision.Hold.EDITION_VANISHED);
        assertServes(restored.with(2, LIVE).choose(DEFAULTS), 2, Reason.LIVE);
    }

    @Test
    void editionThatARestorePutBackUnderEmbargoIsTakenOffUnnamed() {
        Selection selection = new SampleProduct().with(3, EMBARGOED).serving(3).choose(PAUSED);

        assertStops(selection, Reason.NO_LIVE_EDITION);
        assertThat(selection.toString()).doesNotContain(SampleProduct.id(3).shortId());
    }

    @Test
    void productWithOnlyAnEmbargoedEditionLooksLikeAnUnknownOne() {
        Selection unknown = new SampleProduct().choose(DEFAULTS);

        assertStops(unknown, Reason.UNKNOWN_PRODUCT);
        assertThat(new SampleProduct().with(1, EMBARGOED).choose(DEFAULTS)).isEqualTo(unknown);
    }

    @Test
    void severalReleasedSchemasStallUntilOneIsChosen() {
        census.with(3, SUPERSEDED).with(5, LIVE, "2.53");

        assertThat(census.choose(DEFAULTS).why().message()).contains("2.52, 2.53", "spec.schemaVersion");
        assertServes(census.intent(SERVE, 1).choose("schemaVersion: '2.53'"), 5, Reason.LIVE);
    }

    private static void assertServes(Selection selection, int edition, Reason why) {
        assertThat(selection).isInstanceOf(Selection.Serve.class);
        assertThat(selection.edition().map(EditionRef::id)).contains(SampleProduct.id(edition));
        assertThat(selection.why().reason()).isEqualTo(why);
    }

    private static void assertHolds(Selection selection, int edition, Decision.Hold kind) {
        assertThat(selection).isEqualTo(new Selection.Hold(SampleProduct.edition(edition), kind, selection.why()));
    }

    private static void assertStops(Selection selection, Reason why) {
        assertThat(selection).isInstanceOf(Selection.Stop.class);
        assertThat(selection.why().reason()).isEqualTo(why);
    }
}
