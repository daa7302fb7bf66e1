package dev.pressrun.conformance;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs {@code pressrun} on one edition of a catalog, with the arguments and the JSON that the docs give users. */
record Commands(Path catalog, String product, String edition) {
    private static final JsonMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    record Run(int status, String out, String error) {
        <T> T json(Class<T> type) throws IOException {
            if (out.isEmpty()) {
                throw new IOException(error);
            }
            return JSON.readValue(out, type);
        }
    }

    record Verdict(List<Finding> findings) {
        record Finding(String check, String subject) {}
    }

    record Tables(List<Table> tables) {}

    record Table(String name, long rows, List<Column> columns) {}

    record Column(String name, String type, @Nullable List<Column> children) {}

    record Listing(List<File> files, long deletedRows, long inlinedRows) {
        List<String> paths() {
            return files.stream().map(File::path).toList();
        }
    }

    record File(String path, long rows) {}

    record Receipt(List<Exported> tables) {}

    record Exported(String path, long rows, List<File> files) {}

    Run check() {
        return run(Stream.of(
                "check",
                catalog.resolve("products").resolve(product).resolve(edition).toString()));
    }

    List<Table> tables() throws IOException {
        return onCatalog("tables").json(Tables.class).tables();
    }

    Listing files(String table) throws IOException {
        return onCatalog("files", "--table=" + table).json(Listing.class);
    }

    Listing files(String table, String condition) throws IOException {
        return onCatalog("files", "--table=" + table, "--where=" + condition).json(Listing.class);
    }

    Run export(String table, Path to) {
        return onCatalog("export", "--table=" + table, "--to=" + to);
    }

    private Run onCatalog(String verb, String... options) {
        return run(Stream.concat(
                Stream.of(verb, catalog.toString(), "--product", product, "--edition", edition), Stream.of(options)));
    }

    private static Run run(Stream<String> arguments) {
        var out = new StringWriter();
        var error = new StringWriter();
        int status = dev.pressrun.cli.Main.run(
                new PrintWriter(out),
                new PrintWriter(error),
                Stream.concat(arguments, Stream.of("-o", "json")).toArray(String[]::new));
        return new Run(status, out.toString(), error.toString().strip());
    }
}
