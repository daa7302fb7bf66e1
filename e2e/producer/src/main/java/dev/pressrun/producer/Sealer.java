package dev.pressrun.producer;

import static dev.pressrun.producer.Engine.literal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pressrun.producer.EditionSpec.ExtraFile;
import dev.pressrun.producer.Observations.Part;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Writes one edition's files, and its manifest last. */
final class Sealer {
    private static final String METADATA = "metadata.duckdb";
    private static final String LAKE = "tables.ducklake";
    private static final String URN = "urn:sdmx:org.sdmx.infomodel.datastructure.";
    private static final int HEADERS = 3 * 4096;

    private record Entry(
            String path,
            long size,
            Digests digests,
            String root,
            String tier,
            @Nullable String carriedFrom) {}

    private record Binding(
            String dataflow,
            long observations,
            String structuralVersion,
            String fingerprint,
            String structureFingerprint) {}

    private record Artefact(String urn, String stability, boolean partial, String fingerprint) {}

    /** {@code parts} lets the next edition carry files over without opening this one's lake. */
    private record ProducerFields(String note, long figure, List<Part> parts) {}

    private record Manifest(
            String formatVersion,
            String productId,
            String editionId,
            @Nullable String previous,
            String createdAt,
            Documents.Producer producer,
            String sdmxlibVersion,
            String schemaVersion,
            String duckdbVersion,
            int duckdbStorageVersion,
            String ducklakeVersion,
            String ducklakeSpecVersion,
            String dataPath,
            List<Entry> files,
            List<Binding> bindings,
            List<Artefact> artefacts,
            String canonicalForm,
            ProducerFields producerFields) {}

    private final String product;
    private final String id;
    private final @Nullable String previous;
    private final EditionSpec spec;
    private final Instant now;
    private final Path directory;
    private final Path data;
    private final String flow;
    private final String dataflow;

    Sealer(Path directory, @Nullable String previous, EditionSpec spec, Instant now) {
        this.directory = directory;
        this.previous = previous;
        this.spec = spec;
        this.now = now;
        id = directory.getFileName().toString();
        product = directory.getName(directory.getNameCount() - 2).toString();
        data = directory.resolveSibling("data");
        flow = "DF_" + product.replace('.', '_');
        dataflow = URN + "Dataflow=SAMPLE:" + flow + "(1.0)";
    }

    SealedEdition seal() throws IOException, SQLException {
        Files.createDirectories(directory);
        Observations table = Observations.write(data, id, spec, previousParts());
        if (spec.hollow) {
            appendNoise(directory.resolve(METADATA), Observations.HOLLOW_SIZE, id.hashCode());
            appendNoise(directory.resolve(LAKE), Observations.HOLLOW_SIZE, id.hashCode() + 1L);
        } else {
            writeMetadata();
            writeLake(table);
        }
        List<Entry> files = entries(table);
        String structure = Digests.of(dataflow.getBytes(StandardCharsets.UTF_8)).sha256();
        var binding = new Binding(
                dataflow,
                table.rows() + (spec.faults.contains(Fault.WRONG_ROW_COUNT) ? 1 : 0),
                URN + "DataStructure=SAMPLE:DSD(1.0)",
                spec.figure + ":" + table.rows(),
                structure);
        ObjectNode manifest = Documents.MAPPER.valueToTree(new Manifest(
                "3.0",
                product,
                id,
                previous,
                now.toString(),
                Documents.PRODUCER,
                "0.0.0",
                spec.schemaVersion,
                Engine.shared().version(),
                storageVersion(),
                "1.0",
                "1.0",
                "../data/",
                files,
                List.of(binding),
                List.of(new Artefact(dataflow, "legacy", false, structure)),
                "1",
                new ProducerFields("Generated sample figures, not statistics.", spec.figure, table.live())));
        spec.manifestEdit.accept(manifest);
        String sha256 = Documents.write(directory.resolve("manifest.json"), manifest);
        return describe(directory, sha256, Documents.MAPPER.treeToValue(manifest, Summary.class));
    }

    private record Summary(
            @Nullable String previous,
            String schemaVersion,
            List<Entry> files,
            List<Binding> bindings,
            ProducerFields producerFields) {}

    /** An edition that an earlier run sealed. */
    static SealedEdition read(Path directory) throws IOException {
        Path manifest = directory.resolve("manifest.json");
        return describe(directory, Digests.of(manifest).sha256(), Documents.read(manifest, Summary.class));
    }

    private static SealedEdition describe(Path directory, String sha256, Summary manifest) {
        List<Entry> data =
                manifest.files.stream().filter(f -> f.root.equals("data")).toList();
        return new SealedEdition(
                directory.getName(directory.getNameCount() - 2).toString(),
                directory.getFileName().toString(),
                manifest.previous,
                manifest.schemaVersion,
                sha256,
                manifest.producerFields.figure,
                directory,
                data.stream().map(Entry::path).toList(),
                data.stream()
                        .filter(f -> f.carriedFrom == null)
                        .map(Entry::path)
                        .toList(),
                manifest.bindings.stream().map(Binding::dataflow).sorted().toList(),
                manifest.files.stream()
                        .filter(f -> f.tier.equals("required"))
                        .mapToLong(Entry::size)
                        .sum());
    }

    private List<Part> previousParts() throws IOException {
        Path manifest =
                previous == null ? null : directory.resolveSibling(previous).resolve("manifest.json");
        return manifest == null || !Files.exists(manifest)
                ? List.of()
                : Documents.read(manifest, Summary.class).producerFields.parts;
    }

    private void writeMetadata() throws IOException, SQLException {
        var sql = new ArrayList<String>();
        sql.add("INSERT INTO sdmx._meta VALUES ('schema_version', %s), ('edition_id', %s)%s"
                .formatted(
                        literal(spec.faults.contains(Fault.WRONG_STORE_SCHEMA) ? "0.1" : spec.schemaVersion),
                        literal(spec.faults.contains(Fault.WRONG_IDENTITY) ? "another-edition" : id),
                        previous == null ? "" : ", ('previous', " + literal(previous) + ")"));
        String binding = literal(dataflow.replace("Dataflow=", "DataflowBinding="));
        sql.add("""
                INSERT INTO sdmx.artefact VALUES (%1$s, 'Dataflow', 'SAMPLE', %3$s, '1.0', false),
                    (%2$s, 'DataflowBinding', 'SAMPLE', %3$s, '1.0', false)
                """.formatted(literal(dataflow), binding, literal(flow)));
        if (!spec.faults.contains(Fault.MISSING_BINDING)) {
            sql.add("""
                    INSERT INTO sdmx.dataflow_binding VALUES (%1$s, %2$s, 'stats.observations', 'lake',
                        MAP {'TIME_PERIOD': 'year', 'REF_AREA': 'region'}, MAP {'OBS_VALUE': 'value'}, NULL,
                        'SAMPLE:DSD(1.0)', 'generated', '%3$s', '%3$s', NULL)
                    """.formatted(binding, literal(dataflow), now));
        }
        sql.addAll(Structures.sql(dataflow, spec));
        sql.addAll(spec.metadataSql);
        Path file = directory.resolve(METADATA);
        Engine.shared().write(file, spec.storageVersion, sql);
        long size = Math.max(spec.metadataSize, Files.size(file));
        if (spec.faults.contains(Fault.CORRUPT_STORE)) {
            try (var store = new RandomAccessFile(file.toFile(), "rw")) {
                store.setLength(HEADERS);
            }
        }
        appendNoise(file, size - Files.size(file), id.hashCode());
    }

    private void writeLake(Observations table) throws IOException, SQLException {
        var sql = new ArrayList<>(table.lakeSql(id, now.toString()));
        if (spec.faults.contains(Fault.WRONG_SIZE_IN_LAKE)) {
            sql.add("UPDATE ducklake_data_file SET file_size_bytes = file_size_bytes + 1");
        }
        if (spec.faults.contains(Fault.PATH_OUTSIDE_DATA)) {
            sql.add("UPDATE ducklake_table SET path = '../../../elsewhere/'");
        }
        sql.addAll(spec.lakeSql);
        Engine.shared().write(directory.resolve(LAKE), spec.storageVersion, sql);
    }

    private List<Entry> entries(Observations table) throws IOException {
        var files = new ArrayList<Entry>();
        files.add(entry(METADATA, "required", null));
        files.add(entry(LAKE, "required", null));
        var extras = new ArrayList<>(spec.extraFiles);
        for (int i = 0; i < spec.lazyFiles; i++) {
            extras.add(new ExtraFile(
                    "search/part-" + i + ".bin", spec.lazySize, "lazy", ((long) id.hashCode() << 32) + i));
        }
        for (ExtraFile extra : extras) {
            appendNoise(directory.resolve(extra.path()), extra.size(), extra.seed());
            files.add(entry(extra.path(), extra.tier(), null));
        }
        for (Part part : table.all()) {
            if (!spec.faults.contains(Fault.UNLISTED_DATA_FILE)
                    || !part.equals(table.live().getLast())) {
                files.add(entry(part.path(), "remote", part.edition().equals(id) ? null : part.edition()));
            }
        }
        for (String path : spec.extraData) {
            files.add(entry(path, "remote", null));
        }
        files.sort(Comparator.comparing(Entry::root).reversed().thenComparing(Entry::path));
        return files;
    }

    private Entry entry(String path, String tier, @Nullable String carriedFrom) throws IOException {
        boolean isData = tier.equals("remote");
        Path file = (isData ? data : directory).resolve(path);
        return new Entry(path, Files.size(file), Digests.of(file), isData ? "data" : "edition", tier, carriedFrom);
    }

    /** Both databases are written alike, and the first header of a fresh file says how. */
    private int storageVersion() throws IOException {
        try (var file = new RandomAccessFile(directory.resolve(LAKE).toFile(), "r")) {
            file.seek(4096 + 56);
            int field = file.read();
            return field >= 64 ? field : Math.max(64, field + 61);
        }
    }

    static void appendNoise(Path file, long size, long seed) throws IOException {
        Files.createDirectories(file.getParent());
        var random = new SplittableRandom(seed);
        byte[] block = new byte[(int) Math.min(size, 1 << 20)];
        try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            for (long left = size; left > 0; left -= block.length) {
                random.nextBytes(block);
                out.write(block, 0, (int) Math.min(left, block.length));
            }
        }
    }
}
