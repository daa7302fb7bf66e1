package dev.pressrun.operator.status;

import dev.pressrun.crds.Reason;

/** The one value that Ready, Reconciling and Stalled are all derived from, so that they cannot disagree. */
public record Readiness(boolean ready, StatusReason why) {
    public static Readiness ready(Reason reason, String message) {
        return new Readiness(true, new StatusReason(reason, message));
    }

    public static Readiness not(StatusReason why) {
        return new Readiness(false, why);
    }

    public static Readiness not(Reason reason, String message) {
        return not(new StatusReason(reason, message));
    }

    public boolean stalled() {
        return !ready && why.stalls();
    }
}
