package dev.pressrun.operator.inventory;

import dev.pressrun.catalog.inventory.State;
import dev.pressrun.operator.status.StatusReason;
import org.jspecify.annotations.Nullable;

/** What is known of the state that an edition had just before it was retired. */
public sealed interface Retirement {
    /** No answer yet. */
    record Reading() implements Retirement {}

    /** {@code before} is null if the version that would tell has expired. */
    record Known(@Nullable State before) implements Retirement {}

    record Unreadable(StatusReason why) implements Retirement {}
}
