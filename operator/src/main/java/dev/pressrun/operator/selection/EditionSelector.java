package dev.pressrun.operator.selection;

import dev.pressrun.crds.Decision;
import dev.pressrun.crds.Reason;
import dev.pressrun.operator.status.StatusReason;
import java.util.List;
import java.util.Optional;

/**
 * Chooses a Product's edition.
 *
 * <p>A candidate is live or superseded at the Product's schema, and neither blocked nor failed. The rule gives the first
 * of:
 *
 * <ol>
 *   <li>the candidate with the highest id among Serve Editions;
 *   <li>when following the Inventory, the live edition, if it is a candidate;
 *   <li>when following the Inventory, if the live edition is blocked or failed, the highest superseded candidate;
 *   <li>nothing.
 * </ol>
 *
 * <p>The rule never looks at what the pods have, so clusters with the same Git and Inventory agree. Only a {@link
 * Decision.Hold} does, and no hold keeps an edition that is forbidden or failed.
 */
public final class EditionSelector {
    private EditionSelector() {}

    public static Selection choose(SelectionInput input) {
        Selection ruled = byRule(input);
        EditionRef kept = input.holdable().orElse(null);
        if (kept == null) {
            boolean waitsForFirstRollout = input.paused() && !input.hasServed() && input.target() == null;
            return waitsForFirstRollout && ruled instanceof Selection.Serve
                    ? new Selection.Stop(SelectionReasons.paused(ruled))
                    : ruled;
        }
        return kept.is(ruled.edition().orElse(null))
                ? ruled
                : hold(input, kept, ruled).orElse(ruled);
    }

    /** For when the Inventory cannot be read, or what was read may be out of date. */
    public static Selection withoutInventory(SelectionInput input, StatusReason problem) {
        return input.holdable()
                .<Selection>map(kept -> new Selection.Hold(kept, Decision.Hold.INVENTORY_UNREADABLE, problem))
                .orElseGet(
                        () -> new Selection.Stop(SelectionReasons.whyLeft(input).orElse(problem)));
    }

    private static Selection byRule(SelectionInput input) {
        List<EditionRef> candidates = input.candidates();
        for (EditionIntent pin : input.pins()) {
            for (EditionRef candidate : candidates) {
                if (pin.matches(candidate)) {
                    return new Selection.Serve(
                            candidate, new StatusReason(Reason.PINNED, "Edition " + pin.name() + " pins " + candidate));
                }
            }
        }
        return input.live()
                .filter(_ -> input.followsInventory())
                .flatMap(live -> candidates.contains(live)
                        ? Optional.of(live)
                        : candidates.stream().findFirst())
                .<Selection>map(chosen -> new Selection.Serve(chosen, SelectionReasons.followingInventory(input)))
                .orElseGet(() -> new Selection.Stop(SelectionReasons.nothingToServe(input)));
    }

    private static Optional<Selection> hold(SelectionInput input, EditionRef kept, Selection ruled) {
        boolean retired = input.inventory().isRetired(kept.id());
        boolean outranked = ruled.why().reason() == Reason.PINNED
                && ruled.edition()
                        .filter(pinned -> pinned.id().compareTo(kept.id()) > 0)
                        .isPresent();
        Optional<EditionIntent> pin =
                input.pins().stream().filter(each -> each.matches(kept)).findFirst();
        if (retired && pin.isPresent() && !outranked) {
            return Optional.of(
                    new Selection.Hold(kept, Decision.Hold.PIN_RETIRED, SelectionReasons.pinRetired(pin.get(), kept)));
        }
        if (ruled instanceof Selection.Stop
                && !retired
                && input.inventory().find(kept.id()).isEmpty()) {
            return Optional.of(
                    new Selection.Hold(kept, Decision.Hold.EDITION_VANISHED, SelectionReasons.vanished(kept)));
        }
        if (input.paused()) {
            return Optional.of(new Selection.Hold(kept, Decision.Hold.PAUSED, SelectionReasons.paused(ruled)));
        }
        if (ruled instanceof Selection.Stop && !input.followsInventory()) {
            return Optional.of(new Selection.Hold(
                    kept, Decision.Hold.NO_SERVE_EDITION, SelectionReasons.noServeEdition(input, kept)));
        }
        return Optional.empty();
    }
}
