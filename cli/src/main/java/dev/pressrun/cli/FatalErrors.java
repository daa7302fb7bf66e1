package dev.pressrun.cli;

import dev.pressrun.catalog.id.Sizes;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Ends the agent, with the reason in its log, when any of its threads dies. An agent that has lost a thread could stay
 * ready and never take an edition down, whereas the kubelet starts one that has ended again.
 */
final class FatalErrors implements Thread.UncaughtExceptionHandler {
    private static final int OUT_OF_MEMORY = 3;

    private final FileOutputStream err = new FileOutputStream(FileDescriptor.err);
    private final UnaryOperator<String> format;
    private final String outOfMemory;
    /** With the time of the agent's start, for when there is no memory left even to make a line. */
    private final byte[] prepared;

    /** {@code format} makes a line of the log. */
    FatalErrors(UnaryOperator<String> format) {
        this.format = format;
        outOfMemory = "ran out of memory with a heap of "
                + Sizes.format(Runtime.getRuntime().maxMemory())
                + "; raise agent.resources.limits.memory, or give the workload fewer products";
        prepared = line(outOfMemory);
    }

    @Override
    public synchronized void uncaughtException(Thread thread, Throwable failure) {
        int status = OUT_OF_MEMORY;
        byte[] line = prepared;
        try {
            boolean memory = Stream.iterate(failure, cause -> cause != null, Throwable::getCause)
                    .anyMatch(OutOfMemoryError.class::isInstance);
            line = line(memory ? outOfMemory : "broke down with an unexpected " + failure + "; this is a bug");
            status = memory ? OUT_OF_MEMORY : Main.FAILED;
        } finally {
            end(line, status);
        }
    }

    private void end(byte[] line, int status) {
        try {
            err.write(line);
        } catch (IOException _) {
            // There is no log to write to.
        } finally {
            Runtime.getRuntime().halt(status);
        }
    }

    private byte[] line(String message) {
        return (format.apply(message) + "\n").getBytes(StandardCharsets.UTF_8);
    }
}
