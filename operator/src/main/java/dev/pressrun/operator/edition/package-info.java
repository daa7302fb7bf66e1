/** The Edition controller, which only reports. */
@NullMarked
package dev.pressrun.operator.edition;

import org.jspecify.annotations.NullMarked;
