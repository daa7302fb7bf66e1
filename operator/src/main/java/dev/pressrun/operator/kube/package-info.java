/** The Operator SDK's caches and event sources, shared between the controllers, and the writes to the API server. */
@NullMarked
package dev.pressrun.operator.kube;

import org.jspecify.annotations.NullMarked;
