package dev.pressrun.operator.metrics;

import static java.util.Objects.requireNonNullElse;

import dev.pressrun.catalog.id.EditionId;
import dev.pressrun.crds.ProductStatus;
import dev.pressrun.crds.PruneStatus;
import dev.pressrun.operator.selection.EditionFailure;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** Counts what changes in Products' statuses. Every series starts at zero, or a rate would miss its first step. */
final class Counters {
    private final MeterRegistry registry;
    private final InstantSource clock;
    private final DistributionSummary releaseToServing;
    private final Counter deletedObjects;
    private final Counter deletedBytes;

    Counters(MeterRegistry registry, InstantSource clock) {
        this.registry = registry;

        this.clock = clock;
        releaseToServing = DistributionSummary.builder("pressrun.release.to.serving.seconds")
                .description("From an edition becoming live in the Inventory until every pod of a Product serves it")
                .serviceLevelObjectives(1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600)
                .register(registry);
        deletedObjects = Counter.builder("pressrun.prune.deleted.objects")
                .description("Objects that prune Jobs deleted")
                .register(registry);
        deletedBytes = Counter.builder("pressrun.prune.deleted.bytes")
                .description("Bytes that prune Jobs deleted")
                .register(registry);
        for (EditionFailure.Cause cause : EditionFailure.Cause.values()) {
            failures(cause);
        }
        for (PruneStatus.Result result : PruneStatus.Result.values()) {
            runs(result);
        }
    }

    /** {@code releasedAt} is empty for an edition that is not live. */
    void changed(ProductStatus before, ProductStatus after, Function<EditionId, Optional<Instant>> releasedAt) {
        String serving = after.servingEdition();
        // A Product's first edition may have been released years before the Product was applied.
        if (serving != null
                && before.servingEdition() != null
                && !serving.equals(before.servingEdition())
                && Objects.equals(before.productId(), after.productId())) {
            releasedAt
                    .apply(new EditionId(serving))
                    .map(released -> Duration.between(released, clock.instant()))
                    .ifPresent(took -> releaseToServing.record(Math.max(0, took.toMillis() / 1000.0)));
        }
        for (EditionFailure.Cause cause : EditionFailure.Cause.values()) {
            after.failures().stream()
                    .filter(failure -> failure.reason().equals(cause.toString())
                            && !before.failures().contains(failure))
                    .forEach(_ -> failures(cause).increment());
        }
        pruned(
                requireNonNullElse(before.prune(), PruneStatus.NEVER_RUN),
                requireNonNullElse(after.prune(), PruneStatus.NEVER_RUN));
    }

    private void pruned(PruneStatus before, PruneStatus after) {
        if (after.result() == null || Objects.equals(after.lastRunTime(), before.lastRunTime())) {
            return;
        }
        runs(after.result()).increment();
        if (after.result() != PruneStatus.Result.DRY_RUN) {
            deletedObjects.increment(requireNonNullElse(after.objects(), 0L).doubleValue());
            deletedBytes.increment(requireNonNullElse(after.bytes(), 0L).doubleValue());
        }
    }

    private Counter failures(EditionFailure.Cause cause) {
        return Counter.builder("pressrun.edition.failures")
                .description("Editions that were marked Failed")
                .tag("reason", cause.toString())
                .register(registry);
    }

    private Counter runs(PruneStatus.Result result) {
        return Counter.builder("pressrun.prune.runs")
                .description("Prune runs that ended, one for each Product of a Job")
                .tag("result", result.name().toLowerCase(Locale.ROOT))
                .register(registry);
    }
}
