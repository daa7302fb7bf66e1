package dev.pressrun.conformance;

import dev.pressrun.catalog.id.Printable;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Optional;

/** Prints a line for each case, and the counts at the end. */
final class Results {
    @FunctionalInterface
    interface Comparison {
        /** Empty if our answer is the recorded one. */
        Optional<String> difference() throws IOException;
    }

    private final PrintStream out;
    private int passed;
    private int failed;

    Results(PrintStream out) {
        this.out = out;
    }

    void add(String name, Comparison comparison) {
        Optional<String> difference;
        try {
            difference = comparison.difference();
        } catch (IOException | RuntimeException e) {
            difference = Optional.of(
                    "cannot be replayed: " + e.toString().lines().findFirst().orElse(""));
        }
        out.println((difference.isEmpty() ? "ok    " : "FAIL  ")
                + Printable.of(name + difference.map(": "::concat).orElse("")));
        passed += difference.isEmpty() ? 1 : 0;
        failed += difference.isEmpty() ? 0 : 1;
    }

    int count() {
        return passed + failed;
    }

    /** Whether every case passed. */
    boolean finish() {
        out.println(passed + " passed, " + failed + " failed");
        return failed == 0;
    }
}
