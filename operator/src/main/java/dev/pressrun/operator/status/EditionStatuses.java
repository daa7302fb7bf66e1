package dev.pressrun.operator.status;

import dev.pressrun.catalog.inventory.State;
import dev.pressrun.crds.EditionSpec;
import dev.pressrun.crds.EditionStatus.Phase;
import dev.pressrun.crds.Reason;
import dev.pressrun.operator.decision.Decision;
import dev.pressrun.operator.target.History;
import dev.pressrun.operator.target.Intent;
import dev.pressrun.operator.target.Note;
import dev.pressrun.operator.target.Release;
import dev.pressrun.operator.target.Situation;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works out an Edition's phase, and whether its intent is met. */
record EditionStatuses(Standing standing, Intent intent) {
    /** The same words for an embargoed edition and an unknown one, so that guessing at ids reveals nothing. */
    private static final Note NOT_RELEASED =
            new Note(Reason.NOT_RELEASED, "The Inventory has no released edition with this id; waiting for one");

    Optional<History.Recorded> recorded() {
        return situation().history().find(intent.edition());
    }

    Phase phase() {
        History history = situation().history();
        History.Recorded recorded = recorded().orElse(null);
        if (history.isWithdrawn(intent.edition())) {
            return Phase.WITHDRAWN;
        }
        if (situation().blocker(intent.edition()).isPresent()) {
            return Phase.BLOCKED;
        }
        if (recorded != null && situation().failure(recorded.release()).isPresent()) {
            return Phase.FAILED;
        }
        if (isThis(standing.decision().admitted())) {
            return isThis(situation().serving()) && !standing.behind() ? Phase.SERVING : Phase.ROLLING_OUT;
        }
        if (recorded == null) {
            return history.isRetired(intent.edition()) ? Phase.RETIRED : Phase.PENDING;
        }
        if (isThis(situation().serving())) {
            return Phase.SERVING;
        }
        return recorded.state() == State.LIVE ? Phase.AVAILABLE : Phase.SUPERSEDED;
    }

    Health health() {
        return switch (intent.kind()) {
            case BLOCK ->
                standing.onPods().contains(intent.edition())
                        ? Health.not(Reason.ROLLING_OUT, "Pods are leaving the edition")
                        : Health.ready(Reason.EDITION_BLOCKED, "The edition is on no pod, and will not be served");
            case TRACK -> tracked();
            case SERVE -> served();
        };
    }

    private Health tracked() {
        return switch (phase()) {
            case PENDING -> Health.not(NOT_RELEASED);
            case ROLLING_OUT -> rollingOut();
            case FAILED -> Health.not(objection().orElseThrow());
            case SERVING ->
                Health.ready(Reason.SERVING, "Product " + standing.decision().name() + " serves the edition");
            case AVAILABLE -> Health.ready(Reason.AVAILABLE, "The edition is live, and is not being served");
            case SUPERSEDED ->
                Health.ready(Reason.SUPERSEDED, "The edition has been replaced, and can be served again");
            case BLOCKED -> Health.ready(Reason.EDITION_BLOCKED, "Another Edition blocks it");
            case WITHDRAWN -> Health.ready(Reason.EDITION_WITHDRAWN, "The edition is withdrawn in the Inventory");
            case RETIRED -> Health.ready(Reason.RETIRED, "The edition is retired in the Inventory");
        };
    }

    private Health served() {
        Decision decision = standing.decision();
        Phase phase = phase();
        // A repository gathers an Edition for each release; the old ones must not spoil its health as they are retired.
        Optional<Intent> higher = situation().intents().stream()
                .filter(other -> other.kind() == EditionSpec.Intent.SERVE
                        && other.edition().compareTo(intent.edition()) > 0)
                .filter(other ->
                        decision.target().edition().filter(other::matches).isPresent())
                .findFirst();
        if (higher.isPresent() && phase != Phase.PENDING) {
            return Health.ready(
                    Reason.OUTRANKED,
                    "Edition " + higher.get().name() + " names a higher id; delete it to serve this one");
        }
        Optional<Note> obstacle = objection().or(this::mismatch);
        if (obstacle.isPresent()) {
            return Health.not(obstacle.get());
        }
        if (phase == Phase.RETIRED) {
            return Health.not(Reason.RETIRED, "The edition is retired in the Inventory; delete this Edition");
        }
        if (phase == Phase.BLOCKED) {
            return Health.not(NOT_RELEASED);
        }
        if (phase == Phase.PENDING || isThis(decision.admitted())) {
            return tracked();
        }
        return Health.not(Objects.requireNonNullElse(
                decision.admission().waiting(), decision.target().why()));
    }

    /** The Product's counts are left out, or every Edition would be written at every step. */
    private Health rollingOut() {
        Health product = standing.health();
        return product.ready() || product.note().reason() == Reason.ROLLING_OUT
                ? Health.not(
                        Reason.ROLLING_OUT,
                        "The pods of Product " + standing.decision().name() + " are moving to the edition")
                : product;
    }

    private Optional<Note> objection() {
        return recorded().flatMap(recorded -> situation().objection(recorded.release()));
    }

    private Optional<Note> mismatch() {
        return recorded().map(History.Recorded::release).flatMap(release -> {
            if (!intent.matches(release)) {
                return Optional.of(new Note(
                        Reason.MANIFEST_MISMATCH,
                        "The Inventory has the manifest hash " + release.manifest()
                                + ", not spec.manifestSha256, so this Edition is ignored"));
            }
            return situation()
                    .schema()
                    .filter(_ -> !situation().hasSchema(release))
                    .map(schema -> new Note(
                            Reason.SCHEMA_MISMATCH,
                            "The edition has store schema " + release.schemaVersion() + ", but the Product is on "
                                    + schema));
        });
    }

    private boolean isThis(@Nullable Release release) {
        return release != null && release.id().equals(intent.edition());
    }

    private Situation situation() {
        return standing.decision().situation();
    }
}
