package dev.pressrun.operator.prune;

import static java.util.Objects.requireNonNull;

import dev.pressrun.catalog.id.Durations;
import dev.pressrun.catalog.prune.PrunePolicy;
import dev.pressrun.catalog.store.CatalogLocation;
import dev.pressrun.crds.Product;
import dev.pressrun.crds.PruneSpec;
import dev.pressrun.operator.settings.CatalogSource;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Everything about a Job but its products. Products with equal settings that are due together share one. */
record PruneSettings(
        String namespace,
        CatalogLocation location,
        CatalogSource.@Nullable CaBundle caBundle,
        Duration window,
        Duration uploadGrace,
        Duration trash,
        boolean dryRun,
        @Nullable String secret,
        @Nullable String serviceAccount) {

    static PruneSettings of(Product product) {
        PruneSpec spec = requireNonNull(product.getSpec().prune());
        CatalogSource catalog = CatalogSource.of(product);
        return new PruneSettings(
                catalog.namespace(),
                catalog.location(),
                catalog.caBundle(),
                Durations.parse(spec.window()),
                spec.uploadGrace() == null ? PrunePolicy.DEFAULT_UPLOAD_GRACE : Durations.parse(spec.uploadGrace()),
                spec.trash() == null ? PrunePolicy.DEFAULT_TRASH : Durations.parse(spec.trash()),
                Boolean.TRUE.equals(spec.dryRun()),
                spec.secretRef() == null ? null : spec.secretRef().name(),
                spec.serviceAccountName());
    }
}
