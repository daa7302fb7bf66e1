package dev.pressrun.cli;

import dev.pressrun.catalog.duckdb.Engine;
import dev.pressrun.catalog.id.Sha256;
import dev.pressrun.catalog.json.Parsers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;

/** Has another core set up what a command will need, while the main thread reads the arguments. Nothing is contacted. */
final class Warmup {
    private Warmup() {}

    static void startFor(String verb) {
        switch (verb) {
            case "tables", "files", "diff", "check", "export" -> inBackground(Engine::load);
            case "pull" ->
                inBackground(() -> {
                    reading();
                    Engine.load();
                });
            default -> {}
        }
    }

    private static void reading() {
        Sha256.of(new byte[0]);
        try {
            Parsers.factory().build().createParser("").close();
            URI.create("http://" + InetAddress.ofLiteral("127.0.0.1").getHostAddress())
                    .toURL()
                    .openConnection();
        } catch (IOException _) {
            // The command meets it again, and reports it.
        }
    }

    private static void inBackground(Runnable work) {
        Thread.ofPlatform().daemon().start(work);
    }
}
