package dev.pressrun.conformance;

import dev.pressrun.catalog.inventory.InventoryReader;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Replays folders of Inventory cases and of lakes. It fails if any case does, or if a folder has none. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws IOException {
        System.exit(run(Stream.of(args).map(Path::of).toList(), InventoryReader::refresh, System.out) ? 0 : 1);
    }

    static boolean run(List<Path> folders, Replay.Update update, PrintStream out) throws IOException {
        var results = new Results(out);
        boolean complete = true;
        for (Path folder : folders) {
            int before = results.count();
            if (RecordedLakes.isIn(folder)) {
                RecordedLakes.replay(folder, results);
            } else {
                for (Path file : cases(folder)) {
                    results.add(
                            String.valueOf(file.getFileName()), () -> Replay.firstDifference(Case.read(file), update));
                }
            }
            if (results.count() == before) {
                out.println("There are no cases in " + folder + "; name a folder of them with CASES=dir");
                complete = false;
            }
        }
        return results.finish() && complete;
    }

    private static List<Path> cases(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".json"))
                    .sorted()
                    .toList();
        }
    }
}
