/** Everything that talks to a bucket. It works in the background and triggers the reconcilers, which only read its results. */
@NullMarked
package dev.pressrun.operator.inventory;

import org.jspecify.annotations.NullMarked;
