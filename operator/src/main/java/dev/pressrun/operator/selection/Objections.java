package dev.pressrun.operator.selection;

import dev.pressrun.catalog.id.EditionId;
import dev.pressrun.crds.Failure;
import dev.pressrun.crds.Reason;
import dev.pressrun.operator.status.StatusReason;
import java.util.List;
import java.util.Optional;

/** Why an edition may not be served, in the words that a Product and its Editions both show. */
public final class Objections {
    private Objections() {}

    public static StatusReason withdrawn(EditionId edition) {
        return new StatusReason(Reason.EDITION_WITHDRAWN, "Edition " + edition.shortId() + " is withdrawn");
    }

    public static StatusReason blocked(EditionId edition, EditionIntent block) {
        return new StatusReason(
                Reason.EDITION_BLOCKED, "Edition " + edition.shortId() + " is blocked by Edition " + block.name());
    }

    /** Empty if none of the failures is this edition's. */
    public static Optional<StatusReason> failed(EditionRef edition, List<Failure> failures) {
        return edition.failureIn(failures)
                .map(failure -> new StatusReason(
                        Reason.EDITION_FAILED, "Edition " + edition + " failed: " + failure.message()));
    }
}
