package dev.pressrun.suites.takedown;

import static dev.pressrun.suites.harness.Waits.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pressrun.crds.Condition;
import dev.pressrun.crds.Edition;
import dev.pressrun.crds.EditionStatus;
import dev.pressrun.crds.EditionStatus.Phase;
import dev.pressrun.crds.Reason;
import dev.pressrun.producer.EditionSpec;
import dev.pressrun.producer.SampleCatalog;
import dev.pressrun.producer.SealedEdition;
import dev.pressrun.suites.harness.ClusterTest;
import dev.pressrun.suites.harness.Resource;
import dev.pressrun.suites.harness.Site;
import dev.pressrun.suites.harness.Workload;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The target follows from the Inventory and Git, and not from what was served before. */
@ClusterTest
class SelectionTest {
    private final Workload api = Workload.deployment("api").replicas(0);

    @Test
    void unpinningUnderABlockedLiveEditionMovesToTheHighestSupersededOne(Site site) {
        SealedEdition first = site.release("census", 100);
        SealedEdition second = site.release("census", 200);
        SealedEdition third = site.release("census", 300);
        site.apply(api, site.product("census", api));
        site.awaitServing(third);
        site.apply(Resource.edition("block", third).spec("intent: Block"));
        site.awaitServing(second);
        site.apply(Resource.edition("pin", first));
        site.awaitServing(first);

        site.kubectl("delete", "edition", "pin");

        site.awaitServing(second);
    }

    @Test
    void blockWithAMistypedIdIsPendingInTheWordsUsedForAnEmbargoedOne(Site site) {
        SealedEdition live = site.release("census", 100);
        SealedEdition secret = site.catalog().seal("census", 200);
        site.catalog().embargo(secret);
        site.publisher().publish();
        site.apply(api, site.product("census", api));
        site.awaitServing(live);
        String mistyped = live.id().substring(0, 35) + (live.id().endsWith("0") ? "1" : "0");

        site.apply(
                Resource.edition("mistyped", live).spec("{intent: Block, editionId: %s}".formatted(mistyped)),
                Resource.edition("embargoed", secret).spec("intent: Block"));

        assertThat(awaitPending(site, "mistyped")).isEqualTo(awaitPending(site, "embargoed"));
        site.awaitServing(live);
    }

    @Test
    void productUnderEmbargoGetsTheAnswerOfAnUnknownOneAndOnlyReleasedIdsAreSuggested(Site site) {
        site.release("census", 100);
        site.catalog().embargo(site.catalog().seal("prices", 10));
        site.publisher().publish();

        site.apply(
                api,
                site.product("prices", api),
                site.product("exports", api),
                site.product("cencus", api),
                site.product("prizes", api));

        assertThat(awaitUnknown(site, "prices").replace("prices", "ID"))
                .isEqualTo(awaitUnknown(site, "exports").replace("exports", "ID"));
        assertThat(awaitUnknown(site, "cencus")).contains("Did you mean \"census\"?");
        assertThat(awaitUnknown(site, "prizes")).doesNotContain("prices");
    }

    @Test
    void productThatIsCreatedAgainKeepsTheSchemaOfItsPods(Site site) {
        SealedEdition old = site.release("census", 100);
        Resource product = site.product("census", api);
        site.apply(api.replicas(1), product);
        site.awaitServing(old);
        SealedEdition migrated =
                site.catalog().release("census", EditionSpec.figure(200).schemaVersion("2.53"));
        site.publisher().publish();
        site.awaitCondition("census", Condition.UP_TO_DATE, Reason.NEWER_SCHEMA);
        site.kubectl("delete", "product", "census");
        await(
                "the sidecar to leave the template",
                () -> assertThat(site.template(api).getSpec().getInitContainers())
                        .isEmpty());

        site.apply(product);

        site.awaitServing(old);
        assertThat(site.awaitCondition("census", Condition.UP_TO_DATE, Reason.NEWER_SCHEMA)
                        .holds())
                .isFalse();
        assertThat(site.fleet(api).figures("census")).containsExactly(100L);
        assertThat(site.proxy().requests()).noneMatch(request -> request.isGet(migrated.key("metadata.duckdb")));
    }

    @Test
    void anotherCatalogIsFollowedFromItsFirstVersion(Site site, @TempDir Path directory) {
        site.release("census", 100);
        SealedEdition second = site.release("census", 200);
        Resource product = site.product("census", api);
        site.apply(api, product);
        site.awaitServing(second);
        SampleCatalog other = SampleCatalog.at(directory);
        SealedEdition moved = other.release("census", 300);
        other.publisher(site.bucket().client(), site.bucket().name(), "other").publish();

        site.apply(product.spec("catalog: {url: '%s'}".formatted(site.bucket().url("other"))));

        site.awaitServing(moved);
    }

    /** Gives the message of the Edition's Ready condition. */
    private static String awaitPending(Site site, String name) {
        var edition = site.kubernetes().resources(Edition.class).withName(name);
        await(name + " to be Pending", () -> {
            EditionStatus status = edition.require().getStatus();
            assertThat(status.phase()).isEqualTo(Phase.PENDING);
            assertThat(status.condition(Condition.READY))
                    .hasValueSatisfying(ready -> assertThat(ready)
                            .extracting(Condition::holds, Condition::reason)
                            .containsExactly(false, Reason.NOT_RELEASED.toString()));
        });
        return edition.require()
                .getStatus()
                .condition(Condition.READY)
                .orElseThrow()
                .message();
    }

    private static String awaitUnknown(Site site, String product) {
        return site.awaitCondition(product, Condition.STALLED, Reason.UNKNOWN_PRODUCT)
                .message();
    }
}
