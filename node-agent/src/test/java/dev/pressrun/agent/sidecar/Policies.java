package dev.pressrun.agent.sidecar;

import dev.pressrun.catalog.assignment.ServingPolicy;
import dev.pressrun.catalog.id.EditionId;
import dev.pressrun.catalog.id.ProductId;
import dev.pressrun.producer.SealedEdition;
import java.util.List;
import java.util.Map;

/** Policies, as the operator would write them. */
final class Policies {
    private static final long LONG_SECONDS = 3600;

    private Policies() {}

    static ServingPolicy deadline(long seconds) {
        return new ServingPolicy(Map.of(), Map.of(), Map.of(), seconds);
    }

    static ServingPolicy blocking(SealedEdition edition) {
        return blocking(edition, LONG_SECONDS);
    }

    static ServingPolicy blocking(SealedEdition edition, long deadlineSeconds) {
        return new ServingPolicy(Map.of(product(edition), List.of(id(edition))), Map.of(), Map.of(), deadlineSeconds);
    }

    static ServingPolicy holding(SealedEdition edition, String retiredAt) {
        var held = new ServingPolicy.Held(id(edition), retiredAt);
        return new ServingPolicy(Map.of(), Map.of(product(edition), held), Map.of(), LONG_SECONDS);
    }

    static ServingPolicy serving(SealedEdition edition) {
        return new ServingPolicy(Map.of(), Map.of(), Map.of(product(edition), id(edition)), LONG_SECONDS);
    }

    static ProductId product(SealedEdition edition) {
        return new ProductId(edition.product());
    }

    static EditionId id(SealedEdition edition) {
        return new EditionId(edition.id());
    }
}
