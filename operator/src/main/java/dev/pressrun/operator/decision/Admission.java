package dev.pressrun.operator.decision;

import dev.pressrun.operator.target.Blame;
import dev.pressrun.operator.target.Note;
import dev.pressrun.operator.target.Release;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far a Product's target has come through its preflight.
 *
 * @param admitted the edition for the pods: the target once it has passed, and until then what they had
 * @param waiting why the target is not admitted yet
 * @param refused the preflight's evidence against the target
 * @param pendingSince set while an answer from the bucket is on its way, which will wake the reconcilers
 */
public record Admission(
        @Nullable Release admitted,
        @Nullable Note waiting,
        @Nullable Blame refused,
        @Nullable Instant pendingSince) {

    public static Admission of(@Nullable Release target) {
        return new Admission(target, null, null, null);
    }
}
