package dev.pressrun.operator.prune;

import dev.pressrun.catalog.id.Durations;
import dev.pressrun.catalog.id.EditionId;
import dev.pressrun.catalog.prune.PrunePolicy;
import dev.pressrun.catalog.store.CatalogLocation;
import dev.pressrun.crds.Api;
import dev.pressrun.operator.kube.Names;
import dev.pressrun.operator.settings.CatalogSource;
import dev.pressrun.operator.settings.OperatorConfig;
import dev.pressrun.operator.workload.Mounts;
import dev.pressrun.operator.workload.SidecarTemplate;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The Job of one run. */
final class PruneJob {
    static final String CONTAINER = "prune";

    /** Long enough to read the log of last night's run. A Job goes sooner once a later one has ended. */
    private static final Duration KEPT_FOR = Duration.ofDays(1);

    private static final Quantity MEMORY_REQUEST = new Quantity("128Mi");

    private final Run run;
    private final Batch batch;
    private final List<String> args = new ArrayList<>();
    private final Mounts mounts = new Mounts();

    PruneJob(Run run, Batch batch, Collection<EditionId> keep) {
        this.run = run;
        this.batch = batch;
        PruneSettings settings = batch.settings();
        CatalogLocation location = settings.location();
        args.addAll(List.of("prune", location.url()));
        flag("endpoint", location.endpoint());
        flag("region", location.region());
        if (location.pathStyle() != null) {
            args.add(location.pathStyle() ? "--path-style" : "--no-path-style");
        }
        flag("window", Durations.format(settings.window()));
        if (PrunePolicy.isShort(settings.window())) {
            // Only a Product that confirms its short window is ever due.
            args.add("--short-window");
        }
        flag("upload-grace", Durations.format(settings.uploadGrace()));
        flag("trash", Durations.format(settings.trash()));
        // The command checks this itself, so it holds with the operator down too.
        flag("start-by", run.startBy());
        if (!settings.dryRun()) {
            args.add("--delete");
        }
        addAccess(settings);
        run.members().stream().map(Run.Member::product).distinct().forEach(product -> flag("product", product));
        keep.forEach(edition -> flag("keep", edition));
    }

    /** {@code pullSecrets} are those with which the Products' workloads pull the same image. */
    Job build(OperatorConfig config, List<LocalObjectReference> pullSecrets) {
        return new JobBuilder()
                .withMetadata(marked().withNamespace(run.namespace())
                        .withName(run.job())
                        .withOwnerReferences(batch.products().stream()
                                .map(product -> Names.owner(product)
                                        .edit()
                                        .withController(null)
                                        .build())
                                .toList())
                        .build())
                .withNewSpec()
                // A second pod would work from an old keep list.
                .withBackoffLimit(0)
                .withPodReplacementPolicy("Failed")
                .withActiveDeadlineSeconds(Run.TIME_LIMIT.toSeconds())
                .withTtlSecondsAfterFinished((int) KEPT_FOR.toSeconds())
                .withNewTemplate()
                .withMetadata(marked().build())
                .withSpec(pod(config, pullSecrets))
                .endTemplate()
                .endSpec()
                .build();
    }

    private ObjectMetaBuilder marked() {
        return new ObjectMetaBuilder()
                .addToLabels(Api.MANAGED_BY, Api.FIELD_MANAGER)
                .addToLabels(Api.PRUNE_LABEL, "true")
                .addToAnnotations(Run.ANNOTATION, run.encode());
    }

    private PodSpec pod(OperatorConfig config, List<LocalObjectReference> pullSecrets) {
        var memory = new Quantity(config.pruneMemoryLimit());
        return new PodSpecBuilder()
                .withRestartPolicy("Never")
                // The kubelet enforces this one even when its node is cut off.
                .withActiveDeadlineSeconds(Run.TIME_LIMIT.toSeconds())
                .withServiceAccountName(batch.settings().serviceAccount())
                .withAutomountServiceAccountToken(false)
                .withEnableServiceLinks(false)
                .withImagePullSecrets(pullSecrets)
                .withVolumes(mounts.volumes())
                .withContainers(new ContainerBuilder()
                        .withName(CONTAINER)
                        .withImage(config.agentImage())
                        .withImagePullPolicy(config.agentPullPolicy())
                        // The kubelet would expand $(NAME).
                        .withArgs(
                                args.stream().map(arg -> arg.replace("$", "$$")).toList())
                        .withVolumeMounts(mounts.mounts())
                        .withNewResources()
                        .addToRequests("cpu", new Quantity("50m"))
                        .addToRequests("memory", Collections.min(List.of(MEMORY_REQUEST, memory)))
                        .addToLimits("memory", memory)
                        .endResources()
                        .withSecurityContext(SidecarTemplate.restricted().build())
                        .build())
                .build();
    }

    private void addAccess(PruneSettings settings) {
        mounts.addTmp("tmp");
        if (settings.secret() != null) {
            flag("credentials", mounts.addCredentials("credentials", settings.secret()));
        }
        CatalogSource.CaBundle ca = settings.caBundle();
        if (ca != null) {
            flag("ca-bundle", mounts.addCaBundle("ca", ca));
        }
    }

    private void flag(String name, @Nullable Object value) {
        if (value != null) {
            args.add("--" + name + "=" + value);
        }
    }
}
