package dev.pressrun.producer;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** What to seal. Start with {@link #figure}; every other method changes this spec and returns it. */
public final class EditionSpec {
    public static final String DEFAULT_SCHEMA_VERSION = "2.52";

    record ExtraFile(String path, long size, String tier, long seed) {}

    final long figure;
    final Set<Fault> faults = EnumSet.noneOf(Fault.class);
    final List<ExtraFile> extraFiles = new ArrayList<>();
    final List<String> metadataSql = new ArrayList<>();
    final List<String> lakeSql = new ArrayList<>();
    final List<String> extraData = new ArrayList<>();
    String schemaVersion = DEFAULT_SCHEMA_VERSION;
    String storageVersion = "v1.5.0";
    long metadataSize;
    int codes = 4;
    int lazyFiles = 2;
    long lazySize = 1024;
    int dataFiles = 2;
    int carriedFiles = 1;
    int rowsPerFile = 4;
    boolean keepHistory;
    boolean hollow;
    Consumer<ObjectNode> manifestEdit = _ -> {};

    private EditionSpec(long figure) {
        this.figure = figure;
    }

    /** An edition whose {@code sum(value)} over {@code stats.observations} is {@code figure}. */
    public static EditionSpec figure(long figure) {
        return new EditionSpec(figure);
    }

    public EditionSpec schemaVersion(String version) {
        schemaVersion = version;
        return this;
    }

    /** DuckDB's {@code STORAGE_VERSION}, such as {@code latest}. The default is one that DuckDB 1.5 opens. */
    public EditionSpec storageVersion(String version) {
        storageVersion = version;
        return this;
    }

    /** Grows {@code metadata.duckdb} to this size with unused, incompressible blocks. */
    public EditionSpec metadataSize(long bytes) {
        metadataSize = bytes;
        return this;
    }

    /** The size of the codelist of regions, and of a hierarchy that refers to each code. The default is four. */
    public EditionSpec codes(int count) {
        codes = count;
        return this;
    }

    /** Adds a required file of noise. The same size and seed give the same bytes in any edition. */
    public EditionSpec file(String path, long size, long seed) {
        extraFiles.add(new ExtraFile(path, size, "required", seed));
        return this;
    }

    /** As {@link #file}, in the lazy tier. */
    public EditionSpec lazyFile(String path, long size, long seed) {
        extraFiles.add(new ExtraFile(path, size, "lazy", seed));
        return this;
    }

    /** The files {@code search/part-<n>.bin}, counted from 0 and new in each edition. The default is two of 1 KiB. */
    public EditionSpec lazyFiles(int count, long size) {
        lazyFiles = count;
        lazySize = size;
        return this;
    }

    /**
     * The table has {@code count} live files, one for each year. The first {@code carried} are the previous edition's,
     * if there is one, and the others replace its files. The default is two, with one carried.
     */
    public EditionSpec dataFiles(int count, int carried) {
        if (carried < 0 || carried >= count) {
            throw new IllegalArgumentException("at least one data file must be new, to make up the figure");
        }
        dataFiles = count;
        carriedFiles = carried;
        return this;
    }

    public EditionSpec rowsPerFile(int rows) {
        rowsPerFile = rows;
        return this;
    }

    /** Keeps the replaced files in the lake's earlier snapshot, and so in the manifest. By default they expire. */
    public EditionSpec keepHistory() {
        keepHistory = true;
        return this;
    }

    /**
     * Writes a few bytes of noise in place of each database and Parquet file, which is far quicker. The
     * edition is whole in a bucket, as the operator asks, but nothing can open it.
     */
    public EditionSpec hollow() {
        hollow = true;
        return this;
    }

    public EditionSpec fault(Fault fault) {
        faults.add(fault);
        return this;
    }

    /** SQL to run in {@code metadata.duckdb} just before it is sealed. */
    public EditionSpec metadataSql(String sql) {
        metadataSql.add(sql);
        return this;
    }

    /** SQL to run in {@code tables.ducklake} just before it is sealed. */
    public EditionSpec lakeSql(String sql) {
        lakeSql.add(sql);
        return this;
    }

    /** Lists in the manifest a file that the caller has put under the product's {@code data/}. */
    public EditionSpec listData(String path) {
        extraData.add(path);
        return this;
    }

    /** Changes the manifest just before it is written and hashed. */
    public EditionSpec editManifest(Consumer<ObjectNode> edit) {
        manifestEdit = manifestEdit.andThen(edit);
        return this;
    }
}
