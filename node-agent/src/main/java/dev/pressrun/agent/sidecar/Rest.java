package dev.pressrun.agent.sidecar;

import java.time.Duration;

/** Gives the heap back after work. It shrinks only in a full collection, and an idle agent would never have one. */
final class Rest {
    private static final long AFTER_NANOS = Duration.ofSeconds(2).toNanos();

    private long worked = System.nanoTime();
    private boolean rested;

    void observe(boolean busy) {
        if (busy) {
            worked = System.nanoTime();
            rested = false;
        } else if (!rested && System.nanoTime() - worked >= AFTER_NANOS) {
            System.gc();
            rested = true;
        }
    }
}
