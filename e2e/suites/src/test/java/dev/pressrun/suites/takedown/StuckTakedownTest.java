package dev.pressrun.suites.takedown;

import static dev.pressrun.suites.harness.Waits.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pressrun.crds.Condition;
import dev.pressrun.crds.Decision.Hold;
import dev.pressrun.crds.Reason;
import dev.pressrun.crds.WorkloadStatus;
import dev.pressrun.producer.SealedEdition;
import dev.pressrun.suites.harness.Answer;
import dev.pressrun.suites.harness.ClusterTest;
import dev.pressrun.suites.harness.Command;
import dev.pressrun.suites.harness.Fleet;
import dev.pressrun.suites.harness.Resource;
import dev.pressrun.suites.harness.Site;
import dev.pressrun.suites.harness.Workload;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Take-downs that cannot count on a new pod, the bucket or the server's help. */
@ClusterTest
class StuckTakedownTest {
    private final Workload api = Workload.deployment("api");

    @Test
    void podOfAStuckRestartRolloutLosesAWithdrawnEditionAndIsCountedUntilItIsReplaced(Site site) {
        SealedEdition only = site.release("census", 100);
        site.apply(api, site.product("census", api).spec("rollout: {takedownDeadline: 1h}"));
        site.awaitServing(only);
        Fleet fleet = site.fleet(api);
        Pod pod = fleet.pods().getFirst();
        site.apply(api.mistypedImage());
        site.awaitSummary("census", "(?i)image");

        site.withdraw(only);

        Fleet.awaitNotServed(pod, "census");
        awaitMayServeForbidden(site, 1);
        assertThat(site.verb("status").orFail()).contains("1 pod may still serve");

        site.catalog().retire(only);
        site.publisher().publish();
        site.awaitPolls(3);
        awaitMayServeForbidden(site, 1);
        assertThat(Fleet.isReady(pod)).as("ready before the deadline").isTrue();
        assertThat(Fleet.askFigure(pod, "census").status()).isEqualTo(404);

        site.proxy().forget();
        site.apply(api.correctImage());
        fleet.awaitReplaced(List.of(pod.getMetadata().getUid()), 1);
        awaitMayServeForbidden(site, 0);
        assertThat(Fleet.askFigure(fleet.pods().getFirst(), "census").status()).isEqualTo(404);
        assertThat(site.proxy().requests()).noneMatch(request -> request.isGet(only.key("metadata.duckdb")));
    }

    @Test
    void sharedRestartPodTurnsUnreadyAtTheDeadlineWithTheBucketDownAndBothWarningsSaySo(Site site) {
        SealedEdition census = site.release("census", 100);
        SealedEdition prices = site.release("prices", 10);
        Pod pod = serveBoth(site, "rollout: {takedownDeadline: 7s}", census, prices);
        // No new pod can pull the other product now, so none replaces this one.
        site.proxy().outage();
        site.awaitHold(Hold.INVENTORY_UNREADABLE, census);

        Command block = site.verb("block", "census", census.id());

        assertThat(block.orFail()).contains("created");
        assertThat(block.err()).contains("Deployment api", "prices", "unready", "7s");
        Fleet.awaitNotServed(pod, "census");
        Fleet.awaitUnready(pod);
        awaitMayServeForbidden(site, 0);
        await(
                "a warning on the workload and on the Product",
                () -> assertThat(site.kubernetes().v1().events().list().getItems())
                        .filteredOn(event -> event.getReason().equals("TakingDown"))
                        .filteredOn(event -> event.getType().equals("Warning"))
                        .filteredOn(event -> event.getMessage().contains("prices")
                                && event.getMessage().contains("7s"))
                        .extracting(event -> event.getInvolvedObject().getKind() + " "
                                + event.getInvolvedObject().getName())
                        .contains("Deployment api", "Product census"));

        site.proxy().heal();
        Fleet fleet = site.fleet(api);
        fleet.awaitReplaced(List.of(pod.getMetadata().getUid()), 1);
        assertThat(fleet.askEach("/figures")).extracting(Answer::figures).containsExactly(Map.of("prices", 10L));
    }

    @Test
    void sharedInPlacePodLosesAnEditionAndStaysReadyWithTheRolloutStuckAndThenTheBucketDown(Site site)
            throws IOException {
        SealedEdition census = site.release("census", 100);
        SealedEdition prices = site.release("prices", 10);
        Pod pod = serveBoth(
                site,
                "rollout: {strategy: InPlace, reload: {port: 8000, path: /reload}, takedownDeadline: 1h}",
                census,
                prices);
        site.apply(api.mistypedImage());
        site.awaitSummary("census", "(?i)image");

        site.withdraw(census);

        Fleet.awaitNotServed(pod, "census");
        assertThat(Fleet.askFigure(pod, "prices").figure()).isEqualTo(10);

        site.proxy().outage();
        site.awaitHold(Hold.INVENTORY_UNREADABLE, prices);
        Command block = site.verb("block", "prices", prices.id());

        assertThat(block.orFail()).contains("created");
        assertThat(block.err()).doesNotContain("unready");
        Fleet.awaitNotServed(pod, "prices");
        await(
                "the reload call",
                () -> assertThat(Fleet.report(pod).mayServeForbidden()).isEmpty());
        assertThat(Fleet.report(pod).ready()).isTrue();
        assertThat(Fleet.isReady(pod)).isTrue();
    }

    @Test
    void inPlacePodIsUnreadyFromTheDeadlineUntilItsReloadSucceeds(Site site) {
        SealedEdition only = site.release("census", 100);
        Resource product = site.product("census", api)
                .spec("rollout: {strategy: InPlace, reload: {port: 8000, path: /mistyped}, takedownDeadline: 1s}");
        site.apply(api, product);
        site.awaitServing(only);
        Pod pod = site.fleet(api).pods().getFirst();

        site.withdraw(only);

        Fleet.awaitNotServed(pod, "census");
        Fleet.awaitUnready(pod);

        site.apply(product.spec("rollout: {reload: {path: /reload}}"));
        await("the pod to be ready again", () -> assertThat(Fleet.isReady(pod)).isTrue());
        assertThat(Fleet.askFigure(pod, "census").status()).isEqualTo(404);
    }

    /** Starts the pod only once both products are assigned, so that it is the workload's first and only one. */
    private Pod serveBoth(Site site, String spec, SealedEdition census, SealedEdition prices) {
        site.apply(
                api.replicas(0),
                site.product("census", api).spec(spec),
                site.product("prices", api).spec(spec));
        site.awaitServing(census);
        site.awaitServing(prices);
        site.apply(api.replicas(1));
        site.fleet(api).awaitReady(1);
        site.awaitCondition("census", Condition.READY, Reason.SERVING);
        site.awaitCondition("prices", Condition.READY, Reason.SERVING);
        return site.fleet(api).pods().getFirst();
    }

    private static void awaitMayServeForbidden(Site site, int pods) {
        await(
                pods + " pods that may still serve it",
                () -> assertThat(site.status("census").workloads())
                        .extracting(WorkloadStatus::mayServeForbidden)
                        .containsExactly(pods));
    }
}
