/** Not a suite: {@code make conformance} runs these, on recorded lakes that are no part of the project. */
@NullMarked
package dev.pressrun.suites.conformance;

import org.jspecify.annotations.NullMarked;
