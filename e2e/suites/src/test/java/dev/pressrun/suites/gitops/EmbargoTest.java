package dev.pressrun.suites.gitops;

import static dev.pressrun.suites.harness.Waits.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pressrun.crds.Condition;
import dev.pressrun.crds.EditionStatus.Phase;
import dev.pressrun.crds.Reason;
import dev.pressrun.producer.SealedEdition;
import dev.pressrun.suites.harness.Answer;
import dev.pressrun.suites.harness.ClusterTest;
import dev.pressrun.suites.harness.Resource;
import dev.pressrun.suites.harness.Site;
import dev.pressrun.suites.harness.Workload;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@ClusterTest
class EmbargoTest {
    private final Workload api = Workload.deployment("api");

    @Test
    void embargoedIdAppearsNowhereUntilItIsTypedAndIsServedOnlyOnceReleased(Site site) {
        SealedEdition first = site.release("census", 100);
        SealedEdition secret = site.catalog().seal("census", 200);
        site.catalog().embargo(secret);
        site.publisher().publish();
        site.apply(api, site.product("census", api));
        site.awaitServing(first);
        site.awaitPhase(first, Phase.SERVING);

        String everything = site.kubectl("get", "pressrun,deployments,replicasets,pods,configmaps,events", "-o", "yaml")
                + site.kubectl("logs", "-l", "app=api", "--all-containers", "--tail=-1")
                + site.statuses().seen()
                + site.operator().logs()
                + site.operator().metrics();
        assertThat(everything).contains(first.id()).doesNotContain(secret.id().substring(24));

        site.apply(
                Resource.edition("next", secret),
                Resource.edition("guess", secret).spec("editionId: 01a18e76-2bad-7480-abfe-2ba8a6889a45"));
        site.awaitPhase(secret, Phase.PENDING);
        await(
                "the same words for both",
                () -> assertThat(Stream.of("next", "guess")
                                .map(
                                        name -> site.kubectl(
                                                "get",
                                                "edition",
                                                name,
                                                "-o",
                                                "jsonpath={.status.phase} {.status.conditions[*].message} {.status.manifestSha256}"))
                                .distinct())
                        .singleElement()
                        .asString()
                        .contains("Pending"));
        site.awaitPolls(2);
        assertThat(site.proxy().requests())
                .noneMatch(request -> request.path().contains(secret.id())
                        || secret.newDataFiles().stream().anyMatch(request.path()::endsWith));

        site.catalog().release(secret);
        site.publisher().publish();
        site.kubectl("wait", "edition/next", "--for=condition=Ready", "--timeout=4m");
        assertThat(site.fleet(api).figures("census")).containsExactly(200L);
        await(
                "what it changes",
                () -> assertThat(site.editions(secret))
                        .singleElement()
                        .satisfies(edition ->
                                assertThat(edition.getStatus().changes()).contains("to pull")));
    }

    /** The Inventory does not say whether a withdrawn edition was ever released. */
    @Test
    void withdrawnPredecessorIsNotReadToSayWhatChanged(Site site) {
        SealedEdition withdrawn = site.catalog().release("census", 100);
        SealedEdition next = site.catalog().seal("census", 200);
        site.catalog().withdraw(withdrawn);
        site.catalog().release(next);
        site.publisher().publish();

        site.apply(api.replicas(0), site.product("census", api));
        site.awaitPhase(next, Phase.SERVING);
        site.awaitPolls(2);

        assertThat(next.previous()).isEqualTo(withdrawn.id());
        assertThat(site.proxy().requests()).noneMatch(request -> request.path().contains(withdrawn.id()));
    }

    @Test
    void withdrawalOverridesAPinAndAPause(Site site) {
        SealedEdition first = site.release("census", 100);
        SealedEdition second = site.release("census", 200);
        Resource product = site.product("census", api);
        site.apply(api, product, Resource.edition("pin", second));
        site.awaitServing(second);
        site.apply(product.spec("rollout: {paused: true}"));
        site.awaitServing(second);

        site.catalog().rollBack("census");
        site.publisher().publish();

        site.awaitServing(first);
        site.awaitPhase(second, Phase.WITHDRAWN);
        assertThat(site.fleet(api).figures("census")).containsExactly(100L);
    }

    @Test
    void withdrawnEditionWithNoSuccessorIsTakenOffThePods(Site site) {
        SealedEdition only = site.release("census", 100);
        site.apply(api, site.product("census", api));
        site.awaitServing(only);
        List<String> pods = site.fleet(api).podUids();

        site.withdraw(only);

        site.awaitCondition("census", Condition.STALLED, Reason.EDITION_WITHDRAWN);
        await(
                "no edition",
                () -> assertThat(site.status("census").servingEdition()).isNull());
        site.fleet(api).awaitReplaced(pods, 1);
        assertThat(site.fleet(api).askEach("/products/census/figure"))
                .extracting(Answer::status)
                .containsExactly(404);
    }
}
