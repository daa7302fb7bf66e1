package dev.pressrun.agent.sidecar;

import static java.util.Objects.requireNonNull;

import dev.pressrun.agent.edition.EditionKey;
import dev.pressrun.agent.edition.Want;
import dev.pressrun.agent.transfer.Origin;
import dev.pressrun.agent.volume.Shown;
import dev.pressrun.catalog.assignment.Assignment;
import dev.pressrun.catalog.assignment.Report;
import dev.pressrun.catalog.assignment.ServingRules.Permission;
import dev.pressrun.catalog.id.ProductId;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps one {@link Task} for each edition of the assignment in force. For the coordinator's thread. */
final class Tasks {
    private final Origin.Access access;
    private final Task.Tools tools;
    private final Map<Want, Task> running = new LinkedHashMap<>();
    private Map<ProductId, Want> products = Map.of();
    private Map<ProductId, Shown> target = Map.of();
    private @Nullable Origin origin;

    Tasks(Origin.Access access, Task.Tools tools) {
        this.access = access;
        this.tools = tools;
    }

    /** A task that stays wanted carries on, a failed one included. The others end, and their failures with them. */
    void follow(Assignment assignment) {
        Origin old = origin;
        Origin now = old != null && old.location().equals(assignment.catalog())
                ? old
                : new Origin(assignment.catalog(), access);
        origin = now;
        Set<Want> wanted = new LinkedHashSet<>(wants(assignment.products(), now));
        products = wanted.stream().collect(Collectors.toUnmodifiableMap(Want::product, want -> want));
        target = wanted.stream().collect(Collectors.toUnmodifiableMap(Want::product, Want::shown));
        wanted.addAll(wants(assignment.staged(), now));
        running.values().stream().filter(task -> !wanted.contains(task.want())).forEach(Task::cancel);
        running.keySet().retainAll(wanted);
        wanted.forEach(want -> running.computeIfAbsent(want, _ -> new Task(want, tools)));
        if (old != null && !old.equals(now)) {
            old.close();
        }
    }

    /** Starts the tasks whose editions are allowed, and stops those whose editions are refused. */
    void permit(Permissions permissions, Map<ProductId, Shown> shown) {
        running.replaceAll((want, task) -> {
            // A visible edition stays unless it is forbidden, and its task keeps it whole.
            boolean stays = isShown(want, shown) && !permissions.forbids(want.key());
            return task.follow(
                    stays ? new Permissions.Ruling(Permission.ALLOWED, null, true) : permissions.of(want.key()),
                    permissions.isServed(want.key()));
        });
    }

    /** The assigned and the staged editions. */
    Set<EditionKey> wanted() {
        return running.keySet().stream().map(Want::key).collect(Collectors.toSet());
    }

    private static List<Want> wants(Map<ProductId, Assignment.Entry> entries, Origin origin) {
        return entries.entrySet().stream()
                .map(entry -> new Want(entry.getKey(), entry.getValue(), origin))
                .toList();
    }

    List<Task> all() {
        return List.copyOf(running.values());
    }

    Optional<Origin> origin() {
        return Optional.ofNullable(origin);
    }

    /** What {@code current.json} should say. */
    Map<ProductId, Shown> target() {
        return target;
    }

    /** The products whose assigned edition needs nothing more before a switch. */
    Set<ProductId> verified() {
        return products.values().stream()
                .filter(want -> task(want).isPrepared() && task(want).status().phase() != Report.Phase.FAILED)
                .map(Want::product)
                .collect(Collectors.toSet());
    }

    /** Whether every assigned edition is either visible or refused. */
    boolean areVisible(Map<ProductId, Shown> shown) {
        return products.values().stream()
                .allMatch(want -> isShown(want, shown) || task(want).isRefused());
    }

    /** Whether every assigned edition is either prepared or refused. */
    boolean arePrepared() {
        return products.values().stream().map(this::task).allMatch(task -> task.isPrepared() || task.isRefused());
    }

    void stop() throws InterruptedException {
        running.values().forEach(Task::cancel);
        long deadline = System.nanoTime() + Duration.ofSeconds(1).toNanos();
        for (Task task : running.values()) {
            task.join(Duration.ofNanos(deadline - System.nanoTime()));
        }
        origin().ifPresent(Origin::close);
    }

    private Task task(Want want) {
        return requireNonNull(running.get(want));
    }

    private boolean isShown(Want want, Map<ProductId, Shown> shown) {
        return want.equals(products.get(want.product()))
                && Objects.equals(target.get(want.product()), shown.get(want.product()));
    }
}
