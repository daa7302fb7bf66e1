package dev.pressrun.cli.cluster;

import static dev.pressrun.cli.cluster.Samples.NEW;
import static dev.pressrun.cli.cluster.Samples.OLD;
import static dev.pressrun.cli.cluster.Samples.edition;
import static dev.pressrun.cli.cluster.Samples.serving;
import static dev.pressrun.cli.cluster.Samples.state;
import static dev.pressrun.cli.cluster.Samples.tracked;
import static dev.pressrun.cli.cluster.Samples.writes;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import org.junit.jupiter.api.Test;

class BlocksTest {
    @Test
    void blockingTheLastServableEditionWarns() {
        Plan last = Blocks.block(state(serving(NEW), tracked(OLD, "Withdrawn")), "0003");

        assertThat(writes(last)).containsExactly("create census-block-aaaaaaaa0003 BLOCK " + NEW);
        assertThat(last.warnings()).singleElement().asString().contains("stop serving");
        assertThat(Blocks.block(state(serving(NEW), tracked(OLD, "Superseded")), "0003")
                        .warnings())
                .isEmpty();
    }

    @Test
    void blockOfAnUnknownIdIsMadeAndSaidToBePending() {
        Plan plan = Blocks.block(state(serving(NEW)), OLD);

        assertThat(writes(plan)).containsExactly("create census-block-cccccccc0001 BLOCK " + OLD);
        assertThat(plan.warnings()).singleElement().asString().contains("Pending", "check the id");
    }

    @Test
    void blockSucceedsWhenItsNameIsTaken() {
        var state = state(serving(NEW), edition("census-block-aaaaaaaa0003", OLD, "Block", "Blocked"));

        assertThat(writes(Blocks.block(state, NEW)))
                .singleElement()
                .asString()
                .matches("create census-block-aaaaaaaa0003-\\S+ BLOCK " + NEW);
    }

    @Test
    void unblockDeletesEveryBlockOfThatEditionAndNothingElse() {
        var state = state(
                serving(NEW),
                edition("a", NEW, "Block", "Blocked"),
                edition("b", NEW.toUpperCase(Locale.ROOT), "Block", "Blocked"),
                edition("c", NEW, "Serve", "Blocked"),
                edition("d", OLD, "Block", "Blocked"));

        assertThat(writes(Blocks.block(state, NEW))).isEmpty();
        assertThat(writes(Blocks.unblock(state, NEW))).containsExactly("delete a", "delete b");
    }
}
