package dev.pressrun.agent.edition;

import dev.pressrun.agent.check.Inspector;
import dev.pressrun.agent.transfer.EditionFault;
import dev.pressrun.agent.transfer.Origin;
import dev.pressrun.agent.transfer.Supply;
import dev.pressrun.agent.transfer.Waits;
import dev.pressrun.agent.volume.Disk;
import dev.pressrun.agent.volume.Showcase;
import dev.pressrun.agent.volume.Shown;
import dev.pressrun.agent.volume.Volume;
import dev.pressrun.catalog.assignment.Assignment;
import dev.pressrun.catalog.assignment.Report;
import dev.pressrun.catalog.id.ProductId;
import dev.pressrun.catalog.inventory.InventoryException;
import dev.pressrun.catalog.inventory.InventoryReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The agent's pull, check and switch, once. Other products on the volume stay as they are. */
public record SinglePull(Origin origin, Selection selection, Assignment.Layout layout, Path into, Duration drain) {
    private static final Duration PROGRESS_EVERY = Duration.ofMillis(100);

    /** @param switched false if the volume showed this edition already */
    public record Result(Shown shown, long bytes, boolean switched) {}

    public Result run(Consumer<Report.Bytes> progress) throws IOException {
        var inventory = new InventoryReader(origin.store());
        var want = new Want(selection.product(), selection.resolve(inventory, layout), origin);
        try (Volume volume = Volume.open(into)) {
            var showcase = new Showcase(volume);
            Set<EditionKey> before = EditionKey.of(showcase.shown());
            var shelf = new Shelf(volume, before);
            var supply = new Supply(volume, null, shelf::holders);
            var switchboard = new Switchboard(showcase, shelf);
            if (showcase.isOpen()) {
                // A pull that was killed in its switch has left the links on an edition that may now be deleted.
                switchboard.follow();
            }
            collect(
                    shelf,
                    supply,
                    Stream.concat(before.stream(), Stream.of(want.key())).collect(Collectors.toSet()));
            Thread meter = Thread.ofPlatform().daemon().start(() -> measure(shelf, want.key(), progress));
            try {
                new Puller(volume, shelf, supply, Disk.of(volume), Inspector.inProcess())
                        .prepare(want, false, () -> {});
                // A long pull leaves time for a withdrawal.
                Selection.confirm(inventory, want.key());
            } catch (EditionFault | InventoryException e) {
                // Anything else keeps what has arrived, for the next try.
                collect(shelf, supply, before);
                throw e;
            } finally {
                meter.interrupt();
            }
            Map<ProductId, Shown> products = new HashMap<>(showcase.shown());
            boolean switched = !want.shown().equals(products.put(want.product(), want.shown()));
            if (switched) {
                switchboard.show(products);
            }
            switchboard.follow();
            collect(shelf, supply, EditionKey.of(products));
            Copy copy = shelf.find(want.key()).orElseThrow();
            if (!want.isLocal()) {
                // An earlier pull of this edition may have begun to fetch them.
                try (Shelf.Pin _ = shelf.pin(copy)) {
                    for (Piece piece : copy.contents().data()) {
                        supply.abandon(piece.file);
                    }
                }
            }
            return new Result(want.shown(), copy.bytes().total() - copy.bytesToHash, switched);
        }
    }

    private void collect(Shelf shelf, Supply supply, Set<EditionKey> kept) throws IOException {
        while (shelf.collectOne(kept, drain)) {
            Waits.checkCancelled();
        }
        supply.sweep(shelf::lists);
    }

    private static void measure(Shelf shelf, EditionKey key, Consumer<Report.Bytes> progress) {
        try {
            while (true) {
                Thread.sleep(PROGRESS_EVERY);
                shelf.find(key).map(Copy::bytes).ifPresent(progress);
            }
        } catch (InterruptedException _) {
            // The pull has ended.
        }
    }
}
