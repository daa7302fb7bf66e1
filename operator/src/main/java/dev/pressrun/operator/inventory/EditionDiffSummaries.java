package dev.pressrun.operator.inventory;

import dev.pressrun.catalog.id.EditionId;
import dev.pressrun.catalog.id.ProductId;
import dev.pressrun.catalog.manifest.Manifest;
import dev.pressrun.catalog.manifest.ManifestDiff;
import dev.pressrun.catalog.manifest.Manifests;
import dev.pressrun.catalog.store.Store;
import dev.pressrun.crds.Edition;
import dev.pressrun.operator.kube.ReconcileTriggers;
import dev.pressrun.operator.selection.EditionRef;
import dev.pressrun.operator.selection.ProductInventory;
import dev.pressrun.operator.settings.CatalogSource;
import dev.pressrun.operator.settings.ProductSettings;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Clock;
import java.util.Optional;
import java.util.function.Function;

/** Says in one line what an edition changes from the one it was built on, from their manifests alone. */
@Singleton
public final class EditionDiffSummaries {
    private final CatalogPollers pollers;
    private final ReconcileTriggers triggers;
    private final AsyncLookupCache<Key, Optional<String>> lookups;

    private record Key(ProductId product, EditionRef older, EditionRef newer) {}

    EditionDiffSummaries(CatalogPollers pollers, ReconcileTriggers triggers, Clock clock) {
        this.pollers = pollers;
        this.triggers = triggers;
        lookups = new AsyncLookupCache<>(clock, Optional::isPresent);
    }

    /** Empty until both manifests have been read, and for good if the earlier edition has been withdrawn or retired. */
    public Optional<String> of(
            Edition asker, ProductSettings settings, ProductInventory inventory, ProductInventory.Recorded newer) {
        if (!mayBeRead(newer)) {
            return Optional.empty();
        }
        String previous = newer.previous();
        if (previous == null) {
            return Optional.of("first edition");
        }
        CatalogSource source = settings.shared().catalog();
        return Optional.of(previous)
                .filter(EditionId::isValid)
                .map(EditionId::new)
                .flatMap(inventory::find)
                .filter(EditionDiffSummaries::mayBeRead)
                .map(older -> new Key(settings.productId(), older.edition(), newer.edition()))
                .flatMap(key -> lookups.get(source, key, () -> compare(source, key), asker, triggers.later(asker))
                        .answer())
                .flatMap(Function.identity());
    }

    /** A withdrawn edition may have been withdrawn while under embargo, and then none of its files may be read. */
    private static boolean mayBeRead(ProductInventory.Recorded edition) {
        return edition.state().isServable();
    }

    private Optional<String> compare(CatalogSource source, Key key) {
        try {
            Store store = pollers.poller(source).store();
            return Optional.of(ManifestDiff.between(
                            manifest(store, key.product(), key.older()), manifest(store, key.product(), key.newer()))
                    .summary());
        } catch (IOException _) {
            // The preflight reports a manifest that cannot be read.
            return Optional.empty();
        }
    }

    private static Manifest manifest(Store store, ProductId product, EditionRef edition) throws IOException {
        return Manifests.fetch(store, product, edition.id(), edition.manifest()).manifest();
    }
}
