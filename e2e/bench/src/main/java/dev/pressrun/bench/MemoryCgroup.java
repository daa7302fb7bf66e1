package dev.pressrun.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A cgroup v1 below this process's own, with a memory limit as a container has. It needs root. */
record MemoryCgroup(Path directory) implements AutoCloseable {
    static MemoryCgroup create(long limitBytes) throws IOException {
        String own = Files.readAllLines(Path.of("/proc/self/cgroup")).stream()
                .filter(line -> line.contains(":memory:"))
                .map(line -> line.split(":", 3)[2])
                .findFirst()
                .orElseThrow(() -> new IOException("this benchmark needs root and cgroup v1"));
        Path directory = Files.createDirectory(Path.of(
                "/sys/fs/cgroup/memory",
                own,
                "pressrun-" + ProcessHandle.current().pid()));
        Files.writeString(directory.resolve("memory.limit_in_bytes"), Long.toString(limitBytes));
        Files.writeString(directory.resolve("memory.swappiness"), "0");
        return new MemoryCgroup(directory);
    }

    /** The command, run inside it. */
    List<String> around(List<String> command) {
        String join = "echo $$ >\"$0/cgroup.procs\" && exec \"$@\"";
        return Stream.concat(Stream.of("sh", "-c", join, directory.toString()), command.stream())
                .toList();
    }

    /** What the kernel cannot reclaim from its processes. The page cache fills the rest of the limit. */
    double anonymousMib() throws IOException {
        return figure("memory.stat", "total_rss") / 1048576.0;
    }

    long kills() throws IOException {
        return figure("memory.oom_control", "oom_kill");
    }

    private long figure(String file, String name) throws IOException {
        return Files.readAllLines(directory.resolve(file)).stream()
                .filter(line -> line.startsWith(name + " "))
                .map(line -> Long.parseLong(line.substring(name.length() + 1)))
                .findFirst()
                .orElseThrow(() -> new IOException(file + " has no " + name));
    }

    @Override
    public void close() throws IOException {
        Files.delete(directory);
    }
}
