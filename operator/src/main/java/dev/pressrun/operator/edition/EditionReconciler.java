package dev.pressrun.operator.edition;

import dev.pressrun.crds.Condition;
import dev.pressrun.crds.Edition;
import dev.pressrun.crds.EditionStatus;
import dev.pressrun.crds.Product;
import dev.pressrun.crds.Reason;
import dev.pressrun.operator.decision.StoredDecision;
import dev.pressrun.operator.inventory.CatalogPollers;
import dev.pressrun.operator.inventory.EditionDiffSummaries;
import dev.pressrun.operator.inventory.PollResult;
import dev.pressrun.operator.kube.ClusterCache;
import dev.pressrun.operator.kube.Events;
import dev.pressrun.operator.kube.ReconcileTriggers;
import dev.pressrun.operator.kube.Reconciles;
import dev.pressrun.operator.kube.ResourceCache;
import dev.pressrun.operator.kube.Writes;
import dev.pressrun.operator.product.DecisionSources;
import dev.pressrun.operator.product.ProductProgressReader;
import dev.pressrun.operator.selection.EditionIntent;
import dev.pressrun.operator.selection.ProductInventory;
import dev.pressrun.operator.status.Conditions;
import dev.pressrun.operator.status.Readiness;
import dev.pressrun.operator.status.StatusReason;
import dev.pressrun.operator.status.StatusWriteThrottle;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes an Edition's status from its Product's. It only reports: the Product's controller acts on the intent. */
@ControllerConfiguration(
        name = "edition",
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 0),
        informer = @Informer(informerListLimit = ResourceCache.PAGE))
@GradualRetry(maxAttempts = -1, initialInterval = Reconciles.FIRST_RETRY, maxInterval = Reconciles.LONGEST_RETRY)
public final class EditionReconciler implements Reconciler<Edition> {
    private final ClusterCache cluster;
    private final ReconcileTriggers triggers;
    private final CatalogPollers pollers;
    private final DecisionSources sources;
    private final ProductProgressReader progressReader;
    private final EditionDiffSummaries diffs;
    private final StatusWriteThrottle throttle;
    private final Writes writes;
    private final Events events;
    private final Clock clock;

    EditionReconciler(
            ClusterCache cluster,
            ReconcileTriggers triggers,
            CatalogPollers pollers,
            DecisionSources sources,
            ProductProgressReader progressReader,
            EditionDiffSummaries diffs,
            StatusWriteThrottle throttle,
            Writes writes,
            Events events,
            Clock clock) {
        this.cluster = cluster;
        this.triggers = triggers;
        this.pollers = pollers;
        this.sources = sources;
        this.progressReader = progressReader;
        this.diffs = diffs;
        this.throttle = throttle;
        this.writes = writes;
        this.events = events;
        this.clock = clock;
    }

    @Override
    public List<EventSource<?, Edition>> prepareEventSources(EventSourceContext<Edition> context) {
        return List.of(cluster.editions().bindToPrimary(context), triggers.forEditions());
    }

    @Override
    public UpdateControl<Edition> reconcile(Edition seen, Context<Edition> context) {
        try {
            return Reconciles.done(cluster.editions().latest(seen).flatMap(this::reconcile));
        } finally {
            throttle.triggerNext();
        }
    }

    @Override
    public ErrorStatusUpdateControl<Edition> updateErrorStatus(Edition edition, Context<Edition> context, Exception e) {
        return Reconciles.failed(edition, e);
    }

    private Optional<Duration> reconcile(Edition edition) {
        return status(edition)
                .filter(status -> !status.equals(edition.getStatus()))
                .filter(status -> !throttle.run(
                        edition.getMetadata().getUid(), triggers.later(edition), () -> write(edition, status)))
                .map(_ -> StatusWriteThrottle.RETRY);
    }

    /** Empty while there is nothing new to say. The Product's controller triggers its Editions when there is. */
    private Optional<EditionStatus> status(Edition edition) {
        Product product = cluster.productOf(edition).orElse(null);
        if (product == null) {
            // One that a Product owned is about to be deleted with it.
            return Optional.of(pending(
                            edition,
                            new StatusReason(
                                    Reason.WAITING_FOR_PRODUCT,
                                    "Product " + edition.getSpec().product() + " does not exist yet")))
                    .filter(_ -> edition.getMetadata().getOwnerReferences().isEmpty());
        }
        PollResult poll = pollers.result(product).orElse(null);
        ProductInventory inventory = poll == null ? null : poll.inventory();
        if (inventory == null) {
            return Optional.ofNullable(poll)
                    .map(PollResult::problem)
                    .filter(_ -> edition.getStatus().observedGeneration()
                            != edition.getMetadata().getGeneration())
                    .map(problem -> pending(edition, problem));
        }
        EditionIntent intent = EditionIntent.of(edition);
        List<EditionIntent> intents = sources.intents(product);
        if (!intents.contains(intent)
                || sources.isPending(product)
                || product.getStatus().observedGeneration()
                        != product.getMetadata().getGeneration()) {
            return Optional.empty();
        }
        StoredDecision decision = StoredDecision.of(product);
        return progressReader
                .toward(product, decision.target())
                .map(progress -> observed(
                        edition,
                        new EditionStatusBuilder(intent, intents, inventory, decision, product.getStatus(), progress)));
    }

    private EditionStatus observed(Edition edition, EditionStatusBuilder builder) {
        EditionStatus before = edition.getStatus();
        String hash = builder.recorded()
                .map(recorded -> recorded.edition().manifest().hex())
                .orElse(null);
        Optional<String> changes = Optional.ofNullable(before.changes())
                .filter(_ -> hash != null && hash.equals(before.manifestSha256()))
                .or(() -> builder.recorded()
                        .flatMap(recorded ->
                                diffs.of(edition, builder.decision().settings(), builder.inventory(), recorded)));
        return statusOf(edition, builder.phase(), builder.readiness(), hash, changes.orElse(null));
    }

    private EditionStatus pending(Edition edition, StatusReason why) {
        return statusOf(edition, EditionStatus.Phase.PENDING, Readiness.not(why), null, null);
    }

    private EditionStatus statusOf(
            Edition edition,
            EditionStatus.Phase phase,
            Readiness readiness,
            @Nullable String hash,
            @Nullable String changes) {
        long generation = edition.getMetadata().getGeneration();
        EditionIntent intent = EditionIntent.of(edition);
        return new EditionStatus(
                generation,
                new Conditions(edition.getStatus().conditions(), generation, clock.instant(), readiness).list(),
                phase,
                intent.kind(),
                intent.edition().shortId(),
                hash,
                changes);
    }

    private void write(Edition edition, EditionStatus status) {
        cluster.editions().written(edition, writes.replaceStatus(edition, status));
        status.condition(Condition.STALLED)
                .filter(_ -> edition.getStatus().condition(Condition.STALLED).isEmpty())
                .ifPresent(stalled -> events.warning(edition, stalled.reason(), stalled.message()));
    }
}
