package dev.pressrun.operator.settings;

import dev.pressrun.catalog.id.Sha256;
import java.nio.charset.StandardCharsets;

/** A short hash of a text. */
public final class Fingerprint {
    private Fingerprint() {}

    public static String of(String text) {
        return Sha256.of(text.getBytes(StandardCharsets.UTF_8)).hex().substring(0, 12);
    }
}
