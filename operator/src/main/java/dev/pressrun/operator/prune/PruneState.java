package dev.pressrun.operator.prune;

import static java.util.Objects.requireNonNullElse;

import dev.pressrun.catalog.id.Durations;
import dev.pressrun.catalog.prune.PrunePolicy;
import dev.pressrun.crds.Api;
import dev.pressrun.crds.Product;
import dev.pressrun.crds.PruneSpec;
import dev.pressrun.crds.PruneStatus;
import dev.pressrun.crds.Reason;
import dev.pressrun.operator.settings.Fingerprint;
import dev.pressrun.operator.status.StatusReason;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where one Product's pruning stands.
 *
 * <p>The status remembers when the next run is due, and that time moves on only once a run has answered it. So however
 * many times pass while the operator is away or a run is under way, one run follows. A new schedule counts from the
 * moment it is first seen: applying one never starts a run by itself.
 *
 * @param status null for a Product that is not pruned
 * @param note for the condition Pruned; null while there is nothing to say
 * @param dueSince set while a run is owed and the spec allows it
 */
public record PruneState(
        @Nullable PruneStatus status,
        @Nullable StatusReason note,
        @Nullable Instant dueSince) {
    private static final PruneState OFF = new PruneState(null, null, null);

    private static final int REQUEST_LIMIT = 63;

    /**
     * Works it out from the Product and from what is known but not yet in its status.
     *
     * @param ended the last run that this operator saw end
     * @param obstacle why the last attempt to start a run came to nothing
     */
    static PruneState of(Product product, @Nullable PruneStatus ended, @Nullable StatusReason obstacle, Instant now) {
        PruneSpec spec = product.getSpec().prune();
        if (spec == null) {
            return OFF;
        }
        PruneStatus stored = requireNonNullElse(product.getStatus().prune(), PruneStatus.NEVER_RUN);
        PruneStatus last = ended != null && lastRun(ended).isAfter(lastRun(stored)) ? ended : stored;
        Instant next = null;
        StatusReason note = noteOn(last);
        try {
            next = Optional.ofNullable(stored.nextRunTime())
                    .map(Instant::parse)
                    .filter(time -> spec.schedule().equals(stored.schedule()) && time.isAfter(lastRun(last)))
                    .orElseGet(() -> Schedule.next(spec.schedule(), now));
        } catch (IllegalArgumentException e) {
            note = new StatusReason(
                    Reason.INVALID_SCHEDULE,
                    "prune.schedule \"" + spec.schedule() + "\" cannot be used: " + e.getMessage()
                            + "; write minute, hour, day, month and weekday, such as \"0 3 * * *\"");
        }
        boolean asked =
                request(product).filter(wish -> !wish.equals(last.request())).isPresent();
        Instant due = next != null && !next.isAfter(now) ? next : asked ? now : null;
        PruneStatus status = last.scheduled(spec.schedule(), next == null ? null : next.toString());
        if (PrunePolicy.isShort(Durations.parse(spec.window())) && !Boolean.TRUE.equals(spec.shortWindow())) {
            return new PruneState(status, unconfirmedWindow(spec), null);
        }
        return new PruneState(status, due != null && obstacle != null ? obstacle : note, due);
    }

    private static StatusReason unconfirmedWindow(PruneSpec spec) {
        return new StatusReason(
                Reason.PRUNE_WAITING,
                "Runs wait because prune.window " + spec.window() + " is under a day (m means minutes);"
                        + " write it in days, such as 90d, or set prune.shortWindow: true");
    }

    /** The truth of the condition Pruned. */
    public boolean holds() {
        return note != null && (note.reason() == Reason.PRUNED || note.reason() == Reason.DRY_RUN);
    }

    Optional<Instant> next() {
        return Optional.ofNullable(status).map(PruneStatus::nextRunTime).map(Instant::parse);
    }

    static Optional<String> request(Product product) {
        return Optional.ofNullable(product.getMetadata().getAnnotations().get(Api.PRUNE))
                .filter(wish -> !wish.isBlank())
                .map(wish -> wish.length() > REQUEST_LIMIT ? Fingerprint.of(wish) : wish);
    }

    private static Instant lastRun(PruneStatus status) {
        return status.lastRunTime() == null ? Instant.MIN : Instant.parse(status.lastRunTime());
    }

    private static @Nullable StatusReason noteOn(PruneStatus last) {
        if (last.result() == null) {
            return null;
        }
        Reason reason = switch (last.result()) {
            case SUCCEEDED -> Reason.PRUNED;
            case DRY_RUN -> Reason.DRY_RUN;
            case SPARED -> Reason.PRUNE_SPARED;
            case FAILED -> Reason.PRUNE_FAILED;
        };
        return new StatusReason(reason, requireNonNullElse(last.message(), ""));
    }
}
