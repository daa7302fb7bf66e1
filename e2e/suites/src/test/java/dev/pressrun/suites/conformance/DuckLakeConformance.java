package dev.pressrun.suites.conformance;

import static dev.pressrun.suites.harness.Waits.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pressrun.crds.Condition;
import dev.pressrun.crds.Failure;
import dev.pressrun.crds.Reason;
import dev.pressrun.producer.SealedEdition;
import dev.pressrun.suites.conformance.RecordedLakes.Recorded;
import dev.pressrun.suites.harness.Answer;
import dev.pressrun.suites.harness.ClusterTest;
import dev.pressrun.suites.harness.Fleet;
import dev.pressrun.suites.harness.Site;
import dev.pressrun.suites.harness.Workload;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Its name does not end in Test, so that it runs only when it is named. */
@ClusterTest
class DuckLakeConformance {
    private final Workload api = Workload.deployment("api").replicas(0);

    @ParameterizedTest(name = "{displayName} {0} {1}")
    @CsvSource({"Restart, RemoteData", "InPlace, Local"})
    void podsAnswerWithDuckLakesRowsThroughReleasesRevisionsAndWithdrawals(String strategy, String layout, Site site)
            throws IOException {
        List<List<Recorded>> products = RecordedLakes.unpackInto(site.catalog().directory()).stream()
                .filter(editions -> editions.stream().allMatch(Recorded::sound))
                .toList();
        IntFunction<List<Recorded>> nth = n -> products.stream()
                .filter(editions -> n < editions.size())
                .map(editions -> editions.get(n))
                .toList();
        assertThat(nth.apply(1)).as("revised editions").isNotEmpty();

        release(site, nth.apply(0));
        site.apply(api);
        for (Recorded first : nth.apply(0)) {
            site.apply(site.product(first.edition().product(), api)
                    .spec("{layout: %s, rollout: {strategy: %s}}".formatted(layout, strategy)));
        }
        nth.apply(0).forEach(first -> site.awaitServing(first.edition()));
        site.apply(api.replicas(1));
        site.fleet(api).awaitReady(1);
        assertServed(site, nth.apply(0));

        for (int n = 1; !nth.apply(n).isEmpty(); n++) {
            release(site, nth.apply(n));
            assertServed(site, nth.apply(n));
        }

        List<Recorded> rolledBackTo = products.stream()
                .map(editions -> editions.get(Math.max(0, editions.size() - 2)))
                .toList();
        products.stream()
                .filter(editions -> editions.size() > 1)
                .forEach(editions -> site.catalog()
                        .rollBackTo(editions.get(editions.size() - 2).edition()));
        site.publisher().publish();
        assertServed(site, rolledBackTo);

        site.withdraw(rolledBackTo.stream().map(Recorded::edition).toArray(SealedEdition[]::new));
        await(
                "a pod with no product",
                () -> assertThat(site.fleet(api).pods())
                        .singleElement()
                        .satisfies(pod -> assertThat(rolledBackTo)
                                .map(recorded -> recorded.edition().product())
                                .as("products that the pod still has")
                                .noneMatch(
                                        product -> Fleet.askFigure(pod, product).status() != 404)));
    }

    @Test
    void editionsThatWereNotSealedProperlyFailAndReachNoServer(Site site) throws IOException {
        List<Recorded> unsound = RecordedLakes.unpackInto(site.catalog().directory()).stream()
                .map(List::getLast)
                .filter(recorded -> !recorded.sound())
                .toList();
        assertThat(unsound).isNotEmpty();
        release(site, unsound);

        for (Recorded recorded : unsound) {
            String product = recorded.edition().product();
            Workload workload = Workload.deployment(product);
            site.apply(workload, site.product(product, workload));

            site.awaitCondition(product, Condition.STALLED, Reason.EDITION_FAILED);
            assertThat(site.status(product).failures())
                    .extracting(Failure::reason)
                    .containsExactly("CheckFailed");
            assertThat(site.status(product).hasServed()).isNotEqualTo(true);
        }
    }

    private static void release(Site site, List<Recorded> editions) {
        site.catalog().release(editions.stream().map(Recorded::edition).toList());
        site.publisher().publish();
    }

    private void assertServed(Site site, List<Recorded> editions) {
        editions.forEach(recorded -> site.awaitServing(recorded.edition()));
        site.fleet(api).awaitReady(1);
        Pod pod = site.fleet(api).pods().getFirst();
        for (Recorded recorded : editions) {
            SealedEdition edition = recorded.edition();
            assertThat(recorded.tables()).isNotEmpty().allSatisfy((name, table) -> {
                if (table.rows() != null) {
                    Answer answer = Fleet.ask(
                            pod,
                            "/products/" + edition.product() + "/tables/"
                                    + URLEncoder.encode(name, UTF_8).replace("+", "%20"));
                    assertThat(answer.editionId()).isEqualTo(edition.id());
                    assertThat(rows(answer))
                            .as("%s of %s %s", name, edition.product(), edition.id())
                            .containsExactlyInAnyOrderElementsOf(table.rows());
                }
            });
        }
    }

    /** The recorded rows have {@code <0>} for NUL. */
    private static List<List<@Nullable String>> rows(Answer answer) {
        return answer.json()
                .required("rows")
                .valueStream()
                .map(row -> row.valueStream()
                        .<@Nullable String>map(
                                value -> value.isNull() ? null : value.asText().replace("\0", "<0>"))
                        .toList())
                .toList();
    }
}
