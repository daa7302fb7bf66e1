package dev.pressrun.operator.rollout;

import dev.pressrun.crds.WorkloadRef;
import dev.pressrun.operator.kube.ClusterCache;
import dev.pressrun.operator.kube.ReconcileTriggers;
import dev.pressrun.operator.kube.ResourceCache;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import jakarta.inject.Singleton;

@ControllerConfiguration(
        name = "deployment",
        generationAwareEventProcessing = false,
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 0),
        informer = @Informer(informerListLimit = ResourceCache.PAGE))
@Singleton
public final class DeploymentController extends WorkloadController<Deployment> implements Reconciler<Deployment> {
    DeploymentController(ClusterCache cluster, ReconcileTriggers triggers, WorkloadReconciler reconciler) {
        super(WorkloadRef.Kind.DEPLOYMENT, cluster.deployments(), triggers, reconciler);
    }
}
