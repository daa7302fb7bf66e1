package dev.pressrun.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pressrun.catalog.id.Sha256;
import dev.pressrun.producer.EditionSpec;
import dev.pressrun.producer.SampleCatalog;
import dev.pressrun.producer.SealedEdition;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PullCommandTest {
    private record Run(int status, String out, String err) {}

    @TempDir
    Path directory;

    private SampleCatalog catalog;
    private Path into;

    @BeforeEach
    void createCatalog() {
        catalog = SampleCatalog.at(directory.resolve("catalog"));
        into = directory.resolve("volume");
    }

    @Test
    void pullsTheLiveEditionBesideOtherProductsAndPassesCheck() throws IOException {
        SealedEdition old = catalog.release("census", 1);
        SealedEdition trade = catalog.release("trade", 1);
        assertThat(pull("census", "--layout", "local").status()).isZero();
        assertThat(pull("trade").status()).isZero();
        SealedEdition live = catalog.release("census", 2);

        assertThat(pull("census", "--layout", "local").out()).contains("is now at edition " + live.id());

        assertThat(into.resolve("current.json"))
                .content()
                .contains(live.id(), trade.id())
                .doesNotContain(old.id());
        assertThat(run("check", into.resolve("current/census").toString()).status())
                .isZero();
        assertThat(run("inventory", into.toString()).out()).contains(live.id(), trade.id());
        assertThat(into.resolve(old.key(""))).exists();
        assertThat(pull("census", "--layout", "local", "--drain", "0s").out()).contains("was already at");
        assertThat(into.resolve(old.key(""))).doesNotExist();
        assertThat(pull("census", "--edition", old.id(), "-o", "json").out()).contains(old.manifestSha256());
    }

    @Test
    void embargoedAndUnknownAreRefusedInTheSameWords() {
        SealedEdition withdrawn = catalog.release("census", 1);
        catalog.withdraw(withdrawn);
        SealedEdition secret = catalog.seal("census", 2);
        catalog.embargo(secret, catalog.seal("unannounced", 1));
        String unknown = UUID.randomUUID().toString();

        assertThat(refusal("census", "--edition", secret.id()).replace(secret.id(), unknown))
                .isEqualTo(refusal("census", "--edition", unknown));
        assertThat(refusal("unannounced").replace("unannounced", "nothing")).isEqualTo(refusal("nothing"));
        assertThat(refusal("census", "--edition", withdrawn.id())).contains("withdrawn");
        assertThat(refusal("census")).contains("no live edition").doesNotContain(secret.id());
        assertThat(into).doesNotExist();
    }

    @Test
    void badEditionGetsOneMessageAndChangesNothing() throws IOException {
        catalog.release("census", 1);
        pull("census");
        String served = Files.readString(into.resolve("current.json"));
        SealedEdition bad = catalog.release("census", 2);
        Path part = bad.directory().resolve("search/part-0.bin");

        Files.write(part, new byte[1024]);
        assertThat(refusal("census")).contains("search/part-0.bin", "sha256");
        Files.write(part, new byte[5]);
        assertThat(refusal("census")).contains("search/part-0.bin", "has 5 bytes");
        Files.delete(part);
        assertThat(refusal("census")).contains("search/part-0.bin", "is missing");
        Files.writeString(bad.directory().resolve("manifest.json"), " ", StandardOpenOption.APPEND);
        into = directory.resolve("another");
        assertThat(refusal("census")).contains("manifest.json", "not the manifest that the Inventory records");

        assertThat(directory.resolve("volume/current.json")).hasContent(served);
        assertThat(directory.resolve("volume").resolve(bad.key(""))).doesNotExist();
    }

    @Test
    void changedByteOfParquetThatStaysInTheCatalogIsFoundByPullAndCheck() throws IOException {
        SealedEdition edition = catalog.release("census", 1);
        String name = edition.dataFiles().getFirst();
        byte[] bytes = Files.readAllBytes(edition.dataDirectory().resolve(name));
        bytes[bytes.length / 2] ^= 1;
        Files.write(edition.dataDirectory().resolve(name), bytes);
        String sealed = edition.directory().toString();

        assertThat(refusal("census", "--layout", "remote-data")).contains(name, "sha256");
        assertThat(run("check", sealed, "--remote", sealed).out()).contains("remote: ../data/" + name, "sha256");
    }

    @Test
    void linkThatAKillLeftBehindIsMendedBeforeItsEditionGoes() throws IOException {
        SealedEdition old = catalog.release("census", 1);
        pull("census");
        Path link = into.resolve("current/census");
        Path stale = Files.readSymbolicLink(link);
        SealedEdition served = catalog.release("census", 2);
        pull("census");
        Files.delete(link);
        Files.createSymbolicLink(link, stale);
        Files.delete(catalog.release("census", 3).directory().resolve("search/part-0.bin"));

        refusal("census", "--drain", "0s");

        assertThat(into.resolve(old.key(""))).doesNotExist();
        assertThat(link.toRealPath()).hasFileName(served.id());
    }

    @Test
    void unfinishedDownloadsGoWhenNothingWillResumeThem() throws IOException {
        SealedEdition old = catalog.release("census", 1);
        pull("census", "--layout", "local");
        Path data = into.resolve(old.dataKey(old.dataFiles().getFirst()));
        Path partials = into.resolve(".pressrun/partial");
        Path partial = partials.resolve(Sha256.of(Files.readAllBytes(data)).hex());

        Files.move(data, partial);
        assertThat(pull("census", "--layout", "remote-data").status()).isZero();
        assertThat(partials).as("after a change of layout").isEmptyDirectory();

        Files.createFile(partial);
        catalog.release("census", 2);
        assertThat(pull("census", "--layout", "remote-data", "--drain", "0s").status())
                .isZero();
        assertThat(partials).as("after its edition has gone").isEmptyDirectory();
    }

    @Test
    void twoLiveSchemasNeedAChoice() {
        catalog.release("census", 1);
        SealedEdition next = catalog.release("census", EditionSpec.figure(2).schemaVersion("2.53"));

        assertThat(refusal("census")).contains("2.52, 2.53", "--schema-version");
        assertThat(pull("census", "--schema-version", "2.53").out()).contains(next.id());
        assertThat(pull("census", "--layout", "both").status()).isEqualTo(Main.WRONG_USAGE);
    }

    private String refusal(String product, String... more) {
        Run run = pull(product, more);
        assertThat(run.status()).isEqualTo(Main.FAILED);
        assertThat(run.err()).hasLineCount(1);
        return run.err();
    }

    private Run pull(String product, String... more) {
        Stream<String> always =
                Stream.of("pull", catalog.directory().toString(), "--product", product, "--into", into.toString());
        return run(Stream.concat(always, Stream.of(more)).toArray(String[]::new));
    }

    private static Run run(String... args) {
        var out = new StringWriter();
        var err = new StringWriter();
        return new Run(Main.run(new PrintWriter(out), new PrintWriter(err), args), out.toString(), err.toString());
    }
}
