package dev.pressrun.operator.decision;

import dev.pressrun.catalog.assignment.Assignment;
import dev.pressrun.catalog.id.ProductId;
import dev.pressrun.crds.Product;
import dev.pressrun.operator.settings.ProductSettings;
import dev.pressrun.operator.source.Reading;
import dev.pressrun.operator.target.Note;
import dev.pressrun.operator.target.Release;
import dev.pressrun.operator.target.Situation;
import dev.pressrun.operator.target.Target;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a Product's pods should be.
 *
 * @param reading null until the catalog has first been tried
 */
public record Decision(
        Product product,
        ProductSettings settings,
        @Nullable Reading reading,
        Situation situation,
        Target target,
        Admission admission) {

    public @Nullable Release admitted() {
        return admission.admitted();
    }

    public String name() {
        return product.getMetadata().getName();
    }

    public ProductId id() {
        return settings.productId();
    }

    /** If not, {@link #situation} has an empty history, and the target is only what the status remembers. */
    public boolean knowsInventory() {
        return reading != null && reading.history() != null;
    }

    public Optional<Note> catalogProblem() {
        return Optional.ofNullable(reading).map(Reading::problem);
    }

    public Optional<Assignment.Entry> entry() {
        return Optional.ofNullable(admitted())
                .map(release -> new Assignment.Entry(
                        release.id(), release.manifest(), release.schemaVersion(), settings.layout(), settings.lazy()));
    }

    public boolean allows(Assignment.Entry entry) {
        return situation.allows(Release.of(entry));
    }
}
