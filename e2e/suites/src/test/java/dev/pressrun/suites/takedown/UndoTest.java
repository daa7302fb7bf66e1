package dev.pressrun.suites.takedown;

import static dev.pressrun.suites.harness.Waits.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pressrun.producer.SealedEdition;
import dev.pressrun.suites.harness.ClusterTest;
import dev.pressrun.suites.harness.Fleet;
import dev.pressrun.suites.harness.Site;
import dev.pressrun.suites.harness.Workload;
import io.fabric8.kubernetes.api.model.EnvVar;
import java.util.List;
import org.junit.jupiter.api.Test;

@ClusterTest
class UndoTest {
    private static final String BUILD = "spec.template.spec.containers[0].env[?(@.name=='BUILD')].value";

    @Test
    void undoAfterAReleaseBringsBackThePreviousServerBuildWithTodaysEdition(Site site) {
        Workload api = Workload.deployment("api").env("BUILD", 1);
        Workload set = Workload.statefulSet("set").replicas(0).env("BUILD", 1);
        List<Workload> both = List.of(api, set);
        SealedEdition first = site.release("census", 100);
        site.apply(api, set, site.product("census", api, set));
        site.awaitServing(first);
        for (Workload workload : both) {
            site.kubectl("set", "env", workload.path(), "--containers=server", "BUILD=2");
            site.kubectl("rollout", "status", workload.path());
        }
        SealedEdition second = site.release("census", 200);
        site.awaitServing(second);
        await("one revision for each build", () -> {
            assertThat(read(site, "replicasets", "items[*]." + BUILD)).containsExactlyInAnyOrder("1", "2");
            assertThat(read(site, "controllerrevisions", "items[*].data." + BUILD))
                    .containsExactlyInAnyOrder("1", "2");
        });

        both.forEach(workload -> site.kubectl("rollout", "undo", workload.path()));

        for (Workload workload : both) {
            await(
                    "today's edition in " + workload.path(),
                    () -> assertThat(site.assignment(workload).products().values())
                            .extracting(entry -> entry.editionId().value())
                            .containsExactly(second.id()));
            assertThat(read(site, workload.path(), BUILD)).containsExactly("1");
        }
        site.kubectl("rollout", "status", api.path());
        Fleet fleet = site.fleet(api);
        assertThat(fleet.figures("census")).containsExactly(200L);
        assertThat(fleet.pods().getFirst().getSpec().getContainers().getFirst().getEnv())
                .contains(new EnvVar("BUILD", "1", null));
    }

    private static List<String> read(Site site, String objects, String path) {
        return List.of(site.kubectl("get", objects, "--output=jsonpath={." + path + "}")
                .split(" "));
    }
}
