package dev.pressrun.conformance;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.core.type.TypeReference;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What DuckLake answered about one edition. {@code lakeFindings} are subjects. */
record LakeAnswers(boolean passesLakeCheck, List<String> lakeFindings, Map<String, Table> tables) {
    /** @param rows each value as text; null where DuckLake cannot read its own table */
    record Table(
            long count,
            List<String> files,
            List<Column> columns,
            @Nullable List<List<@Nullable String>> rows,
            List<Where> where) {
        Table {
            where = requireNonNullElse(where, List.of());
        }
    }

    /** @param type as DuckDB names it */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    record Column(String name, String type) {}

    /** @param mustInclude the indexes of the files that hold a match */
    record Where(String condition, List<Integer> mustInclude) {}

    /** By product and edition. */
    static Map<String, Map<String, LakeAnswers>> read(Path file) throws IOException {
        return Case.JSON.readValue(file.toFile(), new TypeReference<>() {});
    }
}
