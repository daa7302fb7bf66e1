package dev.pressrun.agent.sidecar;

import dev.pressrun.agent.edition.Copy;
import dev.pressrun.agent.edition.EditionKey;
import dev.pressrun.agent.edition.Switchboard;
import dev.pressrun.agent.sidecar.AssignmentFiles.Reading;
import dev.pressrun.agent.transfer.Failures;
import dev.pressrun.agent.transfer.Origin;
import dev.pressrun.agent.transfer.Supply;
import dev.pressrun.agent.volume.Shown;
import dev.pressrun.catalog.assignment.Assignment;
import dev.pressrun.catalog.assignment.Assignments;
import dev.pressrun.catalog.id.ProductId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The one thread that decides what is visible. Tasks pull and verify beside it, and it never waits on them or, beyond a
 * moment, on the bucket. Each step compares the assignment with {@code current.json}:
 *
 * <ul>
 *   <li>when every assigned product is verified, all of them are shown in one switch;
 *   <li>until then the old ones stay, except that a product which is no longer assigned leaves at once;
 *   <li>an edition goes from the disk when it is neither assigned nor shown, has drained, and the server has reloaded.
 * </ul>
 */
final class Coordinator {
    private static final Duration LOOK_EVERY = Duration.ofMillis(80);
    private static final long STEP_EVERY_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long COLLECT_NANOS = Duration.ofMillis(50).toNanos();

    private final AssignmentFiles files;
    private final PodMemory memory;
    private final Switchboard switchboard;
    private final Supply supply;
    private final Tasks tasks;
    private final Reloads reloads;
    private final Task.Tools tools;
    private final Semaphore changes;
    private final Rest rest = new Rest();
    private Reading.@Nullable Good inForce;
    private @Nullable String revision;
    private @Nullable String assignmentError;
    private @Nullable String volumeError;
    private boolean followed;
    private boolean swept;
    private boolean ready;
    private volatile View view = View.STARTING;

    /** {@code changes} is released by {@code tools.changed()}. */
    Coordinator(
            AssignmentFiles files,
            PodMemory memory,
            Switchboard switchboard,
            Supply supply,
            Origin.Access access,
            Task.Tools tools,
            Semaphore changes) {
        this.files = files;
        this.memory = memory;
        this.switchboard = switchboard;
        this.supply = supply;
        this.tools = tools;
        this.changes = changes;
        tasks = new Tasks(access, tools);
        reloads = new Reloads(memory, tools);
    }

    View view() {
        return view;
    }

    /** Runs until the thread is interrupted. */
    void run() throws InterruptedException {
        try {
            long stepped = System.nanoTime() - STEP_EVERY_NANOS;
            while (true) {
                Optional<Reading> news = files.poll();
                if (news.isPresent() || changes.drainPermits() > 0 || System.nanoTime() - stepped >= STEP_EVERY_NANOS) {
                    news.ifPresent(this::take);
                    step();
                    stepped = System.nanoTime();
                }
                if (changes.tryAcquire(LOOK_EVERY.toMillis(), TimeUnit.MILLISECONDS)) {
                    changes.release();
                    // A thousand tasks report in a burst, and one step can serve many of them.
                    Thread.sleep(5);
                }
            }
        } finally {
            reloads.cancel();
            tasks.stop();
        }
    }

    private void take(Reading reading) {
        assignmentError = reading instanceof Reading.Bad(String error) ? error : null;
        if (assignmentError != null) {
            tools.log().accept(assignmentError);
        }
        try {
            if (reading instanceof Reading.Good good) {
                adopt(good);
                memory.rememberAssignment(good.text());
            } else if (inForce == null && memory.lastAssignment().orElse(null) instanceof Reading.Good last) {
                adopt(last);
            }
        } catch (IOException e) {
            tools.log().accept("cannot keep the assignment for a restart: " + Failures.describe(e));
        }
    }

    private void adopt(Reading.Good good) {
        inForce = good;
        revision = Assignments.revision(good.text());
        tasks.follow(good.assignment());
        tools.log()
                .accept("assignment " + revision + ": "
                        + good.assignment().products().size() + " to serve, "
                        + good.assignment().staged().size() + " to stage");
    }

    private void step() throws InterruptedException {
        String error = null;
        try {
            follow();
            if (inForce != null) {
                Assignment assignment = inForce.assignment();
                converge(assignment);
                reloads.advance(assignment.reload());
                publish();
                collect(Duration.ofSeconds(assignment.drainSeconds()));
            }
        } catch (IOException | UncheckedIOException e) {
            error = "cannot write to the volume: " + Failures.describe(e);
            if (volumeError == null && !Thread.currentThread().isInterrupted()) {
                tools.log().accept(error);
            }
        }
        volumeError = error;
        publish();
        rest.observe(!view.settled() || tasks.all().stream().anyMatch(Task::isRunning));
    }

    private void converge(Assignment assignment) throws IOException, InterruptedException {
        Map<ProductId, Shown> target = tasks.target();
        boolean open = switchboard.showcase().isOpen();
        if (open && shown().equals(target)) {
            return;
        }
        if (!assignment.hold() && tasks.canShowTarget(shown()) && tasks.recheck(shown())) {
            show(target, open && assignment.reload() != null);
        } else if (!target.keySet().containsAll(shown().keySet())) {
            Map<ProductId, Shown> remaining = new HashMap<>(shown());
            remaining.keySet().retainAll(target.keySet());
            show(remaining, assignment.reload() != null);
        }
    }

    private void show(Map<ProductId, Shown> products, boolean reload) throws IOException {
        List<String> entering = products.entrySet().stream()
                .filter(product -> !product.getValue().equals(shown().get(product.getKey())))
                .map(product ->
                        EditionKey.of(product.getKey(), product.getValue()).toString())
                .sorted()
                .toList();
        if (reload) {
            reloads.prepare();
        }
        switchboard.show(products);
        reloads.switched(reload);
        followed = false;
        tools.log()
                .accept("switched: " + products.size() + " served"
                        + (entering.isEmpty() ? "" : ", now with " + entering.getFirst())
                        + (entering.size() > 1 ? " and " + (entering.size() - 1) + " more" : ""));
        follow();
    }

    /** At the start, this waits for the shown editions to be opened again: a damaged record has no leaf to give. */
    private void follow() throws IOException {
        if (followed || !switchboard.showcase().isOpen()) {
            return;
        }
        if (isIntact()) {
            switchboard.follow();
            followed = true;
        } else {
            switchboard.showcase().relink();
        }
    }

    private void collect(Duration drain) throws IOException {
        // Until the server has said otherwise, it may be reading what was replaced.
        Duration wait = reloads.isDue() || reloads.failure() != null ? ChronoUnit.FOREVER.getDuration() : drain;
        Set<EditionKey> kept = new HashSet<>(EditionKey.of(shown()));
        tasks.all().forEach(task -> kept.add(task.want().key()));
        long deadline = System.nanoTime() + COLLECT_NANOS;
        while (tools.shelf().collectOne(kept, wait)) {
            swept = false;
            if (System.nanoTime() - deadline > 0) {
                tools.changed().run(); // The rest can wait for a look at the assignment.
                break;
            }
        }
        if (!swept) {
            supply.sweep();
            swept = true;
        }
    }

    private void publish() {
        boolean open = switchboard.showcase().isOpen();
        ready = open && isIntact() && (ready || followed || volumeError != null);
        boolean arrived = open && inForce != null && shown().equals(tasks.target());
        boolean settled = arrived && ready && followed && !reloads.isDue() && tasks.canShowTarget(shown());
        view = new View(
                revision,
                ready,
                settled,
                arrived ? reloads.failure() : null,
                assignmentError,
                volumeError,
                shown(),
                tasks.all(),
                tasks.origin().orElse(null));
    }

    private boolean isIntact() {
        return ready
                || EditionKey.of(shown()).stream()
                        .allMatch(key ->
                                tools.shelf().find(key).filter(Copy::isVerified).isPresent());
    }

    private Map<ProductId, Shown> shown() {
        return switchboard.showcase().shown();
    }
}
