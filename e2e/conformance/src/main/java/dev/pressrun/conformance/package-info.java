/** Replays recorded Inventory cases against our reader, and lakes that DuckLake wrote against our commands. */
@NullMarked
package dev.pressrun.conformance;

import org.jspecify.annotations.NullMarked;
