package dev.pressrun.operator.prune;

import static dev.pressrun.operator.prune.Samples.CATALOG;
import static dev.pressrun.operator.prune.Samples.NIGHTLY;
import static dev.pressrun.operator.prune.Samples.NOON;
import static dev.pressrun.operator.prune.Samples.product;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pressrun.crds.Api;
import dev.pressrun.crds.Product;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BatchTest {
    @Test
    void productsShareAJobWhateverTheirSchedulesAndSpellings() {
        List<Product> due = List.of(
                product("a", "census"),
                product("a", "dry", CATALOG, NIGHTLY + ", dryRun: true"),
                product(
                        "a",
                        "prices",
                        "url: 's3://stats/catalog/'",
                        "schedule: '@daily', window: 5w, uploadGrace: P1D, trash: 168h, secretRef: {name: deleter}"));

        assertThat(names(Batch.plan(due, List.of(), 4))).containsExactly(List.of("a/census", "a/prices"));
    }

    @Test
    void sevenThousandProductsAreTwentyEightJobsInTurn() {
        var due = new ArrayList<>(
                IntStream.range(0, 7000).mapToObj(i -> product("a", "p" + i)).toList());
        int jobs = 0;
        for (; !due.isEmpty(); jobs++) {
            List<Batch> batches = Batch.plan(due, List.of(), 4);
            assertThat(batches).hasSize(1);
            due.subList(0, batches.getFirst().products().size()).clear();
        }
        assertThat(jobs).isEqualTo(28);
    }

    @Test
    void runningJobsCountAgainstTheLimit() {
        List<Product> due = List.of(product("a", "one"), product("b", "two"), product("c", "three"));
        List<Run> busy = List.of(Samples.run(NOON, product("a", "other")));

        assertThat(names(Batch.plan(due, busy, 2))).containsExactly(List.of("b/two"));
    }

    @Test
    void productIsInOneRunHoweverItsCatalogIsReached() {
        Product elsewhere = product("b", "census", "url: 's3://stats/catalog/', endpoint: 'https://alias'", NIGHTLY);
        List<Product> due = List.of(
                product("a", "census"),
                elsewhere,
                product("b", "prices"),
                product("c", "census", "url: 's3://other'", NIGHTLY));

        assertThat(names(Batch.plan(due, List.of(), 4)))
                .containsExactly(List.of("a/census"), List.of("b/prices"), List.of("c/census"));
        assertThat(Batch.plan(List.of(elsewhere), List.of(Samples.run(NOON, due.getFirst())), 4))
                .isEmpty();
    }

    @Test
    void fullestRunFitsInAnAnnotation() {
        Product longest = product("n", "p".repeat(253));
        longest.getMetadata().setUid("u".repeat(36));
        longest.getMetadata().getAnnotations().put(Api.PRUNE, "r".repeat(63));

        Run run = Run.of(PruneSettings.of(longest), Collections.nCopies(Batch.MOST_PRODUCTS, longest), NOON);

        assertThat(run.encode().length()).isLessThan(256 << 10);
    }

    private static List<List<String>> names(List<Batch> batches) {
        return batches.stream()
                .map(batch -> batch.products().stream()
                        .map(each -> each.getMetadata().getNamespace() + "/"
                                + each.getMetadata().getName())
                        .toList())
                .toList();
    }
}
