package dev.pressrun.agent.edition;

import static java.util.Objects.requireNonNull;

import dev.pressrun.agent.check.IndexQuery;
import dev.pressrun.agent.volume.Volume;
import dev.pressrun.catalog.assignment.Assignment;
import dev.pressrun.catalog.assignment.Report;
import dev.pressrun.catalog.assignment.Wire;
import dev.pressrun.catalog.id.Keys;
import dev.pressrun.catalog.id.Sha256;
import dev.pressrun.catalog.manifest.Manifests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One edition on the volume, at any point from assigned to draining. All that a restart must know is in its record,
 * the directory {@code .pressrun/editions/<product>/<edition>}:
 *
 * <pre>
 * manifest      the verified manifest, written before any file that it lists
 * local         written before any of its data files
 * staged/       its files, until they are checked and the directory is renamed into products/
 * receipt.json  written once it is verified and in place
 * shown         written before it enters current.json, and touched before it leaves
 * </pre>
 */
public final class Copy {
    private static final Report.Bytes UNKNOWN = new Report.Bytes(0, 0);

    final ReentrantLock work = new ReentrantLock();
    final Path record;
    final Path home;

    private final Path staged;
    private final EditionKey key;
    private final Volume volume;
    /** Null until the manifest is here. */
    private volatile @Nullable Contents contents;
    /** Null until this process has verified the edition, or has opened it again on the word of its record. */
    volatile @Nullable Receipt receipt;
    /** Set just before it enters {@code current.json}, since a server may ask about it the moment after. */
    volatile boolean shown;
    /** When its drain time began; null if it has none. */
    volatile @Nullable Instant replaced;
    /** Threads at work on it. Guarded by the {@link Shelf}. */
    int users;

    Copy(Volume volume, EditionKey key) {
        this.volume = volume;
        this.key = key;
        record = volume.own("editions")
                .resolve(key.product().value())
                .resolve(key.edition().value());
        staged = record.resolve("staged");
        home = volume.edition(key.product(), key.edition());
    }

    public EditionKey key() {
        return key;
    }

    public boolean isVerified() {
        return receipt != null;
    }

    /** Whether a server may have it open: it is in {@code current.json}, or was. */
    public boolean hasBeenShown() {
        return shown;
    }

    /** Whether a switch to it needs nothing more from the catalog. */
    boolean satisfies(Want want) {
        Receipt proved = receipt;
        return proved != null
                && proved.covers(want)
                && contents().schemaVersion().equals(want.entry().schemaVersion())
                && (want.entry().lazy() != Assignment.Lazy.BEFORE_READY || proved.stamped());
    }

    public Report.Bytes requiredBytes() {
        Contents known = contents;
        return known == null ? UNKNOWN : Piece.bytes(known.essential());
    }

    public Report.Bytes lazyBytes() {
        Contents known = contents;
        return known == null ? UNKNOWN : Piece.bytes(known.lazy());
    }

    public Report.Bytes bytes() {
        Contents known = contents;
        return known == null ? UNKNOWN : Piece.bytes(known.all());
    }

    /** A question about its lake, to be answered into a file. */
    public IndexQuery query(@Nullable String table, List<String> where, Path output) throws IOException {
        return new IndexQuery(home, proof().dataLocation(), table, where, output);
    }

    Receipt proof() throws IOException {
        Receipt proved = receipt;
        if (proved == null) {
            throw new IOException("the edition is damaged on this pod, and has not been pulled again yet");
        }
        return proved;
    }

    Optional<Contents> knownContents() {
        return Optional.ofNullable(contents);
    }

    Contents contents() {
        return requireNonNull(contents, "the manifest has not been read");
    }

    void contents(Contents read) {
        contents = read;
    }

    Path manifestFile() {
        return record.resolve("manifest");
    }

    Path localMarker() {
        return record.resolve("local");
    }

    Path shownMarker() {
        return record.resolve("shown");
    }

    Path receiptFile() {
        return record.resolve("receipt.json");
    }

    /** Where its files are now. */
    Path directory() {
        return Volume.isDirectory(home) ? home : staged;
    }

    Path pathOf(Piece piece) {
        return piece.isData()
                ? piece.key.under(volume.root())
                : piece.file.path().under(directory());
    }

    /** The manifest from the volume, if an intact one is there. */
    Optional<Manifests.Fetched> storedManifest() throws IOException {
        for (Path file : List.of(manifestFile(), home.resolve(Keys.MANIFEST))) {
            Optional<byte[]> bytes = intactManifest(file);
            if (bytes.isPresent()) {
                return Optional.of(
                        Manifests.verify(file.toString(), bytes.get(), key.product(), key.edition(), key.manifest()));
            }
        }
        return Optional.empty();
    }

    Optional<byte[]> intactManifest(Path file) throws IOException {
        return Volume.read(file).filter(bytes -> Sha256.of(bytes).equals(key.manifest()));
    }

    Optional<Receipt> storedReceipt() {
        try {
            return Optional.of(Wire.read(Files.readAllBytes(receiptFile()), Receipt.class))
                    .filter(stored -> stored.manifestSha256().equals(key.manifest()));
        } catch (IOException _) {
            return Optional.empty();
        }
    }
}
