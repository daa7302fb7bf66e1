package dev.pressrun.operator.status;

import dev.pressrun.crds.Condition;
import dev.pressrun.crds.Failure;
import dev.pressrun.crds.ProductStatus;
import dev.pressrun.crds.Reason;
import dev.pressrun.operator.decision.Decision;
import dev.pressrun.operator.prune.Pruning;
import dev.pressrun.operator.rollout.Progress;
import dev.pressrun.operator.target.Note;
import dev.pressrun.operator.target.Release;
import dev.pressrun.operator.target.Situation;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Works out a Product's status. */
final class ProductStatuses {
    private ProductStatuses() {}

    static ProductStatus of(Standing standing, Pruning pruning, Instant now) {
        Decision decision = standing.decision();
        Situation situation = decision.situation();
        ProductStatus before = decision.product().getStatus();
        long generation = decision.product().getMetadata().getGeneration();

        Optional<Release> target = Optional.ofNullable(decision.admitted());
        Optional<Release> serving = standing.complete()
                ? target
                : Optional.ofNullable(situation.serving())
                        .filter(release -> !situation.history().isEmbargoed(release.id()));
        Health health = standing.health();

        var conditions = new Conditions(before.conditions(), generation, now, health);
        if (decision.reading() == null) {
            conditions.keep(Condition.INVENTORY_CURRENT);
        } else {
            conditions.set(
                    Condition.INVENTORY_CURRENT,
                    decision.catalogProblem().isEmpty(),
                    decision.catalogProblem()
                            .orElse(new Note(Reason.POLLED, "The last poll of the Inventory succeeded")));
        }
        if (decision.knowsInventory()) {
            Note why = Objects.requireNonNullElse(
                    decision.admission().waiting(), decision.target().why());
            boolean live = situation
                            .live()
                            .filter(release -> release.is(decision.admitted()))
                            .isPresent()
                    && why.reason() != Reason.EDITION_FAILED;
            conditions.set(
                    Condition.UP_TO_DATE, live, live ? new Note(Reason.LIVE, "The target is the live edition") : why);
        } else {
            conditions.keep(Condition.UP_TO_DATE);
        }
        if (pruning.note() != null) {
            conditions.set(Condition.PRUNED, pruning.holds(), pruning.note());
        }

        return new ProductStatus(
                generation,
                conditions.list(),
                decision.id().value(),
                // The Product settles on a schema only once an edition of it is admitted.
                target.map(Release::schemaVersion)
                        .filter(_ -> situation.schemaVersion() == null)
                        .orElse(situation.schemaVersion()),
                serving.map(release -> release.id().value()).orElse(null),
                serving.map(release -> release.manifest().hex()).orElse(null),
                target.map(release -> release.id().value()).orElse(null),
                target.map(release -> release.manifest().hex()).orElse(null),
                decision.knowsInventory()
                        ? situation.live().map(release -> release.id().value()).orElse(null)
                        : before.liveEdition(),
                situation.hasServed() || serving.isPresent(),
                new ProductStatus.Summary(
                        serving.map(Release::toString).orElse(null),
                        target.map(Release::toString).orElse(null),
                        standing.updated() + "/" + standing.pods(),
                        summary(standing, health)),
                standing.progress().stream().map(Progress::status).toList(),
                situation.failures(),
                pruning.status(),
                null);
    }

    /** The same status with one more verdict, to be stored before anything acts on it. */
    static ProductStatus withFailure(Decision decision, Failure failure) {
        ProductStatus status = decision.product().getStatus();
        ProductStatus own = decision.id().value().equals(status.productId()) ? status : ProductStatus.UNOBSERVED;
        return new ProductStatus(
                status.observedGeneration(),
                status.conditions(),
                decision.id().value(),
                own.schemaVersion(),
                own.servingEdition(),
                own.servingManifestSha256(),
                own.targetEdition(),
                own.targetManifestSha256(),
                own.liveEdition(),
                own.hasServed(),
                own.summary(),
                own.workloads(),
                Stream.concat(decision.situation().failures().stream(), Stream.of(failure))
                        .toList(),
                own.prune(),
                null);
    }

    /** Whether the two differ in more than the figures and wording of a rollout's progress. */
    static boolean differInSubstance(ProductStatus one, ProductStatus other) {
        Function<ProductStatus, List<?>> substance = status -> Arrays.asList(
                status.observedGeneration(),
                status.conditions().stream()
                        .map(c -> c.type() + c.status() + c.reason())
                        .toList(),
                status.servingManifestSha256(),
                status.targetManifestSha256(),
                status.failures(),
                status.prune());
        return !substance.apply(one).equals(substance.apply(other));
    }

    private static String summary(Standing standing, Health health) {
        Decision decision = standing.decision();
        if (!health.ready()) {
            return health.note().reason() == Reason.ROLLING_OUT && decision.admitted() != null
                    ? "Rolling out: " + standing.percent() + "% pulled"
                    : words(health.note().reason());
        }
        String state = words(health.note().reason());
        return decision.catalogProblem()
                .map(problem -> state + "; " + words(problem.reason()).toLowerCase(Locale.ROOT))
                .orElseGet(() -> switch (decision.target().why().reason()) {
                    case PINNED -> state + "; pinned";
                    case PAUSED -> state + "; paused";
                    case EDITION_FAILED -> state + "; an edition failed";
                    case EDITION_BLOCKED -> state + "; the live edition is blocked";
                    default -> decision.settings().paused() ? state + "; paused" : state;
                });
    }

    private static String words(Reason reason) {
        return reason.name().charAt(0)
                + reason.name().substring(1).toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
