package dev.pressrun.operator.decision;

import dev.pressrun.catalog.id.EditionId;
import dev.pressrun.catalog.id.Sha256;
import dev.pressrun.crds.Product;
import dev.pressrun.crds.ProductStatus;
import dev.pressrun.crds.Reason;
import dev.pressrun.operator.cluster.Cluster;
import dev.pressrun.operator.cluster.FromSpec;
import dev.pressrun.operator.settings.CatalogSource;
import dev.pressrun.operator.settings.ProductSettings;
import dev.pressrun.operator.source.Catalogs;
import dev.pressrun.operator.source.Preflight;
import dev.pressrun.operator.source.Preflights;
import dev.pressrun.operator.source.Reading;
import dev.pressrun.operator.source.Snapshot;
import dev.pressrun.operator.target.Blame;
import dev.pressrun.operator.target.History;
import dev.pressrun.operator.target.Intent;
import dev.pressrun.operator.target.Note;
import dev.pressrun.operator.target.Release;
import dev.pressrun.operator.target.Situation;
import dev.pressrun.operator.target.Target;
import dev.pressrun.operator.target.TargetSelection;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gathers what a {@link Decision} needs from the caches. It never waits, and is cheap enough to ask at every turn. */
@Singleton
public final class Decisions {
    private static final Note READING = new Note(Reason.READING_INVENTORY, "Reading the Inventory");

    private final Cluster cluster;
    private final Catalogs catalogs;
    private final Preflights preflights;
    private final Verdicts verdicts;
    private final Clock clock;
    private final FromSpec<Intent> intents;

    Decisions(Cluster cluster, Catalogs catalogs, Preflights preflights, Verdicts verdicts, Clock clock) {
        this.cluster = cluster;
        this.catalogs = catalogs;
        this.preflights = preflights;
        this.verdicts = verdicts;
        this.clock = clock;
        intents = new FromSpec<>(List.of(cluster.editions()));
    }

    public Decision of(Product product) {
        return of(List.of(product)).getFirst();
    }

    /** Products on one catalog are decided from one version of its Inventory. */
    public List<Decision> of(List<Product> products) {
        var snapshots = new HashMap<CatalogSource, Snapshot>();
        var decisions = new ArrayList<Decision>();
        for (Product product : products) {
            ProductSettings settings = cluster.settingsOf(product);
            CatalogSource source = settings.shared().catalog();
            Reading reading = snapshots
                    .computeIfAbsent(source, catalogs::snapshot)
                    .of(settings.productId())
                    .orElse(null);
            if (reading == null) {
                catalogs.want(source, settings.productId());
            }
            decisions.add(decide(product, settings, reading));
        }
        return decisions;
    }

    private Decision decide(Product product, ProductSettings settings, @Nullable Reading reading) {
        History history = reading == null ? null : reading.history();
        Situation now = situation(product, settings, history);
        if (history == null) {
            Release standing = now.standing().orElse(null);
            Note why = Optional.ofNullable(reading).map(Reading::problem).orElse(READING);
            Target target = standing == null ? new Target.Stop(why) : new Target.Hold(standing, why);
            Instant created = Instant.parse(product.getMetadata().getCreationTimestamp());
            var admission = new Admission(standing, null, null, reading == null ? created : null);
            return new Decision(product, settings, reading, now, target, admission);
        }
        Target target = TargetSelection.choose(now);
        Admission admission = admit(product, settings, now, target.edition().orElse(null));
        return new Decision(product, settings, reading, now, target, admission);
    }

    private Admission admit(Product product, ProductSettings settings, Situation now, @Nullable Release wanted) {
        if (wanted == null || wanted.is(now.target()) || wanted.is(now.serving())) {
            return Admission.of(wanted);
        }
        Preflights.Answer answer = preflights.of(product, settings, wanted, verdicts.attempt(product));
        Release standing = now.standing().orElse(null);
        return switch (answer.result()) {
            case Preflight.Passed _ -> Admission.of(wanted);
            case Preflight.Running _ -> new Admission(standing, checking(wanted), null, answer.since());
            case Preflight.Waiting(Note why) ->
                new Admission(standing, overdue(why, answer.since(), settings), null, null);
            // Pending as well: the verdict is about to be recorded, and may lead to another edition.
            case Preflight.Failed(String finding) ->
                new Admission(
                        standing, checking(wanted), new Blame(wanted, Blame.Cause.PREFLIGHT, finding), answer.since());
        };
    }

    private static Note checking(Release wanted) {
        return new Note(Reason.CHECKING_BUCKET, "Checking that edition " + wanted + " is whole in the bucket");
    }

    /** An upload may take hours, so files are waited for without end; past the deadline, someone should know. */
    private Note overdue(Note why, Instant since, ProductSettings settings) {
        boolean late = why.reason() == Reason.WAITING_FOR_FILES
                && since.plus(settings.shared().rollout().deadline()).isBefore(clock.instant());
        return late ? new Note(Reason.FILES_MISSING, why.message()) : why;
    }

    private Situation situation(Product product, ProductSettings settings, @Nullable History history) {
        // What was served under another productId says nothing about this one.
        ProductStatus status =
                settings.productId().value().equals(product.getStatus().productId())
                        ? product.getStatus()
                        : ProductStatus.UNOBSERVED;
        return new Situation(
                settings.productId(),
                Objects.requireNonNullElse(history, History.UNKNOWN),
                settings.schemaVersion() != null ? settings.schemaVersion() : status.schemaVersion(),
                settings.followsInventory(),
                settings.paused(),
                cluster.editionsOf(product).stream()
                        .map(edition -> intents.of(edition, () -> Intent.of(edition)))
                        .toList(),
                verdicts.standing(product, status.failures(), history),
                release(status.servingEdition(), status.servingManifestSha256(), status.schemaVersion(), history),
                release(status.targetEdition(), status.targetManifestSha256(), status.schemaVersion(), history),
                Boolean.TRUE.equals(status.hasServed()));
    }

    private static @Nullable Release release(
            @Nullable String id, @Nullable String hash, @Nullable String schema, @Nullable History history) {
        if (id == null || hash == null || schema == null) {
            return null;
        }
        // During a change of schema, the status has only the new one.
        return Optional.ofNullable(history)
                .flatMap(known -> known.find(id, hash))
                .orElseGet(() -> new Release(new EditionId(id), new Sha256(hash), schema));
    }
}
