package dev.pressrun.operator.status;

import dev.pressrun.crds.Product;
import dev.pressrun.crds.ProductStatus;
import dev.pressrun.operator.cluster.Cluster;
import dev.pressrun.operator.cluster.Rush;
import dev.pressrun.operator.cluster.Wakeups;
import dev.pressrun.operator.cluster.WorkloadKey;
import dev.pressrun.operator.cluster.Writes;
import dev.pressrun.operator.decision.Admission;
import dev.pressrun.operator.decision.Decision;
import dev.pressrun.operator.decision.Decisions;
import dev.pressrun.operator.decision.Verdicts;
import dev.pressrun.operator.prune.PruneBoard;
import dev.pressrun.operator.rollout.Board;
import dev.pressrun.operator.source.Preflights;
import dev.pressrun.operator.target.Blame;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The only writer of a Product's status, which is also its memory: what was served, and what has failed. */
@ControllerConfiguration(
        name = "product",
        informer = @Informer(genericFilter = IdentityOnly.class, informerListLimit = IdentityOnly.PAGE))
public final class ProductReconciler implements Reconciler<Product> {
    /** An answer from the bucket usually comes within this time, and then the status need not pass through "checking". */
    private static final Duration BRIEF = Duration.ofSeconds(3);
    /** Mere progress is written at most this often, and less often the more Products share a workload. */
    private static final Duration PROGRESS_EVERY = Duration.ofSeconds(1);

    private final Cluster cluster;
    private final Wakeups wakeups;
    private final Rush rush;
    private final Decisions decisions;
    private final Verdicts verdicts;
    private final Board board;
    private final PruneBoard prunes;
    private final TrackEditions trackEditions;
    private final ProductEvents events;
    private final Writes writes;
    private final Clock clock;
    private final Map<String, Instant> quietUntil = new ConcurrentHashMap<>();

    ProductReconciler(
            Cluster cluster,
            Wakeups wakeups,
            Rush rush,
            Decisions decisions,
            Verdicts verdicts,
            Board board,
            PruneBoard prunes,
            TrackEditions trackEditions,
            ProductEvents events,
            Writes writes,
            Clock clock) {
        this.cluster = cluster;
        this.wakeups = wakeups;
        this.rush = rush;
        this.decisions = decisions;
        this.verdicts = verdicts;
        this.board = board;
        this.prunes = prunes;
        this.trackEditions = trackEditions;
        this.events = events;
        this.writes = writes;
        this.clock = clock;
        cluster.products().listen((before, after) -> {
            if (before != null && after == null) {
                quietUntil.remove(before.getMetadata().getUid());
            }
        });
    }

    @Override
    public List<EventSource<?, Product>> prepareEventSources(EventSourceContext<Product> context) {
        return List.of(wakeups.products());
    }

    @Override
    public UpdateControl<Product> reconcile(Product seen, Context<Product> context) {
        return Reconciles.run(() -> cluster.products()
                .atLeast(seen)
                .filter(product -> !product.isMarkedForDeletion())
                .flatMap(this::reconcile));
    }

    /** Returns when to look again, if no event comes first. */
    private Optional<Duration> reconcile(Product product) {
        Decision decision = decisions.of(product);
        Admission admission = decision.admission();
        Optional<Blame> blame = Optional.ofNullable(admission.refused()).or(() -> board.blame(decision));
        if (blame.isPresent()) {
            write(decision, ProductStatuses.withFailure(decision, verdicts.pass(product, blame.get())));
            return Optional.empty();
        }
        if (rush.defers(product.getMetadata().getUid(), () -> wakeups.statusOf(product))) {
            return Optional.empty();
        }
        if (decision.reading() == null
                && product.getStatus().observedGeneration()
                        == product.getMetadata().getGeneration()) {
            // A new operator knows less than the status does, until its first poll has ended one way or the other.
            return Optional.empty();
        }
        Instant now = clock.instant();
        if (admission.pendingSince() != null
                && admission.pendingSince().plus(BRIEF).isAfter(now)) {
            return Optional.of(BRIEF);
        }
        Optional<Duration> again = Optional.ofNullable(admission.waiting()).map(_ -> Preflights.RECHECK);
        Standing standing = board.progress(decision)
                .map(progress -> new Standing(decision, progress))
                .orElse(null);
        if (standing == null) {
            return again;
        }

        ProductStatus status = ProductStatuses.of(standing, prunes.of(product, now), now);
        if (!status.equals(product.getStatus())) {
            Instant quiet = quietUntil.getOrDefault(product.getMetadata().getUid(), now);
            if (quiet.isAfter(now) && !ProductStatuses.differInSubstance(status, product.getStatus())) {
                again = Optional.of(Duration.between(now, quiet).plusMillis(1));
            } else {
                write(decision, status);
            }
        }
        if (decision.knowsInventory()) {
            trackEditions.keep(standing);
        }
        return again;
    }

    private void write(Decision decision, ProductStatus status) {
        Product product = decision.product();
        cluster.products().remember(writes.replaceStatus(product, status));
        int crowd = WorkloadKey.targetsOf(product).stream()
                .mapToInt(cluster::countProductsOn)
                .max()
                .orElse(0);
        quietUntil.put(
                product.getMetadata().getUid(), clock.instant().plus(PROGRESS_EVERY.multipliedBy(1 + crowd / 4)));
        events.tell(decision, status);
    }
}
