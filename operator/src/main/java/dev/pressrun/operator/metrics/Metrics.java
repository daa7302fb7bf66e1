package dev.pressrun.operator.metrics;

import static java.util.Objects.requireNonNull;

import dev.pressrun.crds.ProductStatus;
import dev.pressrun.operator.inventory.CatalogPollers;
import dev.pressrun.operator.kube.ClusterCache;
import dev.pressrun.operator.selection.ProductInventory;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.inject.Singleton;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/** Only the leader reports, so that a sum over the replicas counts nothing twice. */
@Singleton
public final class Metrics {
    private final MeterRegistry registry;
    private final ClusterCache cluster;
    private final CatalogPollers pollers;
    private final Clock clock;
    private volatile @Nullable Counters counters;

    Metrics(MeterRegistry registry, ClusterCache cluster, CatalogPollers pollers, Clock clock) {
        this.registry = registry;
        this.cluster = cluster;
        this.pollers = pollers;
        this.clock = clock;
    }

    public void start() {
        new Gauges(cluster.products()::all, cluster.pods()::all, pollers::lastReads, clock).bindTo(registry);
        counters = new Counters(registry, clock);
    }

    /** {@code inventory} says when the new edition went live. */
    public void statusChanged(ProductStatus before, ProductStatus after, ProductInventory inventory) {
        requireNonNull(counters, "only the leader writes statuses").changed(before, after, inventory::liveSince);
    }
}
