package dev.pressrun.suites.takedown;

import static dev.pressrun.suites.harness.Waits.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pressrun.catalog.id.ProductId;
import dev.pressrun.crds.Condition;
import dev.pressrun.crds.Decision;
import dev.pressrun.crds.Decision.Hold;
import dev.pressrun.crds.Reason;
import dev.pressrun.producer.SampleCatalog;
import dev.pressrun.producer.SealedEdition;
import dev.pressrun.suites.harness.ClusterTest;
import dev.pressrun.suites.harness.Command;
import dev.pressrun.suites.harness.Fleet;
import dev.pressrun.suites.harness.Resource;
import dev.pressrun.suites.harness.Site;
import dev.pressrun.suites.harness.Traffic;
import dev.pressrun.suites.harness.Workload;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The cases in which pods keep their edition in place of what the rule gives. Each is visible. */
@ClusterTest
class HoldTest {
    private final Workload api = Workload.deployment("api").replicas(0);

    @Test
    void retiredPinHoldsOldAndNewPodsAndIsStalled(Site site) {
        SealedEdition pinned = site.release("census", 100);
        SealedEdition live = site.release("census", 200);
        site.apply(Resource.edition("pin", pinned));
        site.apply(api.replicas(1), site.product("census", api));
        site.awaitServing(pinned);
        Fleet fleet = site.fleet(api);
        List<String> pods = fleet.podUids();

        site.catalog().retire(pinned);
        site.publisher().publish();

        site.awaitCondition("census", Condition.STALLED, Reason.RETIRED);
        site.awaitHold(Hold.PIN_RETIRED, pinned);
        site.apply(api.replicas(2));
        fleet.awaitReady(2);
        assertThat(fleet.figures("census")).containsExactly(100L, 100L);
        assertThat(fleet.podUids()).containsAll(pods);

        site.apply(api.replicas(0));
        site.kubectl("delete", "edition", "pin");
        site.awaitServing(live);
    }

    @Test
    void mistypedCatalogUrlTouchesNoPod(Site site) {
        Workload set = Workload.statefulSet("set");
        SealedEdition first = site.release("census", 100);
        Resource product = site.product("census", set);
        site.apply(set, product);
        site.awaitServing(first);
        Fleet fleet = site.fleet(set);
        List<String> pods = fleet.podUids();
        PodTemplateSpec template = site.template(set);
        Traffic traffic = fleet.traffic("census");

        site.apply(product.spec(
                "catalog: {url: '%s-mistyped'}".formatted(site.bucket().url())));

        site.awaitCondition("census", Condition.INVENTORY_CURRENT, Reason.BUCKET_NOT_FOUND);
        site.awaitHold(Hold.INVENTORY_UNREADABLE, first);
        site.awaitServing(first);
        site.apply(product.spec("catalog: {url: '%s'}".formatted(site.bucket().url())));
        site.awaitCondition("census", Condition.INVENTORY_CURRENT, Reason.POLLED);
        site.awaitPolls(2);
        assertThat(site.template(set)).isEqualTo(template);
        assertThat(fleet.podUids()).isEqualTo(pods);
        assertThat(traffic.figuresWithNoFailure()).containsExactly(100L);
    }

    @Test
    void pauseAndAMissingServeEditionHoldAnEditionUntilItIsWithdrawn(Site site) throws IOException {
        SealedEdition census = site.release("census", 100);
        SealedEdition prices = site.release("prices", 10);
        site.apply(
                api,
                site.product("census", api),
                site.product("prices", api).spec("follow: Editions"),
                Resource.edition("first", prices));
        site.awaitServing(census);
        site.awaitServing(prices);

        site.verb("pause", "census").orFail();
        site.kubectl("delete", "edition", "first");
        site.awaitSummary("census", "paused");
        SealedEdition next = site.release("census", 200);
        site.release("prices", 20);

        site.awaitCondition("census", Condition.UP_TO_DATE, Reason.PAUSED);
        site.awaitCondition("prices", Condition.UP_TO_DATE, Reason.FOLLOWING_EDITIONS);
        site.awaitPolls(2);
        site.awaitHold(Hold.PAUSED, census);
        site.awaitHold(Hold.NO_SERVE_EDITION, prices);
        site.awaitServing(census);
        site.awaitServing(prices);

        site.withdraw(census, prices);

        site.awaitServing(next);
        await(
                "prices to leave",
                () -> assertThat(site.assignment(api).products()).containsOnlyKeys(new ProductId("census")));
    }

    @Test
    void restoreToAnOlderVersionIsFollowedAndHoldsAnEditionThatLeavesNothingBehind(Site site, @TempDir Path backup) {
        SealedEdition backedUp = site.release("census", 100);
        Command.run("cp", "-a", site.catalog().directory() + "/.", backup.toString())
                .orFail();
        SealedEdition vanishing = site.release("prices", 10);
        site.release("census", 200);
        SealedEdition newest = site.release("census", 300);
        site.apply(api, site.product("census", api), site.product("prices", api));
        site.awaitServing(newest);
        site.awaitServing(vanishing);

        SampleCatalog restored = SampleCatalog.at(backup);
        restored.bumpRestoreEpoch();
        for (long seq = site.catalog().seq(); seq >= restored.seq(); seq--) {
            site.bucket().delete("inventory/%012d.json".formatted(seq));
        }
        restored.publisher(site.bucket().client(), site.bucket().name(), "").publish();

        site.awaitServing(backedUp);
        assertThat(site.decision("census").inventory())
                .isNotNull()
                .extracting(Decision.Inventory::restoreEpoch, Decision.Inventory::seq)
                .containsExactly(1L, 2L);
        site.awaitCondition("prices", Condition.STALLED, Reason.EDITION_VANISHED);
        site.awaitHold(Hold.EDITION_VANISHED, vanishing);
    }
}
