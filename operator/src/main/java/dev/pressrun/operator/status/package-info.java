/** What the statuses of Products and Editions have in common. */
@NullMarked
package dev.pressrun.operator.status;

import org.jspecify.annotations.NullMarked;
