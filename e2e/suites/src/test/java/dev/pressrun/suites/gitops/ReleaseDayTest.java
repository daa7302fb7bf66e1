package dev.pressrun.suites.gitops;

import static dev.pressrun.suites.harness.Waits.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pressrun.catalog.id.EditionId;
import dev.pressrun.crds.Condition;
import dev.pressrun.crds.Reason;
import dev.pressrun.producer.EditionSpec;
import dev.pressrun.producer.SealedEdition;
import dev.pressrun.suites.harness.ArgoHealth;
import dev.pressrun.suites.harness.ClusterTest;
import dev.pressrun.suites.harness.Resource;
import dev.pressrun.suites.harness.Site;
import dev.pressrun.suites.harness.Workload;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The runbook's moves against the operator, and what Argo CD would show meanwhile. The workload has no pods. */
@ClusterTest
class ReleaseDayTest {
    private final Workload api = Workload.deployment("api").replicas(0);

    @Test
    void pinTakesTheFleetBackPastAHigherServeEditionAndBlockDoesToo(Site site) {
        SealedEdition first = start(site);
        SealedEdition second = site.release("census", 200);
        site.apply(Resource.edition("october", second));
        site.awaitServing(second);

        site.verb("pin", "census", shortId(first), "--force").orFail();
        site.awaitServing(first);
        site.verb("unpin", "census").orFail();
        site.awaitServing(second);
        site.verb("block", "census", shortId(second)).orFail();
        site.awaitServing(first);

        awaitHealth(site, "october", "Degraded");
        awaitHealth(site, "census", "Healthy");
    }

    @Test
    void pauseHoldsAReleaseAndShowsAsSuspended(Site site) {
        SealedEdition first = start(site);

        site.verb("pause", "census").orFail();
        awaitHealth(site, "census", "Suspended");
        SealedEdition second = site.release("census", 200);
        site.awaitCondition("census", Condition.UP_TO_DATE, Reason.PAUSED);
        assertThat(site.status("census").targetEdition()).isEqualTo(first.id());

        site.verb("resume", "census").orFail();
        site.awaitServing(second);
        awaitHealth(site, "census", "Healthy");
    }

    @Test
    void refreshReadsTheInventoryLongBeforeTheNextPoll(Site site) {
        SealedEdition first = site.release("census", 100);
        site.apply(api, site.product("census", api).spec("catalog: {pollInterval: 1h}"));
        site.awaitServing(first);
        SealedEdition second = site.release("census", 200);

        site.verb("refresh", "census").orFail();

        site.awaitServing(second);
    }

    @Test
    void failedReleaseIsDegradedAndRetryJudgesItAgain(Site site) {
        SealedEdition first = start(site);
        SealedEdition bad = site.catalog()
                .release(
                        "census",
                        EditionSpec.figure(200).editManifest(manifest -> manifest.put("format_version", "99.0")));
        site.publisher().publish();

        awaitHealth(site, "census", "Degraded");
        site.awaitServing(first);
        assertThat(site.verb("status", "census").orFail()).contains("EditionFailed", shortId(bad));

        site.verb("retry", "census").orFail();

        await(
                "a new verdict",
                () -> assertThat(site.status("census").failures())
                        .singleElement()
                        .matches(failure -> failure.retry() != null));
    }

    private SealedEdition start(Site site) {
        SealedEdition first = site.release("census", 100);
        site.apply(api, site.product("census", api));
        site.awaitServing(first);
        return first;
    }

    private static void awaitHealth(Site site, String name, String status) {
        await(name + " to be " + status, () -> {
            List<JsonNode> versions = site.statuses().seen().stream()
                    .filter(object -> object.at("/metadata/name").asText().equals(name))
                    .toList();
            assertThat(ArgoHealth.of(versions))
                    .last()
                    .extracting(ArgoHealth::status)
                    .isEqualTo(status);
        });
    }

    private static String shortId(SealedEdition edition) {
        return new EditionId(edition.id()).shortId();
    }
}
