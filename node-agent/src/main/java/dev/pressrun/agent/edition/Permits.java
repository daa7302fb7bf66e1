package dev.pressrun.agent.edition;

import dev.pressrun.agent.transfer.Waits;
import java.io.InterruptedIOException;
import java.util.concurrent.Semaphore;

/** Permits that are held until they are released, or at the latest until they are closed. For one thread. */
final class Permits implements AutoCloseable {
    private final Semaphore semaphore;
    private int count;

    private Permits(Semaphore semaphore, int count) {
        this.semaphore = semaphore;
        this.count = count;
    }

    static Permits take(Semaphore semaphore, int count) throws InterruptedIOException {
        Waits.acquire(semaphore, count);
        return new Permits(semaphore, count);
    }

    void release() {
        semaphore.release(count);
        count = 0;
    }

    @Override
    public void close() {
        release();
    }
}
