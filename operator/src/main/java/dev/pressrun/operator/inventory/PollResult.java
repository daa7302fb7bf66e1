package dev.pressrun.operator.inventory;

import dev.pressrun.catalog.inventory.InventoryVersion;
import dev.pressrun.operator.selection.ProductInventory;
import dev.pressrun.operator.status.StatusReason;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one product from its catalog.
 *
 * @param inventory from the newest version that could be read for it, or null if none could
 * @param version that version
 * @param problem why it may be out of date
 * @param nearId if the product has no released edition, a released product whose id is close to its own
 */
public record PollResult(
        @Nullable ProductInventory inventory,
        @Nullable InventoryVersion version,
        @Nullable StatusReason problem,
        @Nullable String nearId) {

    public static PollResult unread(StatusReason problem) {
        return new PollResult(null, null, problem, null);
    }

    PollResult withProblem(StatusReason why) {
        return new PollResult(inventory, version, why, nearId);
    }

    /** Whether the two differ only in a newer version of the same catalog and restore epoch. */
    boolean saysTheSameAs(@Nullable PollResult earlier) {
        return earlier != null
                && Objects.equals(inventory, earlier.inventory)
                && Objects.equals(problem, earlier.problem)
                && Objects.equals(nearId, earlier.nearId)
                && (Objects.equals(version, earlier.version)
                        || (earlier.version != null && earlier.version.isBefore(version)));
    }
}
