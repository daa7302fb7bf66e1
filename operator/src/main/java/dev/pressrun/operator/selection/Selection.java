package dev.pressrun.operator.selection;

import dev.pressrun.crds.Decision;
import dev.pressrun.operator.status.StatusReason;
import java.util.Optional;

/** What a Product's pods should serve, and why. */
public sealed interface Selection {
    StatusReason why();

    default Optional<EditionRef> edition() {
        return switch (this) {
            case Serve serve -> Optional.of(serve.chosen());
            case Hold hold -> Optional.of(hold.kept());
            case Stop _ -> Optional.empty();
        };
    }

    /** The rule gives this edition. Unless it is the live one, {@code why} says what keeps the pods from that. */
    record Serve(EditionRef chosen, StatusReason why) implements Selection {}

    /** The pods keep this edition in place of what the rule gives. */
    record Hold(EditionRef kept, Decision.Hold kind, StatusReason why) implements Selection {}

    /** The product leaves the pods. */
    record Stop(StatusReason why) implements Selection {}
}
