package dev.pressrun.operator.selection;

import dev.pressrun.catalog.inventory.State;
import dev.pressrun.crds.Reason;
import dev.pressrun.operator.status.StatusReason;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The reason and message for each outcome of {@link EditionSelector}. */
final class SelectionReasons {
    private SelectionReasons() {}

    /** For the live edition, or for the superseded one that stands in for it. */
    static StatusReason followingInventory(SelectionInput input) {
        EditionRef live = input.live().orElseThrow();
        return failedPin(input)
                .or(() -> input.objection(live))
                .orElseGet(() -> new StatusReason(Reason.LIVE, "Edition " + live + " is live"));
    }

    static StatusReason nothingToServe(SelectionInput input) {
        return whyLeft(input).orElseGet(() -> whyNoCandidate(input));
    }

    /** Why the edition that the pods had must leave, if it must. */
    static Optional<StatusReason> whyLeft(SelectionInput input) {
        return Stream.of(input.target(), input.serving())
                .filter(Objects::nonNull)
                .flatMap(edition -> input.objection(edition).stream())
                .findFirst()
                .map(why -> new StatusReason(why.reason(), why.message() + ", and there is no other edition to serve"));
    }

    static StatusReason paused(Selection ruled) {
        return new StatusReason(
                Reason.PAUSED,
                ruled.edition()
                        .map(edition -> "Edition " + edition + " waits, because spec.rollout.paused is set")
                        .orElse("The product would leave the pods, but spec.rollout.paused is set"));
    }

    static StatusReason pinRetired(EditionIntent pin, EditionRef kept) {
        return new StatusReason(
                Reason.RETIRED,
                "Edition " + pin.name() + " pins " + kept
                        + ", which is retired in the Inventory; the pods keep it until you delete that Edition");
    }

    static StatusReason vanished(EditionRef kept) {
        return new StatusReason(
                Reason.EDITION_VANISHED,
                "Edition " + kept + " is no longer in the Inventory and there is no other to serve; the pods keep it");
    }

    static StatusReason noServeEdition(SelectionInput input, EditionRef kept) {
        return failedPin(input)
                .orElseGet(() -> new StatusReason(
                        Reason.FOLLOWING_EDITIONS,
                        "spec.follow is Editions, and no Serve Edition names an edition that can be served; the pods keep "
                                + kept));
    }

    private static StatusReason whyNoCandidate(SelectionInput input) {
        // The same words whether or not there are embargoed editions, so that guessing at ids reveals nothing.
        if (input.inventory().released().isEmpty() && !input.hasServed()) {
            return new StatusReason(
                    Reason.UNKNOWN_PRODUCT,
                    "The Inventory has no released edition of a product \"" + input.product()
                            + "\"; check spec.productId against `pressrun inventory`"
                            + (input.nearId() == null ? "" : ". Did you mean \"" + input.nearId() + "\"?"));
        }
        if (input.schema().isEmpty() && input.releasedSchemas().size() > 1) {
            return new StatusReason(
                    Reason.AMBIGUOUS_SCHEMA,
                    "Product " + input.product() + " has editions at the schemas "
                            + String.join(", ", input.releasedSchemas())
                            + "; set spec.schemaVersion to the one your server reads");
        }
        if (!input.followsInventory()) {
            return failedPin(input)
                    .orElseGet(() -> new StatusReason(
                            input.hasServed() ? Reason.NO_SERVE_EDITION : Reason.WAITING_FOR_EDITION,
                            "spec.follow is Editions, and no Serve Edition names an edition that can be served"));
        }
        return input.live().flatMap(input::objection).or(() -> failedPin(input)).orElseGet(() -> noLiveEdition(input));
    }

    private static Optional<StatusReason> failedPin(SelectionInput input) {
        return input.pins().stream()
                .flatMap(pin -> input.inventory().find(pin.edition()).stream())
                .flatMap(recorded -> input.objection(recorded.edition()).stream())
                .filter(why -> why.reason() == Reason.EDITION_FAILED)
                .findFirst();
    }

    private static StatusReason noLiveEdition(SelectionInput input) {
        List<String> others = input.inventory().in(State.LIVE).stream()
                .map(EditionRef::schemaVersion)
                .sorted()
                .toList();
        return new StatusReason(
                Reason.NO_LIVE_EDITION,
                "Product " + input.product() + " has no live edition"
                        + input.schema().map(schema -> " at schema " + schema).orElse("")
                        + (others.isEmpty()
                                ? "; release one in the Inventory"
                                : "; it has one at " + String.join(", ", others)));
    }
}
