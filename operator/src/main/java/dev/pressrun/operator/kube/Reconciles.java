package dev.pressrun.operator.kube;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the controllers return to the SDK. They make their own writes, so the SDK is never asked to patch anything. */
public final class Reconciles {
    /** In milliseconds. Retries never end, since an API server may be away for any time. */
    public static final long FIRST_RETRY = 200;

    public static final long LONGEST_RETRY = 10_000;

    private static final Logger LOG = LoggerFactory.getLogger(Reconciles.class);

    private Reconciles() {}

    /** {@code again} is when to reconcile next if no event comes first. */
    public static <T extends HasMetadata> UpdateControl<T> done(Optional<Duration> again) {
        UpdateControl<T> control = UpdateControl.noUpdate();
        return again.map(delay -> control.rescheduleAfter(Math.max(1, delay.toMillis())))
                .orElse(control);
    }

    /** Logs the failure, and leaves the retry to the SDK. A lost race is routine, and is not logged. */
    public static <T extends HasMetadata> ErrorStatusUpdateControl<T> failed(T resource, Exception e) {
        String what = resource.getKind() + " " + resource.getMetadata().getNamespace() + "/"
                + resource.getMetadata().getName();
        if (!(e instanceof KubernetesClientException api)) {
            LOG.error("{}: the reconcile failed, and will be tried again", what, e);
        } else if (!Writes.isRace(api)) {
            LOG.warn("{}: {}; trying again", what, Writes.describe(api));
        }
        return ErrorStatusUpdateControl.noStatusUpdate();
    }
}
