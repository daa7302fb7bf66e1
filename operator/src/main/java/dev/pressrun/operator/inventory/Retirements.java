package dev.pressrun.operator.inventory;

import dev.pressrun.catalog.id.EditionId;
import dev.pressrun.catalog.id.ProductId;
import dev.pressrun.crds.Product;
import dev.pressrun.operator.kube.ReconcileTriggers;
import dev.pressrun.operator.settings.CatalogSource;
import dev.pressrun.operator.settings.ProductSettings;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;

/** Reads from the Inventory's earlier versions which state an edition was retired from. */
@Singleton
public final class Retirements {
    private final CatalogPollers pollers;
    private final ReconcileTriggers triggers;
    private final AsyncLookupCache<Key, Retirement> lookups;

    private record Key(ProductId product, EditionId edition, Optional<Instant> retiredAt) {}

    Retirements(CatalogPollers pollers, ReconcileTriggers triggers, Clock clock) {
        this.pollers = pollers;
        this.triggers = triggers;
        lookups = new AsyncLookupCache<>(clock, answer -> answer instanceof Retirement.Known);
    }

    public Retirement of(Product product, EditionId edition, Optional<Instant> retiredAt) {
        ProductSettings settings = ProductSettings.of(product);
        CatalogSource source = settings.shared().catalog();
        var key = new Key(settings.productId(), edition, retiredAt);
        return lookups.get(source, key, () -> read(source, key), product, triggers.later(product))
                .answer()
                .orElseGet(Retirement.Reading::new);
    }

    private Retirement read(CatalogSource source, Key key) {
        try {
            return new Retirement.Known(pollers.poller(source)
                    .stateBeforeRetirement(key.product(), key.edition())
                    .orElse(null));
        } catch (IOException e) {
            return new Retirement.Unreadable(AccessException.explain(e));
        }
    }
}
