package dev.pressrun.operator.product;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.pressrun.crds.Product;
import dev.pressrun.crds.ProductStatus;
import dev.pressrun.operator.decision.DecisionResult;
import dev.pressrun.operator.kube.ClusterCache;
import dev.pressrun.operator.kube.Writes;
import dev.pressrun.operator.metrics.Metrics;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Writes a Product's status, with the Events and metrics that go with the change. */
@Singleton
final class ProductStatusWriter {
    private final ClusterCache cluster;
    private final Writes writes;
    private final ProductEvents events;
    private final Metrics metrics;
    private final Clock clock;

    /** By uid. */
    private final Cache<String, Instant> lastWrites =
            Caffeine.newBuilder().expireAfterWrite(Duration.ofHours(1)).build();

    ProductStatusWriter(ClusterCache cluster, Writes writes, ProductEvents events, Metrics metrics, Clock clock) {
        this.cluster = cluster;
        this.writes = writes;
        this.events = events;
        this.metrics = metrics;
        this.clock = clock;
    }

    void write(Product product, DecisionResult result, ProductStatus status) {
        cluster.products().written(product, writes.replaceStatus(product, status));
        lastWrites.put(product.getMetadata().getUid(), clock.instant());
        events.record(product, result, status);
        metrics.statusChanged(product.getStatus(), status, result.input().inventory());
    }

    /** How long it is until the last write will be this old. Empty if it is already. */
    Optional<Duration> timeUntil(Product product, Duration age) {
        return Optional.ofNullable(lastWrites.getIfPresent(product.getMetadata().getUid()))
                .map(last -> Duration.between(clock.instant(), last.plus(age)))
                .filter(Duration::isPositive);
    }
}
