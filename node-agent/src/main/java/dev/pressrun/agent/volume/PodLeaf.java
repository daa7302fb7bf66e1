package dev.pressrun.agent.volume;

import dev.pressrun.catalog.id.Keys;
import dev.pressrun.catalog.id.Sha256;
import dev.pressrun.catalog.json.Decoder;
import dev.pressrun.catalog.json.Fields;
import dev.pressrun.catalog.json.FormatException;
import dev.pressrun.catalog.json.Json;
import dev.pressrun.catalog.manifest.Manifest;
import dev.pressrun.catalog.manifest.Manifests;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A product's leaf in the pod's own Inventory: its one edition, live. It follows from the manifest alone. */
public record PodLeaf(
        String productId,
        String kind,
        String lifecycle,
        String editionId,
        @Nullable String previous,
        Sha256 manifestSha256,
        String schemaVersion,
        Instant sealed) {

    private record Statcat(Optional<String> kind, Optional<String> lifecycle) {}

    public static PodLeaf of(Manifests.Fetched fetched) {
        Manifest manifest = fetched.manifest();
        Optional<Statcat> statcat = statcat(fetched.bytes());
        return new PodLeaf(
                manifest.productId(),
                statcat.flatMap(Statcat::kind).filter("structure"::equals).orElse("data"),
                statcat.flatMap(Statcat::lifecycle).filter("final"::equals).orElse("revisable"),
                manifest.editionId(),
                manifest.previous(),
                fetched.sha256(),
                manifest.schemaVersion(),
                manifest.createdAt().truncatedTo(ChronoUnit.SECONDS));
    }

    byte[] encode() throws IOException {
        return JsonObject.bytes(leaf -> leaf.text("format_version", PodInventory.FORMAT_VERSION)
                .text("product_id", productId)
                .text("kind", kind)
                .text("lifecycle", lifecycle)
                .objects(
                        "editions",
                        List.of(live -> live.text("edition_id", editionId)
                                .text("previous", previous)
                                .text("state", "live")
                                .text("manifest_sha256", manifestSha256.hex())
                                .text("schema_version", schemaVersion)
                                .text("state_changed_at", sealed.toString()))));
    }

    private static Optional<Statcat> statcat(byte[] manifest) {
        try {
            return Json.decode(Keys.MANIFEST, manifest, only("extensions", only("statcat", PodLeaf::section)))
                    .flatMap(section -> section);
        } catch (FormatException _) {
            return Optional.empty(); // An extension may have any shape; judging this one is the server's job.
        }
    }

    private static Statcat section(Json json) throws IOException {
        Fields fields = json.fields();
        var kind = fields.optional("kind", Decoder.nullable(Json::string));
        var lifecycle = fields.optional("lifecycle", Decoder.nullable(Json::string));
        fields.read();
        return new Statcat(kind.orElse(Optional.empty()), lifecycle.orElse(Optional.empty()));
    }

    private static <T> Decoder<Optional<T>> only(String name, Decoder<T> decoder) {
        return json -> {
            Fields fields = json.fields();
            Fields.Field<T> field = fields.optional(name, decoder);
            fields.read();
            return field.find();
        };
    }
}
