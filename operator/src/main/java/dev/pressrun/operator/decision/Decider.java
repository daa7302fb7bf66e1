package dev.pressrun.operator.decision;

import static java.util.Objects.requireNonNullElse;

import dev.pressrun.catalog.inventory.InventoryVersion;
import dev.pressrun.crds.Decision;
import dev.pressrun.crds.EditionSpec;
import dev.pressrun.crds.ProductStatus;
import dev.pressrun.crds.Reason;
import dev.pressrun.operator.inventory.PollResult;
import dev.pressrun.operator.inventory.Preflight;
import dev.pressrun.operator.selection.EditionFailure;
import dev.pressrun.operator.selection.EditionRef;
import dev.pressrun.operator.selection.EditionSelector;
import dev.pressrun.operator.selection.ProductInventory;
import dev.pressrun.operator.selection.Selection;
import dev.pressrun.operator.selection.SelectionInput;
import dev.pressrun.operator.settings.ProductSettings;
import dev.pressrun.operator.status.StatusReason;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes a Product's decision, as a pure function: it applies {@link EditionSelector}'s rule, holds a new edition back
 * until it has passed its preflight, and works out what to store.
 *
 * <p>Without a current Inventory the target never moves forward, and nothing that was forbidden is allowed again. An
 * Inventory older than the stored version counts as none. Deciding again on the stored result changes nothing.
 */
public final class Decider {
    private static final StatusReason READING = new StatusReason(Reason.READING_INVENTORY, "Reading the Inventory");

    private Decider() {}

    /**
     * The preflight's effect.
     *
     * @param adoptsCatalog whether the pods may be sent to the catalog in the spec
     */
    private record Admission(
            @Nullable EditionRef target,
            boolean adoptsCatalog,
            @Nullable StatusReason waiting,
            @Nullable EditionFailure failure,
            boolean pending) {}

    public static DecisionResult decide(DecisionInput input) {
        PollResult poll = input.poll() == null ? null : notOlderThanStored(input.poll(), input.stored());
        ProductInventory inventory = poll == null ? null : poll.inventory();
        StatusReason pollProblem = poll == null ? null : poll.problem();
        EditionsInUse inUse = EditionsInUse.judge(input, inventory, pollProblem == null);
        StatusReason problem = pollProblem != null ? pollProblem : inUse.problem();
        boolean reading = poll == null || inUse.pending();
        SelectionInput choice = selectionInput(input, poll, inUse);

        boolean current = !reading && problem == null;
        Selection selection = current
                ? EditionSelector.choose(choice)
                : EditionSelector.withoutInventory(choice, requireNonNullElse(problem, READING));
        Admission admission = current
                ? admit(input, choice, selection)
                : new Admission(selection.edition().orElse(null), false, null, null, reading);
        return new DecisionResult(
                choice,
                selection,
                admission.target(),
                toStore(input, poll, inUse, selection, admission),
                inventory != null,
                problem,
                admission.waiting(),
                admission.failure(),
                admission.pending());
    }

    private static PollResult notOlderThanStored(PollResult poll, Decision stored) {
        InventoryVersion floor = StoredDecision.version(stored);
        InventoryVersion read = poll.version();
        if (floor == null || read == null || !read.isBefore(floor)) {
            return poll;
        }
        return PollResult.unread(new StatusReason(
                Reason.INVENTORY_INVALID,
                "The newest valid Inventory version is " + read.seq() + ", but version " + floor.seq()
                        + " was read before; repair that root, or write a newer version"));
    }

    private static SelectionInput selectionInput(DecisionInput input, @Nullable PollResult poll, EditionsInUse inUse) {
        ProductSettings settings = input.settings();
        ProductStatus status = input.status();
        ProductInventory inventory = requireNonNullElse(poll == null ? null : poll.inventory(), ProductInventory.EMPTY);
        String schema = Optional.ofNullable(settings.schemaVersion())
                .or(() -> Optional.ofNullable(status.schemaVersion()))
                .or(() -> input.workloadSchemas().stream()
                        .filter(_ -> input.workloadSchemas().size() == 1)
                        .findFirst())
                .orElse(null);
        return new SelectionInput(
                settings.productId(),
                inventory,
                schema,
                settings.followsInventory(),
                settings.paused(),
                input.intents(),
                input.failures(),
                inUse.forbidden(),
                asRecorded(StoredDecision.serving(status), inventory),
                asRecorded(StoredDecision.target(status), inventory),
                Boolean.TRUE.equals(status.hasServed()),
                poll == null ? null : poll.nearId());
    }

    /** During a change of schema the status has only the new one, so the Inventory's record is preferred. */
    private static @Nullable EditionRef asRecorded(@Nullable EditionRef stored, ProductInventory inventory) {
        return stored == null
                ? null
                : inventory
                        .find(stored.id())
                        .map(ProductInventory.Recorded::edition)
                        .filter(stored::is)
                        .orElse(stored);
    }

    private static Admission admit(DecisionInput input, SelectionInput choice, Selection selection) {
        EditionRef wanted = selection.edition().orElse(null);
        if (wanted == null) {
            return new Admission(null, true, null, null, false);
        }
        Decision.Catalog inUse = input.stored().catalog();
        boolean sameCatalog = inUse == null
                || inUse.equals(input.settings().shared().catalog().stored());
        boolean served = wanted.is(choice.target()) || wanted.is(choice.serving());
        boolean vanished = selection instanceof Selection.Hold hold && hold.kind() == Decision.Hold.EDITION_VANISHED;
        if ((served && sameCatalog) || vanished) {
            return new Admission(wanted, sameCatalog, null, null, false);
        }
        EditionRef kept = choice.holdable().orElse(null);
        var checking =
                new StatusReason(Reason.CHECKING_BUCKET, "Checking that edition " + wanted + " is whole in the bucket");
        return switch (input.preflight().apply(wanted)) {
            case Preflight.Passed _ -> new Admission(wanted, true, null, null, false);
            case Preflight.Running _ -> new Admission(kept, false, checking, null, true);
            case Preflight.Waiting(StatusReason why) -> new Admission(kept, false, why, null, false);
            // A bad copy in a new catalog says nothing against an edition that the pods got from the old one.
            case Preflight.Failed(String finding)
            when served ->
                new Admission(
                        kept,
                        false,
                        new StatusReason(
                                Reason.FILES_MISSING, "Edition " + wanted + " is not whole in the bucket: " + finding),
                        null,
                        false);
            case Preflight.Failed(String finding) ->
                new Admission(
                        kept,
                        false,
                        checking,
                        new EditionFailure(wanted, EditionFailure.Cause.PREFLIGHT, finding),
                        true);
        };
    }

    private static Decision toStore(
            DecisionInput input,
            @Nullable PollResult poll,
            EditionsInUse inUse,
            Selection selection,
            Admission admission) {
        Decision before = input.stored();
        Decision.Catalog inSpec = input.settings().shared().catalog().stored();
        InventoryVersion read = poll == null ? null : poll.version();
        Decision.Catalog catalog =
                admission.adoptsCatalog() || (before.catalog() == null && read != null) ? inSpec : before.catalog();
        EditionRef target = admission.target();
        Decision.Hold hold = selection instanceof Selection.Hold held ? held.kind() : null;
        Function<Decision.@Nullable Inventory, Decision> at = version -> new Decision(
                admission.pending() ? before.inputs() : input.inputs(),
                version,
                catalog,
                target == null ? null : target.schemaVersion(),
                admission.pending() && target != null ? before.hold() : hold,
                input.intents().stream()
                        .filter(intent -> intent.kind() == EditionSpec.Intent.BLOCK)
                        .map(intent -> intent.edition().value())
                        .distinct()
                        .sorted()
                        .toList(),
                inUse.forbidden().stream().map(StoredDecision::hashOf).sorted().toList(),
                inUse.retired());
        // A version that changes nothing for this product is not stored, or each release would write every Product.
        boolean unchanged = before.inventory() != null
                && at.apply(before.inventory()).equals(before)
                && Objects.equals(target, StoredDecision.target(input.status()));
        // Nor is a first one, until it has been decided on: the workloads keep what they have till then.
        boolean undecided =
                before.inventory() == null && (admission.pending() || (poll != null && poll.problem() != null));
        return at.apply(
                read == null || unchanged || undecided || !inSpec.equals(catalog)
                        ? before.inventory()
                        : new Decision.Inventory(read.catalogId(), read.restoreEpoch(), read.seq()));
    }
}
