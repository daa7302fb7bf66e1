package dev.pressrun.operator.status;

import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;

/**
 * Lets only a few reconciles at a time write a status that no pod waits for. Without it, thousands of such writes would
 * fill the SDK's threads and queue, and a take-down would wait behind them.
 */
@Singleton
public final class StatusWriteThrottle {
    /** When a deferred reconcile should run again if it is never triggered. */
    public static final Duration RETRY = Duration.ofSeconds(30);

    static final int CONCURRENT_WRITES = 4;

    private final Semaphore permits = new Semaphore(CONCURRENT_WRITES);
    private final LinkedHashMap<String, Runnable> deferred = new LinkedHashMap<>();

    /** Runs the writes and returns true, or queues {@code trigger} under the object's uid and returns false. */
    public boolean run(String uid, Runnable trigger, Runnable writes) {
        synchronized (this) {
            if (!permits.tryAcquire()) {
                deferred.put(uid, trigger);
                return false;
            }
            deferred.remove(uid);
        }
        try {
            writes.run();
        } finally {
            permits.release();
        }
        return true;
    }

    /** To be called at the end of every reconcile, since a triggered one may find nothing left to write. */
    public void triggerNext() {
        Map.Entry<String, Runnable> next;
        synchronized (this) {
            next = permits.availablePermits() > 0 ? deferred.pollFirstEntry() : null;
        }
        if (next != null) {
            next.getValue().run();
        }
    }
}
