package dev.pressrun.operator.selection;

import dev.pressrun.catalog.id.EditionId;
import dev.pressrun.catalog.id.ProductId;
import dev.pressrun.catalog.inventory.State;
import dev.pressrun.crds.EditionSpec;
import dev.pressrun.crds.Failure;
import dev.pressrun.crds.Reason;
import dev.pressrun.operator.status.StatusReason;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the choice of a target depends on.
 *
 * @param schemaVersion from the spec, else the one that the Product or its workloads already have, else null
 * @param forbidden of the editions in use, those that the Inventory forbids
 * @param serving the edition of the last rollout that completed
 * @param target the stored target
 * @param nearId a released product whose id is close to this one's
 */
public record SelectionInput(
        ProductId product,
        ProductInventory inventory,
        @Nullable String schemaVersion,
        boolean followsInventory,
        boolean paused,
        List<EditionIntent> intents,
        List<Failure> failures,
        Set<EditionId> forbidden,
        @Nullable EditionRef serving,
        @Nullable EditionRef target,
        boolean hasServed,
        @Nullable String nearId) {

    /** The given schema, or else the only one among the released editions. */
    public Optional<String> schema() {
        return Optional.ofNullable(schemaVersion)
                .or(() -> Optional.of(releasedSchemas())
                        .filter(all -> all.size() == 1)
                        .map(List::getFirst));
    }

    List<String> releasedSchemas() {
        return inventory.released().stream()
                .map(EditionRef::schemaVersion)
                .distinct()
                .sorted()
                .toList();
    }

    private Stream<EditionRef> atSchema(List<EditionRef> editions) {
        return schema().stream()
                .flatMap(schema -> editions.stream().filter(edition -> schema.equals(edition.schemaVersion())));
    }

    public Optional<EditionRef> live() {
        return atSchema(inventory.in(State.LIVE)).findFirst();
    }

    /** Live or superseded at the Product's schema, and neither blocked nor failed. Highest id first. */
    List<EditionRef> candidates() {
        return atSchema(inventory.released()).filter(this::allows).toList();
    }

    /** Whether the edition is neither forbidden nor failed. */
    public boolean allows(EditionRef edition) {
        return objection(edition).isEmpty();
    }

    /** Why an edition must leave the pods, if it must. */
    public Optional<StatusReason> objection(EditionRef edition) {
        EditionId id = edition.id();
        if (inventory.isWithdrawn(id)) {
            return Optional.of(Objections.withdrawn(id));
        }
        if (forbidden.contains(id) && inventory.isRetired(id)) {
            return Optional.of(new StatusReason(
                    Reason.RETIRED, "Edition " + edition + " is retired, and was not superseded just before that"));
        }
        if (forbidden.contains(id) || inventory.isEmbargoed(id)) {
            return Optional.of(new StatusReason(
                    Reason.NO_LIVE_EDITION, "The edition that was served is no longer released in the Inventory"));
        }
        return EditionIntent.blocker(intents, id)
                .map(block -> Objections.blocked(id, block))
                .or(() -> Objections.failed(edition, failures));
    }

    /**
     * The edition that a hold would keep: the stored target, or if that must leave, the one that it was replacing. With
     * no target the product is leaving the pods, and no hold brings it back.
     */
    public Optional<EditionRef> holdable() {
        return target == null
                ? Optional.empty()
                : Stream.of(target, serving)
                        .filter(Objects::nonNull)
                        .filter(this::allows)
                        .findFirst();
    }

    /** The Serve Editions, highest id first. */
    List<EditionIntent> pins() {
        return intents.stream()
                .filter(intent -> intent.kind() == EditionSpec.Intent.SERVE)
                .sorted(Comparator.comparing(EditionIntent::edition).reversed().thenComparing(EditionIntent::name))
                .toList();
    }
}
