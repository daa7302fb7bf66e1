package dev.pressrun.operator.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pressrun.crds.Product;
import dev.pressrun.crds.ProductStatus;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class MetricsTest {
    private static final Instant NOW = Instant.parse("2026-10-01T08:30:12Z");
    private static final KubernetesSerialization JSON = new KubernetesSerialization();

    private final MeterRegistry registry = new SimpleMeterRegistry();
    private final InstantSource clock = InstantSource.fixed(NOW);
    private final Counters counters = new Counters(registry, clock);

    @Test
    void sevenThousandProductsAddNoSeries() {
        var products = new ArrayList<Product>();
        new Gauges(() -> products, List::of, () -> List.of(NOW.minusSeconds(40), NOW), clock).bindTo(registry);
        int meters = registry.getMeters().size();

        for (int i = 0; i < 7000; i++) {
            products.add(product("""
                    {'conditions': [{'type': '%s', 'status': 'True'}, {'type': 'Pruned', 'status': 'False'}],
                     'failures': [{'editionId': 'e%d', 'reason': 'CheckFailed'}],
                     'decision': {'hold': 'Paused'}, 'workloads': [{'mayServeForbidden': 2}],
                     'prune': {'nextRunTime': '2026-10-01T08:30:00Z'}}
                    """.formatted(i < 3 ? "Stalled" : "Ready", i)));
            counters.changed(ProductStatus.UNOBSERVED, products.getLast().getStatus(), _ -> Optional.empty());
        }

        assertThat(registry.getMeters()).hasSize(meters);
        assertThat(gauge("pressrun.products", "state", "stalled")).isEqualTo(3);
        assertThat(gauge("pressrun.products", "state", "ready")).isEqualTo(6997);
        assertThat(gauge("pressrun.conditions.false", "condition", "Pruned")).isEqualTo(7000);
        assertThat(gauge("pressrun.products.held", "hold", "paused")).isEqualTo(7000);
        assertThat(gauge("pressrun.products.serving.forbidden")).isEqualTo(7000);
        assertThat(gauge("pressrun.inventory.age.seconds")).isEqualTo(40);
        assertThat(gauge("pressrun.prune.overdue.seconds")).isEqualTo(12);
        assertThat(counter("pressrun.edition.failures", "reason", "CheckFailed"))
                .isEqualTo(7000);
    }

    @Test
    void onlyAMoveToTheLiveEditionIsTimed() {
        change("{}", "{'servingEdition': 'live'}");
        change("{'servingEdition': 'live'}", "{'servingEdition': 'pinned'}");
        change("{'servingEdition': 'live'}", "{'servingEdition': 'live'}");
        change("{'servingEdition': 'old'}", "{'servingEdition': 'live'}");

        var times = registry.get("pressrun.release.to.serving.seconds").summary();
        assertThat(times.count()).isEqualTo(1);
        assertThat(times.totalAmount()).isEqualTo(12);
    }

    @Test
    void eachRunCountsOnceAndADryRunFreesNothing() {
        String dry = "{'prune': {'lastRunTime': 'one', 'result': 'DryRun', 'objects': 5, 'bytes': 50}}";
        String real = "{'prune': {'lastRunTime': 'two', 'result': 'Succeeded', 'objects': 4, 'bytes': 40}}";

        change("{}", dry);
        change(dry, real);
        change(real, real);

        assertThat(counter("pressrun.prune.runs", "result", "dry_run")).isEqualTo(1);
        assertThat(counter("pressrun.prune.runs", "result", "succeeded")).isEqualTo(1);
        assertThat(counter("pressrun.prune.deleted.bytes")).isEqualTo(40);
    }

    private void change(String before, String after) {
        counters.changed(
                product(before).getStatus(),
                product(after).getStatus(),
                id -> Optional.of(NOW.minusSeconds(12)).filter(_ -> id.value().equals("live")));
    }

    private static Product product(String status) {
        var product = new Product();
        product.setStatus(JSON.unmarshal(status.replace('\'', '"'), ProductStatus.class));
        return product;
    }

    private double gauge(String name, String... tags) {
        return registry.get(name).tags(tags).gauge().value();
    }

    private double counter(String name, String... tags) {
        return registry.get(name).tags(tags).counter().count();
    }
}
