package dev.pressrun.operator.prune;

import dev.pressrun.catalog.id.ProductId;
import dev.pressrun.crds.Product;
import dev.pressrun.crds.Reason;
import dev.pressrun.operator.cluster.Cluster;
import dev.pressrun.operator.cluster.WorkQueue;
import dev.pressrun.operator.settings.CatalogSource;
import dev.pressrun.operator.settings.OperatorConfig;
import dev.pressrun.operator.source.Catalogs;
import dev.pressrun.operator.source.Reading;
import dev.pressrun.operator.target.History;
import dev.pressrun.operator.target.Note;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Starts the runs that are due. One pass looks at every Product and every run, and passes never overlap, which is what
 * keeps runs apart. There is no CronJob, because it would go on without the operator, and so without a keep list.
 */
@Singleton
public final class Pruner {
    private static final String PASS = "prune";
    /** Products that are annotated together share a Job, and a burst of changes costs few passes. */
    private static final Duration GATHER = Duration.ofSeconds(1);

    private static final Duration WHILE_BUSY = Duration.ofSeconds(5);
    /** A timer does not count the time for which a machine was suspended, or a step of its clock. */
    private static final Duration LONGEST_SLEEP = Duration.ofMinutes(1);

    private static final Note UNREAD =
            new Note(Reason.PRUNE_WAITING, "The operator has not been able to read this product's Inventory");

    private final WorkQueue<String> passes = new WorkQueue<>(1);
    private final AtomicBoolean woken = new AtomicBoolean();
    private final Cluster cluster;
    private final Catalogs catalogs;
    private final PruneBoard board;
    private final Runs runs;
    private final Launcher launcher;
    private final OperatorConfig config;
    private final Clock clock;

    private record Due(Product product, Instant since) {}

    Pruner(
            Cluster cluster,
            Catalogs catalogs,
            PruneBoard board,
            Runs runs,
            Launcher launcher,
            OperatorConfig config,
            Clock clock) {
        this.cluster = cluster;
        this.catalogs = catalogs;
        this.board = board;
        this.runs = runs;
        this.launcher = launcher;
        this.config = config;
        this.clock = clock;
    }

    /** For the leader alone. */
    public void start() {
        cluster.products().listen((before, after) -> {
            if (isPruned(before) || isPruned(after)) {
                wake();
            }
        });
        cluster.pruneJobs().listen((_, _) -> wake());
        cluster.prunePods().listen((_, _) -> wake());
        passes.start(_ -> Optional.of(pass()));
    }

    private void wake() {
        if (!woken.getAndSet(true)) {
            CompletableFuture.delayedExecutor(GATHER.toMillis(), TimeUnit.MILLISECONDS)
                    .execute(() -> {
                        woken.set(false);
                        passes.add(PASS);
                    });
        }
    }

    /** Returns when to look again. */
    private Duration pass() {
        if (!cluster.isWatching()) {
            return WHILE_BUSY;
        }
        Instant now = clock.instant();
        // Before the Products: a run leaves this list only after its result is on the board.
        List<Run> busy = runs.follow(now, this::wake);
        List<Product> pruned =
                cluster.products().all().stream().filter(Pruner::isPruned).toList();
        board.retain(pruned.stream().map(each -> each.getMetadata().getUid()).collect(Collectors.toSet()));

        var due = new ArrayList<Due>();
        Instant again = now.plus(LONGEST_SLEEP);
        for (Product product : pruned) {
            Pruning pruning = board.of(product, now);
            if (pruning.dueSince() == null) {
                // The time is past if runs wait for a change of the spec, and that change starts a pass itself.
                again = pruning.next()
                        .filter(now::isBefore)
                        .filter(again::isAfter)
                        .orElse(again);
            } else if (!product.isMarkedForDeletion()) {
                due.add(new Due(product, pruning.dueSince()));
            }
        }
        due.sort(Comparator.comparing(Due::since)
                .thenComparing(each -> each.product().getMetadata().getName()));
        launch(due.stream().map(Due::product).toList(), busy, now);

        Duration sleep = Duration.between(now, again).plusMillis(1);
        return (due.isEmpty() && busy.isEmpty()) || sleep.compareTo(WHILE_BUSY) < 0 ? sleep : WHILE_BUSY;
    }

    private void launch(List<Product> due, List<Run> busy, Instant now) {
        var histories = new HashMap<String, History>();
        var ready = new ArrayList<Product>();
        for (Product product : due) {
            if (!board.isHeld(product, now)) {
                history(product, now).ifPresent(history -> {
                    histories.put(product.getMetadata().getUid(), history);
                    ready.add(product);
                });
            }
        }
        for (Batch batch : Batch.plan(ready, busy, config.pruneMaxJobs())) {
            launcher.start(
                    batch,
                    batch.products().stream()
                            .collect(Collectors.toMap(
                                    product -> new ProductId(product.productId()),
                                    product -> histories.getOrDefault(
                                            product.getMetadata().getUid(), History.UNKNOWN),
                                    (first, _) -> first)),
                    this::wake);
        }
    }

    /** Without the Inventory there is no telling which ids are under embargo. */
    private Optional<History> history(Product product, Instant now) {
        Optional<Reading> reading = catalogs.snapshot(CatalogSource.of(product)).of(new ProductId(product.productId()));
        if (reading.isPresent() && reading.get().history() == null) {
            board.hold(product, UNREAD, now);
        }
        return reading.map(Reading::history);
    }

    private static boolean isPruned(@Nullable Product product) {
        return product != null && product.getSpec().prune() != null;
    }
}
