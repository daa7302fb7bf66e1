package dev.pressrun.operator.selection;

import dev.pressrun.catalog.id.EditionId;
import dev.pressrun.catalog.id.Sha256;
import dev.pressrun.crds.Edition;
import dev.pressrun.crds.EditionSpec;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one Edition resource asks for. */
public record EditionIntent(
        String name,
        EditionSpec.Intent kind,
        EditionId edition,
        @Nullable Sha256 manifest) {
    public static EditionIntent of(Edition edition) {
        EditionSpec spec = edition.getSpec();
        String hash = spec.manifestSha256();
        return new EditionIntent(
                edition.getMetadata().getName(),
                spec.intentOrDefault(),
                EditionId.typed(spec.editionId()),
                hash == null ? null : new Sha256(hash.toLowerCase(Locale.ROOT)));
    }

    /** The Block Edition that names this id. It counts whatever hash it gives: when in doubt, the edition stays off. */
    public static Optional<EditionIntent> blocker(List<EditionIntent> intents, EditionId id) {
        return intents.stream()
                .filter(intent -> intent.kind() == EditionSpec.Intent.BLOCK
                        && intent.edition().equals(id))
                .min(Comparator.comparing(EditionIntent::name));
    }

    public boolean matches(EditionRef release) {
        return edition.equals(release.id()) && (manifest == null || manifest.equals(release.manifest()));
    }
}
