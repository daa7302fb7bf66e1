package dev.pressrun.suites.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pressrun.crds.Api;
import dev.pressrun.crds.EditionStatus.Phase;
import dev.pressrun.producer.EditionSpec;
import dev.pressrun.producer.SealedEdition;
import dev.pressrun.suites.harness.ClusterTest;
import dev.pressrun.suites.harness.Fleet;
import dev.pressrun.suites.harness.Resource;
import dev.pressrun.suites.harness.Site;
import dev.pressrun.suites.harness.Traffic;
import dev.pressrun.suites.harness.Workload;
import io.fabric8.kubernetes.api.model.Quantity;
import java.io.IOException;
import org.junit.jupiter.api.Test;

@ClusterTest
class ReleaseTest {
    private final Workload api = Workload.deployment("api");

    @Test
    void fleetAppliedWithItsProductServesTheLiveEdition(Site site) {
        SealedEdition first = site.release("census", 100);

        site.apply(api.replicas(3), site.product("census", api));

        site.awaitServing(first);
        assertThat(site.fleet(api).figures("census")).containsExactly(100L, 100L, 100L);
        assertThat(site.fleet(api).traffic("census").figuresWithNoFailure()).containsExactly(100L);
        assertThat(site.kubectl("get", "products")).containsPattern(first.id().substring(24) + ".* 3/3 +True");
        site.awaitPhase(first, Phase.SERVING);
        assertThat(site.proxy().requests()).noneMatch(request -> request.isGet(".parquet"));
    }

    @Test
    void releaseRollsThePodsAndNoRequestFails(Site site) {
        SealedEdition first = site.release("census", 100);
        site.apply(api.replicas(2).spec("strategy: {rollingUpdate: {maxSurge: 1}}"), site.product("census", api));
        site.awaitServing(first);
        Fleet fleet = site.fleet(api);
        var oldPods = fleet.podUids();
        Traffic traffic = fleet.traffic("census");

        SealedEdition second = site.release("census", 200);

        site.awaitServing(second);
        assertThat(fleet.figures("census")).containsExactly(200L, 200L);
        assertThat(fleet.podUids()).doesNotContainAnyElementsOf(oldPods);
        site.awaitPhase(first, Phase.SUPERSEDED);
        assertThat(traffic.figuresWithNoFailure()).containsExactly(100L, 200L);
    }

    @Test
    void appliedEditionTakesTheFleetBackUntilItIsDeleted(Site site) {
        SealedEdition first = site.release("census", 100);
        SealedEdition second = site.release("census", 200);
        site.apply(api, site.product("census", api));
        site.awaitServing(second);

        site.apply(Resource.edition("pin", first));
        site.awaitServing(first);
        assertThat(site.fleet(api).figures("census")).containsExactly(100L);

        site.kubectl("delete", "edition", "pin");
        site.awaitServing(second);
        assertThat(site.fleet(api).figures("census")).containsExactly(200L);
    }

    @Test
    void inventoryRollbackTakesTheFleetBack(Site site) {
        SealedEdition first = site.release("census", 100);
        SealedEdition second = site.release("census", 200);
        site.apply(api, site.product("census", api));
        site.awaitServing(second);
        Traffic traffic = site.fleet(api).traffic("census");

        site.catalog().rollBack("census");
        site.publisher().publish();

        site.awaitServing(first);
        site.awaitPhase(second, Phase.WITHDRAWN);
        assertThat(site.fleet(api).figures("census")).containsExactly(100L);
        assertThat(traffic.figuresAcrossATakedown()).containsExactly(200L, 100L);
    }

    @Test
    void localLayoutServesWithNoParquetInTheBucket(Site site) {
        SealedEdition first = site.release("census", 100);
        site.apply(api, site.product("census", api).spec("layout: Local"));
        site.awaitServing(first);

        first.dataFiles().forEach(file -> site.bucket().delete(first.dataKey(file)));

        assertThat(site.fleet(api).figures("census")).containsExactly(100L);
    }

    @Test
    void editionTwiceTheSidecarsMemoryIsPulledAndChecked(Site site) throws IOException {
        long size = 512L << 20;
        SealedEdition large =
                site.catalog().release("census", EditionSpec.figure(100).metadataSize(size));
        site.publisher().publish();

        site.apply(api, site.product("census", api).spec("agent: {resources: {limits: {memory: 256Mi}}}"));

        site.awaitServing(large);
        Fleet fleet = site.fleet(api);
        assertThat(fleet.figures("census")).containsExactly(100L);
        assertThat(fleet.restarts()).isZero();
        var pod = fleet.pods().getFirst();
        assertThat(Fleet.report(pod).editions().getFirst().required().done()).isGreaterThanOrEqualTo(size);
        assertThat(pod.getSpec().getInitContainers())
                .filteredOn(container -> container.getName().equals(Api.AGENT_CONTAINER))
                .extracting(container -> container.getResources().getLimits().get("memory"))
                .containsExactly(new Quantity("256Mi"));
    }
}
