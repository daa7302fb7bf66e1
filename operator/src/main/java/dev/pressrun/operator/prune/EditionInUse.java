package dev.pressrun.operator.prune;

import dev.pressrun.catalog.id.EditionId;
import dev.pressrun.catalog.id.ProductId;
import dev.pressrun.operator.selection.ProductInventory;
import java.util.Collection;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Something in the cluster needs an edition. The catalog and the product are null where they cannot be told.
 *
 * @param typed whether a user wrote the id down
 */
record EditionInUse(@Nullable CatalogName catalog, @Nullable ProductId product, EditionId edition, boolean typed) {

    /**
     * The editions that a run must keep. An edition counts if it is on a catalog of this name, or if this catalog's
     * Inventory has its id, as when one bucket goes by two names. An embargoed edition is safe without the list, and is
     * left out of it unless a user typed the id.
     *
     * @param products those of the run, each with what the Inventory says of it
     */
    static SortedSet<EditionId> keepList(
            Collection<EditionInUse> uses, CatalogName catalog, Map<ProductId, ProductInventory> products) {
        return uses.stream()
                .filter(use -> use.counts(catalog, products))
                .map(EditionInUse::edition)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private boolean counts(CatalogName pruned, Map<ProductId, ProductInventory> products) {
        if (product == null) {
            return products.values().stream().anyMatch(this::isIn);
        }
        ProductInventory inventory = products.get(product);
        return inventory != null
                && (typed || !inventory.isEmbargoed(edition))
                && (catalog == null || catalog.equals(pruned) || isIn(inventory));
    }

    private boolean isIn(ProductInventory inventory) {
        return inventory.isRetired(edition) || inventory.find(edition).isPresent();
    }
}
