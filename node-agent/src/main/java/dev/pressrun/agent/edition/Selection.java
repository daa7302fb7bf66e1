package dev.pressrun.agent.edition;

import static java.util.Objects.requireNonNullElse;

import dev.pressrun.catalog.assignment.Assignment;
import dev.pressrun.catalog.id.EditionId;
import dev.pressrun.catalog.id.ProductId;
import dev.pressrun.catalog.inventory.Choice;
import dev.pressrun.catalog.inventory.InventoryReader;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Finds the edition that a person asked for. Unlike an assignment, it needs the Inventory's word. */
public record Selection(
        ProductId product,
        @Nullable EditionId edition,
        @Nullable String schemaVersion) {
    Assignment.Entry resolve(InventoryReader inventory, Assignment.Layout layout) throws IOException {
        Choice choice = Choice.find(inventory, product, edition, schemaVersion);
        return new Assignment.Entry(
                choice.edition(),
                choice.manifestSha256(),
                requireNonNullElse(schemaVersion, choice.schemaVersion()),
                layout,
                Assignment.Lazy.BEFORE_READY);
    }
}
