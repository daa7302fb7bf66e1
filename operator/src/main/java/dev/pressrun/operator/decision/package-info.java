/** The decision that a Product stores in its status: the pure function that makes it, and the view that workloads read. */
@NullMarked
package dev.pressrun.operator.decision;

import org.jspecify.annotations.NullMarked;
