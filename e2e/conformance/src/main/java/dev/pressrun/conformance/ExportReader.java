package dev.pressrun.conformance;

import static java.util.Objects.requireNonNullElse;

import dev.pressrun.catalog.duckdb.Engine;
import dev.pressrun.catalog.duckdb.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads what the commands give as a user's DuckDB would, and puts it in the terms of DuckLake's answers. */
record ExportReader(Engine engine) {
    /** DuckDB knows the lake's other type names, and means the same by them. */
    private static final Map<String, String> RENAMED =
            Map.of("int8", "TINYINT", "float32", "FLOAT", "float64", "DOUBLE");

    /** A column of {@code tables} as DuckDB would describe it. */
    LakeAnswers.Column describe(Commands.Column column) throws IOException {
        return new LakeAnswers.Column(column.name(), canonical(sqlType(column)));
    }

    /** Releases of DuckDB differ in which field names they quote. */
    String canonical(String type) throws IOException {
        return engine.list("SELECT typeof(CAST(NULL AS " + type + "))", row -> row.getString(1))
                .getFirst();
    }

    /** With {@code hive}, a directory's value takes the place of the column in the files. */
    List<List<@Nullable String>> rows(
            Path export, Commands.Exported table, List<LakeAnswers.Column> columns, boolean hive) throws IOException {
        if (table.files().isEmpty()) {
            return List.of();
        }
        String values = columns.stream()
                .map(column -> "replace(CAST(%s AS VARCHAR), chr(0), '<0>')".formatted(Sql.identifier(column.name())))
                .collect(Collectors.joining(", "));
        String files = Sql.literal(export.resolve(table.path()) + "/**/*.parquet");
        return engine.list(
                "SELECT %s FROM read_parquet(%s, hive_partitioning = %s, hive_types_autocast = false)"
                        .formatted(values, files, hive),
                row -> {
                    var texts = new ArrayList<@Nullable String>();
                    for (int i = 1; i <= columns.size(); i++) {
                        texts.add(row.getString(i));
                    }
                    return texts;
                });
    }

    private static String sqlType(Commands.Column column) {
        List<Commands.Column> parts = requireNonNullElse(column.children(), List.of());
        return switch (column.type()) {
            case "list" -> sqlType(parts.getFirst()) + "[]";
            case "map" -> "MAP(" + sqlType(parts.getFirst()) + ", " + sqlType(parts.getLast()) + ")";
            case "struct" ->
                parts.stream()
                        .map(part -> Sql.identifier(part.name()) + " " + sqlType(part))
                        .collect(Collectors.joining(", ", "STRUCT(", ")"));
            default -> RENAMED.getOrDefault(column.type(), column.type());
        };
    }
}
