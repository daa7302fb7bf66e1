package dev.pressrun.producer;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** The sample producer for shell scripts. */
@Command(
        name = "sample-producer",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        description = "Writes a catalog whose figures are generated.")
public final class Main {
    enum Then {
        RELEASE,
        EMBARGO,
        NOTHING
    }

    public static void main(String[] args) {
        System.exit(commandLine().execute(args));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, command, _) -> {
                    command.getErr().println("sample-producer: " + failure.getMessage());
                    return 1;
                });
    }

    @Command(description = "Seals an edition and prints its id.")
    void seal(
            @Parameters(paramLabel = "DIR") Path directory,
            @Parameters(paramLabel = "PRODUCT") String product,
            @Option(names = "--figure", required = true) long figure,
            @Option(names = "--schema-version", defaultValue = EditionSpec.DEFAULT_SCHEMA_VERSION) String schema,
            @Option(names = "--metadata-size", paramLabel = "BYTES") long metadataSize,
            @Option(names = "--codes", defaultValue = "4") int codes,
            @Option(names = "--lazy-files", defaultValue = "2") int lazyFiles,
            @Option(names = "--lazy-size", paramLabel = "BYTES", defaultValue = "1024") long lazySize,
            @Option(names = "--fault", description = "${COMPLETION-CANDIDATES}") @Nullable Fault fault,
            @Option(names = "--then", defaultValue = "nothing", description = "${COMPLETION-CANDIDATES}") Then then) {
        EditionSpec spec = EditionSpec.figure(figure)
                .schemaVersion(schema)
                .metadataSize(metadataSize)
                .codes(codes)
                .lazyFiles(lazyFiles, lazySize);
        var catalog = SampleCatalog.at(directory);
        SealedEdition edition = catalog.seal(product, fault == null ? spec : spec.fault(fault));
        switch (then) {
            case RELEASE -> catalog.release(edition);
            case EMBARGO -> catalog.embargo(edition);
            case NOTHING -> {}
        }
        System.out.println(edition.id());
    }

    @Command(description = "Makes editions live, in one Inventory version.")
    void release(@Mixin Editions editions) {
        editions.commit(SampleCatalog::release);
    }

    @Command(description = "Withdraws editions.")
    void withdraw(@Mixin Editions editions) {
        editions.commit(SampleCatalog::withdraw);
    }

    @Command(description = "Turns editions into tombstones.")
    void retire(@Mixin Editions editions) {
        editions.commit(SampleCatalog::retire);
    }

    @Command(description = "Withdraws the live edition, and prints the id of the one that is live again.")
    void rollback(@Parameters(paramLabel = "DIR") Path directory, @Parameters(paramLabel = "PRODUCT") String product) {
        System.out.println(SampleCatalog.at(directory).rollBack(product).id());
    }

    @Command(description = "Uploads what changed, CURRENT last, with the credentials in the usual AWS variables.")
    void publish(
            @Parameters(paramLabel = "DIR") Path directory,
            @Parameters(paramLabel = "S3_URL") URI url,
            @Option(names = "--endpoint", required = true, defaultValue = "${env:AWS_ENDPOINT_URL}") URI endpoint) {
        try (S3Client s3 = S3Client.builder()
                .endpointOverride(endpoint)
                .forcePathStyle(true)
                .region(Region.of(Objects.requireNonNullElse(System.getenv("AWS_REGION"), "us-east-1")))
                .build()) {
            String bucket = url.getAuthority();
            if (s3.listBuckets().buckets().stream().noneMatch(b -> b.name().equals(bucket))) {
                s3.createBucket(create -> create.bucket(bucket));
            }
            List<String> sent = SampleCatalog.at(directory)
                    .publisher(s3, bucket, url.getPath().replaceFirst("^/", ""))
                    .publish();
            System.out.println("Uploaded " + sent.size() + " files to " + url);
        }
    }

    static final class Editions {
        @Parameters(index = "0", paramLabel = "DIR")
        Path directory;

        @Parameters(index = "1..*", arity = "1..*", paramLabel = "PRODUCT/EDITION")
        List<String> names;

        void commit(BiConsumer<SampleCatalog, SealedEdition[]> verb) {
            var catalog = SampleCatalog.at(directory);
            verb.accept(catalog, names.stream().map(name -> find(catalog, name)).toArray(SealedEdition[]::new));
        }

        private static SealedEdition find(SampleCatalog catalog, String name) {
            String[] parts = name.split("/", 2);
            if (parts.length != 2) {
                throw new IllegalArgumentException(name + " is not PRODUCT/EDITION");
            }
            return catalog.edition(parts[0], parts[1]);
        }
    }
}
