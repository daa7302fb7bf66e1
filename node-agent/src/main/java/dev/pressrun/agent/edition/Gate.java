package dev.pressrun.agent.edition;

import dev.pressrun.agent.transfer.Origin;
import dev.pressrun.agent.transfer.Waits;
import dev.pressrun.catalog.id.Keys;
import dev.pressrun.catalog.inventory.Entry;
import dev.pressrun.catalog.inventory.InventoryReader;
import dev.pressrun.catalog.inventory.Root;
import dev.pressrun.catalog.inventory.State;
import dev.pressrun.catalog.store.Store;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The agent's own look at the Inventory, against an assignment that has gone stale. It refuses only on the Inventory's
 * word: an edition that the Inventory has lost passes, and so does any while the Inventory cannot be read, unless it
 * was refused before.
 */
public final class Gate {
    private final Origin origin;
    private final ReentrantLock polling = new ReentrantLock();
    private final Map<EditionKey, String> refusals = new ConcurrentHashMap<>();
    private @Nullable Store store;
    private @Nullable InventoryReader reader;
    private @Nullable Snapshot snapshot;
    private long polled;

    private record Snapshot(InventoryReader reader, Root root) {}

    public Gate(Origin origin) {
        this.origin = origin;
        polled = System.nanoTime() - 1;
    }

    /**
     * Judges by an Inventory read no earlier than {@code since}, a {@link System#nanoTime}, so that many editions
     * share one read. Returns whether the Inventory could be read.
     */
    public boolean admit(EditionKey key, long since) throws Refused, InterruptedIOException {
        boolean read = false;
        try {
            Snapshot now = snapshot(since);
            if (now != null) {
                Optional<String> refusal = now.reader()
                        .leaf(now.root(), key.product())
                        .flatMap(leaf -> leaf.find(key.edition()))
                        .flatMap(entry -> refusal(key, entry));
                refusals.compute(key, (_, _) -> refusal.orElse(null));
                read = true;
            }
        } catch (IOException _) {
            Waits.checkCancelled();
        }
        String refusal = refusals.get(key);
        if (refusal != null) {
            throw new Refused(refusal);
        }
        return read;
    }

    /** What is read through it need not be read again for {@link #admit}. */
    synchronized InventoryReader reader() throws IOException {
        Store open = origin.store();
        if (reader == null || !open.equals(store)) {
            store = open;
            reader = new InventoryReader(open);
        }
        return reader;
    }

    private static Optional<String> refusal(EditionKey key, Entry entry) {
        if (entry.state() == State.EMBARGOED) {
            return Optional.of("the Inventory has not released this edition");
        }
        if (!entry.state().isServable()) {
            return Optional.of("the Inventory has withdrawn this edition");
        }
        return entry.manifestSha256().equals(key.manifest().hex())
                ? Optional.empty()
                : Optional.of(
                        "the Inventory records another " + Keys.MANIFEST + " for this edition than the assignment");
    }

    private @Nullable Snapshot snapshot(long since) throws InterruptedIOException {
        Waits.on(polling::lockInterruptibly);
        try {
            if (polled - since <= 0) {
                long started = System.nanoTime();
                snapshot = poll();
                polled = started;
            }
            return snapshot;
        } finally {
            polling.unlock();
        }
    }

    private @Nullable Snapshot poll() throws InterruptedIOException {
        try {
            InventoryReader open = reader();
            return new Snapshot(open, open.poll());
        } catch (IOException _) {
            // A cancelled read must not pass for an unreadable Inventory with the editions that share it.
            Waits.checkCancelled();
            return null;
        }
    }
}
