package dev.pressrun.operator.status;

import dev.pressrun.catalog.manifest.Finding;
import java.util.List;
import java.util.stream.Collectors;

public final class Findings {
    private static final int SHOWN = 3;

    private Findings() {}

    /** The first few findings in one sentence. */
    public static String describe(List<Finding> findings) {
        return findings.stream().limit(SHOWN).map(Finding::toString).collect(Collectors.joining("; "))
                + (findings.size() > SHOWN ? "; and " + (findings.size() - SHOWN) + " more" : "");
    }
}
