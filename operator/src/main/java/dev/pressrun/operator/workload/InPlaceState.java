package dev.pressrun.operator.workload;

import dev.pressrun.catalog.assignment.Assignment;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where an InPlace workload stands. It is kept in the workload's ConfigMap and written before any pod is told, so a new
 * operator carries on from it.
 *
 * @param assignment what pods serve unless they are canaries, and so what new pods start on
 * @param stage null between rollouts
 */
public record InPlaceState(Assignment assignment, @Nullable Stage stage) {

    /**
     * A rollout's place in its steps. It is stored as JSON under these names.
     *
     * @param goal a hash of the editions being rolled out; other editions start again from the first step
     * @param canaries the restart count of each pod when it was switched, by uid
     * @param soakingSince in epoch milliseconds; null until all of this step's canaries have settled
     * @param proven the canaries that have been in a soak, and must stay healthy from then on
     */
    public record Stage(
            String goal,
            int step,
            Map<String, Integer> canaries,
            @Nullable Long soakingSince,
            List<String> proven) {}
}
