/** How far a rollout has come, and whether an edition has failed. The rules are pure functions. */
@NullMarked
package dev.pressrun.operator.health;

import org.jspecify.annotations.NullMarked;
