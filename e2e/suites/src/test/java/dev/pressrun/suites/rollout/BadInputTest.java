package dev.pressrun.suites.rollout;

import static dev.pressrun.suites.harness.Waits.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pressrun.crds.Reason;
import dev.pressrun.producer.EditionSpec;
import dev.pressrun.producer.Fault;
import dev.pressrun.producer.SealedEdition;
import dev.pressrun.suites.harness.ClusterTest;
import dev.pressrun.suites.harness.Site;
import dev.pressrun.suites.harness.Traffic;
import dev.pressrun.suites.harness.Workload;
import dev.pressrun.testkit.Minio;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** What {@code kubectl describe} tells the person on duty. */
@ClusterTest
class BadInputTest {
    private final Workload api = Workload.deployment("api");

    @Test
    void missingBucketIsNamed(Site site) {
        site.apply(api.replicas(0), site.product("census", api).spec("catalog: {url: 's3://no-such-bucket'}"));

        awaitDescription(site, Reason.BUCKET_NOT_FOUND.toString(), "no-such-bucket");
    }

    @Test
    void wrongCredentialsAreNamedButNotShown(Site site) {
        site.release("census", 100);
        site.secret(Site.SECRET, Map.of("AWS_ACCESS_KEY_ID", Minio.ACCESS_KEY, "AWS_SECRET_ACCESS_KEY", "mistyped"));

        site.apply(api.replicas(0), site.product("census", api));

        awaitDescription(site, Reason.ACCESS_DENIED.toString(), site.bucket().url());
        assertThat(site.kubectl("describe", "pressrun")).doesNotContain("mistyped");
    }

    @Test
    void bucketWithNoInventoryIsNamed(Site site) {
        site.apply(api.replicas(0), site.product("census", api));

        awaitDescription(site, Reason.INVENTORY_INVALID.toString(), "catalog.json");
    }

    @Test
    void unknownProductIsNamed(Site site) {
        site.release("census", 100);

        site.apply(api.replicas(0), site.product("census", api).spec("productId: cencus"));

        awaitDescription(site, Reason.UNKNOWN_PRODUCT.toString(), "cencus", "Did you mean \"census\"");
    }

    @Test
    void flippedBitIsNamedAndNeverServed(Site site) {
        Consumer<SealedEdition> flip = rewrite(site, "metadata.duckdb", bytes -> {
            bytes[bytes.length / 2] ^= 1;
            return bytes;
        });

        releaseBad(site, EditionSpec.figure(200), flip, "metadata.duckdb", "sha256");
    }

    @Test
    void shortFileIsNamedAndNeverServed(Site site) {
        Consumer<SealedEdition> cut = rewrite(site, "tables.ducklake", bytes -> Arrays.copyOf(bytes, 4321));

        releaseBad(site, EditionSpec.figure(200), cut, "tables.ducklake", "4,?321");
    }

    @Test
    void missingFileIsNamedAndNeverServed(Site site) {
        Consumer<SealedEdition> delete = bad -> site.bucket().delete(bad.key("search/part-0.bin"));

        releaseBad(site, EditionSpec.figure(200), delete, "search/part-0.bin", "WaitingForFiles");
    }

    @Test
    void unlistedFileIsNamedAndNeverServed(Site site) {
        releaseBad(site, EditionSpec.figure(200).fault(Fault.UNLISTED_DATA_FILE), _ -> {}, "\\.parquet", "manifest");
    }

    @Test
    void manifestThatIsNotTheInventorysIsNamedAndNeverServed(Site site) {
        Consumer<SealedEdition> edit =
                rewrite(site, "manifest.json", bytes -> (new String(bytes, UTF_8) + "\n").getBytes(UTF_8));

        releaseBad(site, EditionSpec.figure(200), edit, "manifest.json", "SHA-256");
    }

    @Test
    void manifestOfANewerMajorVersionIsNamedAndNeverServed(Site site) {
        EditionSpec newer = EditionSpec.figure(200).editManifest(manifest -> manifest.put("format_version", "4.0"));

        releaseBad(site, newer, _ -> {}, "manifest.json", "4\\.0");
    }

    private void releaseBad(Site site, EditionSpec spec, Consumer<SealedEdition> damage, String... patterns) {
        SealedEdition good = site.release("census", 100);
        site.apply(api, site.product("census", api));
        site.awaitServing(good);
        var pods = site.fleet(api).podUids();
        Traffic traffic = site.fleet(api).traffic("census");

        SealedEdition bad = site.catalog().release("census", spec);
        site.publisher().publishFiles();
        damage.accept(bad);
        site.publisher().publishInventory();

        awaitDescription(site, patterns);
        site.awaitPolls(2);
        assertThat(traffic.figuresWithNoFailure()).containsExactly(100L);
        assertThat(site.fleet(api).podUids()).containsAll(pods);
        assertThat(site.status("census").servingEdition()).isEqualTo(good.id());
    }

    /** The store keeps no digest of the new bytes, so only Pressrun's own checks can tell. */
    private static Consumer<SealedEdition> rewrite(Site site, String file, UnaryOperator<byte[]> change) {
        return edition -> site.bucket()
                .putWithoutDigest(edition.key(file), change.apply(site.bucket().get(edition.key(file))));
    }

    private static void awaitDescription(Site site, String... patterns) {
        await("a status that matches " + Arrays.toString(patterns), () -> {
            for (String pattern : patterns) {
                assertThat(site.status("census").conditions().toString()).containsPattern(pattern);
            }
        });
        String description = site.kubectl("describe", "product", "census");
        for (String pattern : patterns) {
            assertThat(description).containsPattern(pattern);
        }
        assertThat(description).doesNotContain("Exception", "\tat ");
    }
}
