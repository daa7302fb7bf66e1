package dev.pressrun.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pressrun.catalog.inventory.InventoryReader;
import dev.pressrun.producer.EditionSpec;
import dev.pressrun.producer.SampleCatalog;
import dev.pressrun.producer.SealedEdition;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The replay passes the right answers about a sample edition, and fails each wrong one. */
class LakeReplayTest {
    @TempDir
    static Path folder;

    private static String right;

    @BeforeAll
    static void release() {
        SealedEdition edition = SampleCatalog.at(folder.resolve("catalog")).release("census", EditionSpec.figure(8));
        right = """
                {"census": {"%s": {"passes_lake_check": true, "lake_findings": [], "tables": {"stats.observations": {
                  "count": 8, "files": ["%s", "%s"],
                  "columns": [["year", "INTEGER"], ["region", "VARCHAR"], ["value", "BIGINT"]],
                  "where": [{"condition": "year = 2022", "must_include": [1]}],
                  "rows": [["2021", "R00000000", "1"], ["2021", "R00000001", "1"], ["2021", "R00000002", "1"],
                    ["2021", "R00000003", "1"], ["2022", "R00000000", "1"], ["2022", "R00000001", "1"],
                    ["2022", "R00000002", "1"], ["2022", "R00000003", "1"]]}}}}}
                """.formatted(
                        edition.id(),
                        edition.dataFiles().getFirst(),
                        edition.dataFiles().getLast());
    }

    @Test
    void rightAnswersPass() throws IOException {
        assertThat(replay(right)).endsWith("4 passed, 0 failed\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "passes_lake_check": true | "passes_lake_check": false | check: the exit status is 0
            "lake_findings": []       | "lake_findings": ["x"]     | check: the findings lack [lake x]
            BIGINT                    | INTEGER                    | tables: the tables lack
            year=2021/                | year=2020/                 | files stats.observations: the files lack
            "must_include": [1]       | "must_include": [0]        | year = 2022 rules out
            "2022", "R00000003"       | "2022", "R00000002"        | export stats.observations: the rows in the files lack
            """)
    void wrongAnswerFails(String part, String wrong, String reason) throws IOException {
        assertThat(replay(right.replace(part, wrong))).contains(reason).endsWith("3 passed, 1 failed\n");
    }

    private static String replay(String answers) throws IOException {
        Files.writeString(folder.resolve("expected.json"), answers);
        var out = new ByteArrayOutputStream();
        Main.run(List.of(folder), InventoryReader::refresh, new PrintStream(out, true, UTF_8));
        return out.toString(UTF_8);
    }
}
