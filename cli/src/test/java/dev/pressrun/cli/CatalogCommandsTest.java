package dev.pressrun.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.pressrun.producer.EditionSpec;
import dev.pressrun.producer.SampleCatalog;
import dev.pressrun.producer.SealedEdition;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The frame, and {@code inventory}, {@code push} and {@code prune} as a user meets them. */
class CatalogCommandsTest {
    private static final JsonMapper JSON = new JsonMapper();

    private static String catalog;
    private static SealedEdition retired;
    private static SealedEdition live;
    private static SealedEdition nextSchema;
    private static SealedEdition secret;

    @TempDir
    Path scratch;

    private record Ran(int status, String out, String err) {}

    @BeforeAll
    static void build(@TempDir Path directory) {
        catalog = directory.toString();
        var sample = SampleCatalog.at(directory, Clock.offset(Clock.systemUTC(), Duration.ofDays(-100)));
        retired = sample.release("census", 1);
        live = sample.release("census", 2);
        sample.retire(retired);
        nextSchema = sample.release("census", EditionSpec.figure(3).schemaVersion("2.53"));
        secret = sample.seal("census", 4);
        sample.embargo(secret);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            inventry                                | 2 | did you mean inventory?
            inventory                               | 2 | CATALOG
            inventory . -o yaml                     | 2 | yaml
            prune .                                 | 2 | --window
            prune . --restore --delete              | 2 | not both
            prune . --window 35                     | 2 | is not a duration
            prune . --window 3m                     | 2 | --short-window
            prune . --window 1d --trash 0s          | 2 | longer than zero
            prune . --window 0s                     | 2 | longer than zero
            prune . --window 1d --product ../x      | 2 | not a valid product id
            push s3://bucket .                      | 2 | local directory
            inventory no-such-directory             | 1 | there is no directory
            inventory src                           | 1 | there is no Inventory
            inventory gs://bucket                   | 1 | is not a catalog
            push src target/never-made              | 1 | there is no Inventory
            """)
    void badInputGetsOneLine(String command, int status, String cause) {
        Ran ran = run(command.split(" "));

        assertThat(ran.status()).isEqualTo(status);
        assertThat(ran.out()).isEmpty();
        assertThat(ran.err()).hasLineCount(1).startsWith("pressrun: ").contains(cause);
    }

    @Test
    void helpVersionAndCompletionAnswer() {
        assertThat(run("--help").out()).contains("inventory", "prune", "push");
        assertThat(run("prune", "--help").out()).contains("--upload-grace", "--endpoint");
        assertThat(run("--version").out()).startsWith("pressrun ");
        assertThat(run("completion").out()).contains("--upload-grace");
        assertThat(run().status()).isEqualTo(Main.WRONG_USAGE);
    }

    @Test
    void outputThatCannotBeWrittenIsAFailure() {
        var closed = new PrintWriter(new StringWriter());
        closed.close();

        assertThat(Main.run(closed, new PrintWriter(new StringWriter()), "inventory", catalog))
                .isEqualTo(Main.FAILED);
    }

    @Test
    void inventoryShowsLiveEditionsAndNoOthers() throws IOException {
        assertThat(run("inventory", catalog).out())
                .contains(live.id(), nextSchema.id())
                .doesNotContain(secret.id());
        assertThat(JSON.readTree(run("inventory", catalog, "--schema-version", "2.52", "-o", "json")
                        .out()))
                .isEqualTo(JSON.readTree("{\"seq\":5,\"restoreEpoch\":0,\"live\":{\"census\":{\"editionId\":\""
                        + live.id() + "\",\"manifestSha256\":\"" + live.manifestSha256() + "\"}}}"));
        assertThat(run("inventory", catalog, "-o", "json").err()).contains("2.52, 2.53", "--schema-version");
    }

    @Test
    void pushedCopyHasTheSameInventoryUntilALeafIsLost() throws IOException {
        String copy = scratch.resolve("new/copy").toString();

        assertThat(run("push", catalog, copy).out()).contains("Sent ", "Inventory version 5");
        assertThat(run("push", catalog, copy).out()).startsWith("Nothing to send");
        assertThat(run("inventory", copy)).isEqualTo(run("inventory", catalog));

        Files.move(Path.of(copy, "inventory/leaves"), scratch.resolve("leaves"));
        Ran ran = run("inventory", copy, "-o", "json");
        assertThat(ran.status()).isEqualTo(Main.FAILED);
        assertThat(ran.err()).contains("\"census\"", "is missing");
    }

    @Test
    void pruneKeepsItsDocumentAndItsLogApart() throws IOException {
        Ran ran = prune("-o", "json");

        JsonNode document = JSON.readTree(ran.out());
        assertThat(document.fieldNames()).toIterable().containsExactly("deletions", "spared");
        assertThat(document.at("/deletions/0").fieldNames()).toIterable().containsExactly("path", "size", "reason");
        assertThat(document.findValuesAsText("path")).contains(retired.key("manifest.json"));
        List<JsonNode> log =
                JSON.readerFor(JsonNode.class).<JsonNode>readValues(ran.err()).readAll();
        assertThat(log).hasSize(document.get("deletions").size() + 1).hasSize((int)
                ran.err().lines().count());
        assertThat(log.getLast().get("bytes").asLong())
                .isEqualTo(document.findValues("size").stream()
                        .mapToLong(JsonNode::asLong)
                        .sum());
        assertThat(retired.directory()).isNotEmptyDirectory();
    }

    @Test
    void dryRunTellsPeopleWhatWouldGo() {
        Path log = scratch.resolve("log");

        Ran ran = prune("--log", log.toString());

        assertThat(ran.out()).contains("retired edition " + retired.id(), "Add --delete");
        assertThat(ran.err()).isEmpty();
        assertThat(log).content().contains("gc.planned");
    }

    @Test
    void restoreNeedsNoWindowAndSaysWhatCameBack() throws IOException {
        Path copy = scratch.resolve("copy");
        run("push", catalog, copy.toString());
        Path stray = Files.writeString(copy.resolve("products/census/data/stray.parquet"), "x");

        await().atMost(Duration.ofMinutes(2))
                .untilAsserted(
                        () -> assertThat(run("prune", copy.toString(), "--window=35d", "--upload-grace=1s", "--delete")
                                        .out())
                                .contains("stay in .pressrun-trash/ for 7d", "Deleted 1 object"));
        assertThat(stray).doesNotExist();

        assertThat(JSON.readTree(run("prune", copy.toString(), "--restore", "-o", "json")
                                .out())
                        .get("restored"))
                .isEqualTo(JSON.readTree("[{\"path\":\"products/census/data/stray.parquet\",\"size\":1}]"));
        assertThat(stray).hasContent("x");
        assertThat(run("prune", copy.toString(), "--restore").out()).contains("Nothing was put back");
    }

    @Test
    void pruneTakesItsListsFromAnArgumentFile() throws IOException {
        Path arguments = Files.write(
                scratch.resolve("arguments"),
                List.of(
                        "--product=census",
                        "--product=other",
                        "--keep=" + retired.id().toUpperCase(Locale.ROOT)));

        assertThat(prune("@" + arguments).out())
                .contains(
                        "other: the catalog has no such product", "1 retired edition still kept", "Nothing to delete");
    }

    private static Ran prune(String... more) {
        return run(Stream.concat(Stream.of("prune", catalog, "--window", "35d", "--keep-roots", "2"), Stream.of(more))
                .toArray(String[]::new));
    }

    private static Ran run(String... args) {
        var out = new StringWriter();
        var err = new StringWriter();
        int status = Main.run(new PrintWriter(out), new PrintWriter(err), args);
        return new Ran(status, out.toString(), err.toString());
    }
}
