/** The workload controllers. They move pods to the editions that Products have stored, and decide nothing. */
@NullMarked
package dev.pressrun.operator.rollout;

import org.jspecify.annotations.NullMarked;
