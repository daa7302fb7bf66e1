package dev.pressrun.operator.rollout;

import dev.pressrun.crds.WorkloadRef;
import dev.pressrun.operator.kube.ReconcileTriggers;
import dev.pressrun.operator.kube.Reconciles;
import dev.pressrun.operator.kube.ResourceCache;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import java.util.List;

/** Connects one kind of workload to the {@link WorkloadReconciler}. The SDK wants a controller for each kind. */
@GradualRetry(maxAttempts = -1, initialInterval = Reconciles.FIRST_RETRY, maxInterval = Reconciles.LONGEST_RETRY)
public abstract class WorkloadController<T extends HasMetadata> implements Reconciler<T> {
    private final WorkloadRef.Kind kind;
    private final ResourceCache<T> cache;
    private final ReconcileTriggers triggers;
    private final WorkloadReconciler reconciler;

    WorkloadController(
            WorkloadRef.Kind kind, ResourceCache<T> cache, ReconcileTriggers triggers, WorkloadReconciler reconciler) {
        this.kind = kind;
        this.cache = cache;
        this.triggers = triggers;
        this.reconciler = reconciler;
    }

    @Override
    public List<EventSource<?, T>> prepareEventSources(EventSourceContext<T> context) {
        return List.of(cache.bindToPrimary(context), triggers.forWorkloads(kind));
    }

    @Override
    public UpdateControl<T> reconcile(T resource, Context<T> context) {
        return Reconciles.done(reconciler.reconcile(kind, resource));
    }

    @Override
    public ErrorStatusUpdateControl<T> updateErrorStatus(T resource, Context<T> context, Exception e) {
        return Reconciles.failed(resource, e);
    }
}
