/** From the previous release to this one, under load. */
@NullMarked
package dev.pressrun.suites.upgrade;

import org.jspecify.annotations.NullMarked;
