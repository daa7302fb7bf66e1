package dev.pressrun.suites.takedown;

import static dev.pressrun.suites.harness.Waits.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pressrun.crds.Condition;
import dev.pressrun.crds.ProductStatus;
import dev.pressrun.crds.Reason;
import dev.pressrun.producer.SealedEdition;
import dev.pressrun.suites.harness.Answer;
import dev.pressrun.suites.harness.ClusterTest;
import dev.pressrun.suites.harness.Fleet;
import dev.pressrun.suites.harness.Site;
import dev.pressrun.suites.harness.Traffic;
import dev.pressrun.suites.harness.Workload;
import dev.pressrun.testkit.Minio;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ClusterTest
class WithdrawalTest {
    private final Workload api = Workload.deployment("api").replicas(0);

    @ParameterizedTest(name = "{displayName} {0}")
    @ValueSource(strings = {"Restart", "InPlace"})
    void withdrawnEditionsLeaveOldAndNewPodsEvenIfRetiredAndNoOlderOneTakesTheirPlace(String strategy, Site site) {
        SealedEdition only = site.release("census", 100);
        SealedEdition superseded = site.release("prices", 10);
        SealedEdition latest = site.release("prices", 20);
        SealedEdition untouched = site.release("labour", 7);
        site.apply(api);
        for (SealedEdition edition : List.of(only, latest, untouched)) {
            site.apply(site.product(edition.product(), api).spec("rollout: {strategy: %s}".formatted(strategy)));
            site.awaitServing(edition);
        }
        site.apply(api.replicas(1));
        Fleet fleet = site.fleet(api);
        fleet.awaitReady(1);
        assertThat(fleet.askEach("/figures"))
                .extracting(Answer::figures)
                .containsExactly(Map.of("census", 100L, "prices", 20L, "labour", 7L));
        Traffic traffic = fleet.traffic("labour");
        site.proxy().forget();

        site.catalog().withdraw(only, latest);
        site.catalog().retire(only);
        site.publisher().publish();

        site.awaitCondition("prices", Condition.STALLED, Reason.EDITION_WITHDRAWN);
        awaitNothingToServe(site, "prices");
        awaitNothingToServe(site, "census");
        awaitOnlyLabour(fleet);
        site.awaitServing(untouched);
        assertThat(traffic.figuresWithNoFailure()).containsExactly(7L);

        List<String> pods = fleet.podUids();
        site.kubectl("delete", "pods", "--all", "--now");
        fleet.awaitReplaced(pods, 1);
        awaitOnlyLabour(fleet);
        assertThat(site.proxy().requests())
                .anyMatch(request -> request.isGet(untouched.key("metadata.duckdb")))
                .noneMatch(request -> Stream.of(only, superseded, latest)
                        .anyMatch(edition -> request.isGet(edition.key("metadata.duckdb"))));
    }

    @Test
    void pruneDeletesAnEditionThatWasWithdrawnAndRetiredWhileServed(Site site) {
        SealedEdition only = site.release("census", 100);
        site.secret("prune", Map.of("AWS_ACCESS_KEY_ID", Minio.ACCESS_KEY, "AWS_SECRET_ACCESS_KEY", Minio.SECRET_KEY));
        site.apply(api, site.product("census", api).spec("""
                prune: {schedule: '0 0 29 2 *', window: 1s, shortWindow: true, uploadGrace: 1s, secretRef: {name: prune}}
                """));
        site.awaitServing(only);

        site.catalog().withdraw(only);
        site.catalog().retire(only);
        // Prune keeps whatever the ten newest Inventory versions record.
        SealedEdition other = site.catalog().seal("prices", 10);
        IntStream.range(0, 10).forEach(_ -> site.catalog().release(other));
        site.publisher().publish();
        Instant windowOver = Instant.now().plusSeconds(2);
        awaitNothingToServe(site, "census");
        await("the window to pass", () -> assertThat(Instant.now()).isAfter(windowOver));

        site.verb("prune-now", "census").orFail();

        await(
                "the edition to be deleted",
                () -> assertThat(site.bucket().keys()).doesNotContain(only.key("metadata.duckdb")));
    }

    private static void awaitNothingToServe(Site site, String product) {
        await(product + " to have nothing to serve", () -> {
            ProductStatus status = site.status(product);
            assertThat(status.condition(Condition.STALLED).filter(Condition::holds))
                    .isPresent();
            assertThat(status.targetEdition()).isNull();
            assertThat(status.servingEdition()).isNull();
        });
    }

    private static void awaitOnlyLabour(Fleet fleet) {
        await(
                "one pod with the other product alone",
                () -> assertThat(fleet.askEach("/figures"))
                        .extracting(Answer::figures)
                        .containsExactly(Map.of("labour", 7L)));
    }
}
