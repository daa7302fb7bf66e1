/** Pods serve only what the Inventory and Git allow, and trouble in the cluster is never blamed on an edition. */
@NullMarked
package dev.pressrun.suites.takedown;

import org.jspecify.annotations.NullMarked;
