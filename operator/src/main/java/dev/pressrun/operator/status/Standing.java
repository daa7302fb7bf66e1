package dev.pressrun.operator.status;

import dev.pressrun.catalog.id.EditionId;
import dev.pressrun.crds.Reason;
import dev.pressrun.operator.decision.Decision;
import dev.pressrun.operator.rollout.Progress;
import dev.pressrun.operator.target.Note;
import dev.pressrun.operator.target.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A Product's decision together with its progress on every target. */
record Standing(Decision decision, List<Progress> progress) {

    boolean complete() {
        return progress.stream().allMatch(Progress::complete);
    }

    boolean behind() {
        return progress.stream().anyMatch(Progress::behind);
    }

    int pods() {
        return progress.stream().mapToInt(each -> each.status().pods()).sum();
    }

    int updated() {
        return progress.stream().mapToInt(each -> each.status().updated()).sum();
    }

    int percent() {
        return progress.stream()
                        .mapToInt(each -> each.percent() * each.status().pods())
                        .sum()
                / Math.max(1, pods());
    }

    Set<EditionId> onPods() {
        return progress.stream().flatMap(each -> each.onPods().stream()).collect(Collectors.toSet());
    }

    /** Whatever needs a person comes first. With nothing to say, every pod serves the target. */
    Health health() {
        var notes = new ArrayList<Note>();
        Target target = decision.target();
        // Pods that go on serving while the Inventory cannot be read are doing all that can be asked of them.
        if (target instanceof Target.Stop || (target instanceof Target.Hold && decision.knowsInventory())) {
            notes.add(target.why());
        }
        Optional.ofNullable(decision.admission().waiting()).ifPresent(notes::add);
        progress.stream().map(Progress::note).filter(Objects::nonNull).forEach(notes::add);
        return notes.stream()
                .filter(Note::stalls)
                .findFirst()
                .or(() -> notes.stream().findFirst())
                .map(Health::not)
                .orElseGet(() -> pods() == 0
                        ? Health.ready(
                                Reason.NO_PODS,
                                "There are no pods; new ones will start on edition " + decision.admitted())
                        : Health.ready(Reason.SERVING, "Every pod serves edition " + decision.admitted()));
    }
}
