/** The rule that chooses a Product's edition. Everything here is a value or a pure function. */
@NullMarked
package dev.pressrun.operator.selection;

import org.jspecify.annotations.NullMarked;
