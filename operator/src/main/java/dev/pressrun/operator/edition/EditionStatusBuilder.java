package dev.pressrun.operator.edition;

import dev.pressrun.catalog.id.EditionId;
import dev.pressrun.catalog.inventory.State;
import dev.pressrun.crds.Condition;
import dev.pressrun.crds.EditionSpec;
import dev.pressrun.crds.EditionStatus.Phase;
import dev.pressrun.crds.ProductStatus;
import dev.pressrun.crds.Reason;
import dev.pressrun.operator.decision.StoredDecision;
import dev.pressrun.operator.product.ProductProgress;
import dev.pressrun.operator.selection.EditionIntent;
import dev.pressrun.operator.selection.EditionRef;
import dev.pressrun.operator.selection.Objections;
import dev.pressrun.operator.selection.ProductInventory;
import dev.pressrun.operator.status.Readiness;
import dev.pressrun.operator.status.StatusReason;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out an Edition's phase, and whether its intent is met.
 *
 * @param intents those of all the Product's Editions
 * @param product the Product's stored status
 */
record EditionStatusBuilder(
        EditionIntent intent,
        List<EditionIntent> intents,
        ProductInventory inventory,
        StoredDecision decision,
        ProductStatus product,
        ProductProgress progress) {
    /** The same words for an embargoed edition and an unknown one, so that guessing at ids reveals nothing. */
    private static final StatusReason NOT_RELEASED = new StatusReason(
            Reason.NOT_RELEASED, "The Inventory has no released edition with this id; waiting for one");

    Optional<ProductInventory.Recorded> recorded() {
        return inventory.find(intent.edition());
    }

    Phase phase() {
        EditionId id = intent.edition();
        ProductInventory.Recorded recorded = recorded().orElse(null);
        if (recorded == null && inventory.isRetired(id)) {
            return Phase.RETIRED;
        }
        if (inventory.isWithdrawn(id)) {
            return Phase.WITHDRAWN;
        }
        if (blocker().isPresent() && (recorded != null || progress.onPods().contains(id))) {
            return Phase.BLOCKED;
        }
        if (failure().isPresent()) {
            return Phase.FAILED;
        }
        if (isThis(decision.target())) {
            return isThis(decision.serving()) && !progress.behind() ? Phase.SERVING : Phase.ROLLING_OUT;
        }
        if (recorded == null) {
            return Phase.PENDING;
        }
        if (isThis(decision.serving())) {
            return Phase.SERVING;
        }
        return recorded.state() == State.LIVE ? Phase.AVAILABLE : Phase.SUPERSEDED;
    }

    Readiness readiness() {
        return switch (intent.kind()) {
            case BLOCK -> blocked();
            case TRACK -> tracked();
            case SERVE -> pinned();
        };
    }

    private Readiness blocked() {
        if (phase() == Phase.PENDING) {
            return Readiness.not(NOT_RELEASED);
        }
        return progress.onPods().contains(intent.edition())
                ? Readiness.not(Reason.ROLLING_OUT, "Pods are leaving the edition")
                : Readiness.ready(Reason.EDITION_BLOCKED, "The edition is on no pod, and will not be served");
    }

    private Readiness tracked() {
        return switch (phase()) {
            case PENDING -> Readiness.not(NOT_RELEASED);
            case ROLLING_OUT -> rollingOut();
            case FAILED -> Readiness.not(failure().orElseThrow());
            case SERVING -> Readiness.ready(Reason.SERVING, "Product " + decision.name() + " serves the edition");
            case AVAILABLE -> Readiness.ready(Reason.AVAILABLE, "The edition is live, and is not being served");
            case SUPERSEDED ->
                Readiness.ready(Reason.SUPERSEDED, "The edition has been replaced, and can be served again");
            case BLOCKED -> Readiness.ready(Reason.EDITION_BLOCKED, "Another Edition blocks it");
            case WITHDRAWN -> Readiness.ready(Reason.EDITION_WITHDRAWN, "The edition is withdrawn in the Inventory");
            case RETIRED -> Readiness.ready(Reason.RETIRED, "The edition is retired in the Inventory");
        };
    }

    private Readiness pinned() {
        Phase phase = phase();
        EditionRef target = decision.target();
        // A repository gathers an Edition for each release; the old ones must not spoil its health as they are retired.
        Optional<EditionIntent> higher = intents.stream()
                .filter(other -> other.kind() == EditionSpec.Intent.SERVE
                        && other.edition().compareTo(intent.edition()) > 0)
                .filter(other -> target != null && other.matches(target))
                .findFirst();
        if (higher.isPresent() && phase != Phase.PENDING) {
            return Readiness.ready(
                    Reason.OUTRANKED,
                    "Edition " + higher.get().name() + " names a higher id; delete it to serve this one");
        }
        return switch (phase) {
            case PENDING, FAILED -> tracked();
            case WITHDRAWN -> Readiness.not(Objections.withdrawn(intent.edition()));
            case BLOCKED ->
                Readiness.not(Objections.blocked(intent.edition(), blocker().orElseThrow()));
            case RETIRED ->
                Readiness.not(Reason.RETIRED, "The edition is retired in the Inventory; delete this Edition");
            case ROLLING_OUT, SERVING, AVAILABLE, SUPERSEDED ->
                mismatch().map(Readiness::not).orElseGet(() -> isThis(target) ? tracked() : notYetTheTarget());
        };
    }

    /** The Product's conditions say why: it is paused, its files are missing, or its Inventory cannot be read. */
    private Readiness notYetTheTarget() {
        return Readiness.not(Stream.of(Condition.INVENTORY_CURRENT, Condition.UP_TO_DATE, Condition.READY)
                .flatMap(type -> unmet(type).stream())
                .findFirst()
                .orElseGet(() -> new StatusReason(
                        Reason.PAUSED,
                        "Product " + decision.name() + " keeps its edition, because spec.rollout.paused is set")));
    }

    /** The Product's counts are left out, or every Edition would be written at every step. */
    private Readiness rollingOut() {
        return Readiness.not(unmet(Condition.READY)
                .filter(why -> why.reason() != Reason.ROLLING_OUT)
                .orElseGet(() -> new StatusReason(
                        Reason.ROLLING_OUT, "The pods of Product " + decision.name() + " are moving to the edition")));
    }

    private Optional<StatusReason> unmet(String type) {
        return product.condition(type)
                .filter(condition -> !condition.holds())
                .flatMap(condition -> Stream.of(Reason.values())
                        .filter(reason -> reason != Reason.NEWER_SCHEMA
                                && reason.toString().equals(condition.reason()))
                        .findFirst()
                        .map(reason -> new StatusReason(reason, condition.message())));
    }

    private Optional<EditionIntent> blocker() {
        return EditionIntent.blocker(intents, intent.edition());
    }

    private Optional<StatusReason> failure() {
        return recorded()
                .map(ProductInventory.Recorded::edition)
                .flatMap(edition -> Objections.failed(edition, decision.failures()));
    }

    private Optional<StatusReason> mismatch() {
        return recorded().map(ProductInventory.Recorded::edition).flatMap(edition -> {
            if (!intent.matches(edition)) {
                return Optional.of(new StatusReason(
                        Reason.MANIFEST_MISMATCH,
                        "The Inventory has the manifest hash " + edition.manifest()
                                + ", not spec.manifestSha256, so this Edition is ignored"));
            }
            return Optional.ofNullable(product.schemaVersion())
                    .filter(schema -> !schema.equals(edition.schemaVersion()))
                    .map(schema -> new StatusReason(
                            Reason.SCHEMA_MISMATCH,
                            "The edition has store schema " + edition.schemaVersion() + ", but the Product is on "
                                    + schema));
        });
    }

    private boolean isThis(@Nullable EditionRef edition) {
        return edition != null && edition.id().equals(intent.edition());
    }
}
