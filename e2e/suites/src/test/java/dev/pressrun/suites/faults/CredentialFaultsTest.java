package dev.pressrun.suites.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pressrun.crds.Condition;
import dev.pressrun.crds.Reason;
import dev.pressrun.producer.SealedEdition;
import dev.pressrun.suites.harness.ClusterTest;
import dev.pressrun.suites.harness.Site;
import dev.pressrun.suites.harness.Workload;
import dev.pressrun.testkit.Fault;
import dev.pressrun.testkit.Minio;
import org.junit.jupiter.api.Test;

@ClusterTest
class CredentialFaultsTest {
    @Test
    void expiredCredentialsAreReplacedWithNoRestart(Site site) {
        try (var drill = Drill.on(site, 1)) {
            site.proxy()
                    .inject(
                            request -> request.header("Authorization")
                                    .orElse(request.query())
                                    .contains(Minio.ACCESS_KEY + "/"),
                            new Fault.Status(400, "ExpiredToken"));
            SealedEdition second = drill.release(200);
            site.awaitCondition("census", Condition.INVENTORY_CURRENT, Reason.ACCESS_DENIED);

            site.secret(Site.SECRET, site.newCredentials());

            drill.assertConvergesUnnoticedOn(second);
        }
    }

    @Test
    void deletedSecretIsNamedAndPodsGoOnServing(Site site) {
        try (var drill = Drill.on(site, 1)) {
            site.kubectl("delete", "secret", Site.SECRET);
            // The operator reads a Secret again after a minute, or after any failed poll.
            site.proxy().inject(site.operatorsPolls(), new Fault.Status(403, "AccessDenied"), 1);
            site.awaitCondition("census", Condition.INVENTORY_CURRENT, Reason.WAITING_FOR_SECRET);
            SealedEdition second = drill.release(200);
            assertThat(site.status("census").condition(Condition.READY))
                    .hasValueSatisfying(ready -> assertThat(ready.holds()).isTrue());

            site.secret(Site.SECRET, site.newCredentials());

            drill.assertConvergesUnnoticedOn(second);
        }
    }

    @Test
    void operatorsOwnIdentityIsNeverSentToAProductsEndpoint(Site site) {
        Workload api = Workload.deployment("api").replicas(0);

        site.apply(api, site.product("census", api).spec("catalog: {secretRef: null}"));

        site.awaitCondition("census", Condition.STALLED, Reason.CATALOG_NOT_ALLOWED);
        assertThat(site.proxy().requests()).isEmpty();
    }
}
