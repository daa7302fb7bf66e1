/** The Product controller. It alone decides which edition is served, and it writes the Product's status. */
@NullMarked
package dev.pressrun.operator.product;

import org.jspecify.annotations.NullMarked;
