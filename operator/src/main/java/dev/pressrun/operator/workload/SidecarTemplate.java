package dev.pressrun.operator.workload;

import dev.pressrun.crds.Api;
import dev.pressrun.operator.kube.Names;
import dev.pressrun.operator.kube.WorkloadKey;
import dev.pressrun.operator.settings.CatalogSource;
import dev.pressrun.operator.settings.Fingerprint;
import dev.pressrun.operator.settings.OperatorConfig;
import dev.pressrun.operator.settings.SharedSettings;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.PodSecurityContext;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import io.fabric8.kubernetes.api.model.ProjectedVolumeSourceBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.fabric8.kubernetes.api.model.SecurityContextBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** Our parts of one workload's pod template. */
public final class SidecarTemplate {
    /** Annotation of the pod template: a hash of what the sidecar was built from, leaving out the operator's release. */
    private static final String INPUTS = Api.GROUP + "/sidecar";
    /** Annotation, with the value {@code InPlace}, of pods that may be switched while they run. */
    public static final String STRATEGY = Api.GROUP + "/strategy";

    static final String IN_PLACE = "InPlace";
    static final Set<String> TEMPLATE_ANNOTATIONS = Set.of(Api.WORKLOAD, Api.ASSIGNMENT, INPUTS, STRATEGY);

    /** Keys of the workload's ConfigMap. */
    static final String ASSIGNMENT_KEY = "assignment";

    static final String POLICY_KEY = "policy";

    /** A variable and not a flag, because an agent image that is older than the operator refuses an unknown flag. */
    private static final String POLICY_VARIABLE = "PRESSRUN_POLICY";

    private static final String VOLUME_LIMIT = "--volume-limit";

    private static final String ASSIGNMENT_VOLUME = "pressrun-assignment";
    private static final String TMP_VOLUME = "pressrun-tmp";
    private static final String CREDENTIALS_VOLUME = "pressrun-credentials";
    private static final String CA_VOLUME = "pressrun-ca";
    private static final String CACHE_VOLUME = "pressrun-cache";
    static final Set<String> VOLUMES =
            Set.of(ASSIGNMENT_VOLUME, TMP_VOLUME, CREDENTIALS_VOLUME, CA_VOLUME, CACHE_VOLUME);

    private static final long NON_ROOT = 65532;
    private static final Map<String, Quantity> DEFAULT_REQUESTS =
            Map.of("cpu", new Quantity("50m"), "memory", new Quantity("96Mi"));
    private static final Map<String, Quantity> DEFAULT_LIMITS = Map.of("memory", new Quantity("256Mi"));

    private final Workload workload;
    private final SharedSettings settings;
    private final OperatorConfig config;
    private final List<String> args = new ArrayList<>();
    private final Mounts mounts = new Mounts();

    SidecarTemplate(Workload workload, SharedSettings settings, OperatorConfig config) {
        this.workload = workload;
        this.settings = settings;
        this.config = config;
        args.addAll(List.of(
                "agent",
                "--volume",
                "/editions",
                "--port",
                String.valueOf(settings.agent().port())));
        mounts.addForeign(Api.EDITIONS_VOLUME, Mounts.at("/editions"));
        VolumeLimit.of(workload).ifPresent(bytes -> args.addAll(List.of(VOLUME_LIMIT, bytes.toPlainString())));
        mounts.addTmp(TMP_VOLUME);
        addAssignment();
        addAccess();
        addNodeCache();
        if (config.jsonLogs()) {
            args.add("--json-logs");
        }
    }

    public static String configMapName(WorkloadKey key) {
        return Names.fit(
                "pressrun-" + key.ref().kind().toString().toLowerCase(Locale.ROOT) + "-"
                        + key.ref().name(),
                253);
    }

    /** A copy of a pod template as its user wrote it. */
    public static PodTemplateSpec withoutOurParts(PodTemplateSpec template) {
        PodTemplateSpec own = new PodTemplateSpecBuilder(template).build();
        own.getMetadata().getLabels().remove(Api.AGENT_LABEL);
        own.getMetadata().getAnnotations().keySet().removeAll(TEMPLATE_ANNOTATIONS);
        own.getSpec().getInitContainers().removeIf(SidecarTemplate::isAgent);
        own.getSpec().getVolumes().removeIf(volume -> VOLUMES.contains(volume.getName()));
        return own;
    }

    public static boolean isAgent(Container container) {
        return container.getName().equals(Api.AGENT_CONTAINER);
    }

    /** All but the assignment. */
    Map<String, String> annotations() {
        var annotations = new TreeMap<String, String>();
        annotations.put(Api.WORKLOAD, workload.key().ref().path());
        // Stored on workloads, so its recipe is fixed: any change would restart every pod at the next upgrade.
        CatalogSource.CaBundle ca = settings.catalog().caBundle();
        annotations.put(
                INPUTS,
                Fingerprint.of(String.join(
                        "\n",
                        String.valueOf(settings.catalog().secret()),
                        ca == null ? "" : ca.configMap() + "/" + ca.key(),
                        settings.agent().resources().toString(),
                        String.valueOf(settings.agent().port()),
                        String.valueOf(settings.agent().nodeCacheBytes()),
                        VolumeLimit.sizeLimit(workload)
                                .map(BigDecimal::toPlainString)
                                .orElse(""),
                        String.valueOf(podRunsAsRoot()))));
        if (settings.rollout().inPlace()) {
            annotations.put(STRATEGY, IN_PLACE);
        }
        return annotations;
    }

    /**
     * Whether the workload's sidecar has the limit that its containers now call for. One that was added by release 0.1.0,
     * which has no policy, counts as right, since an upgrade replaces no pod.
     */
    boolean hasItsVolumeLimit() {
        return workload.template().getSpec().getInitContainers().stream()
                .filter(agent -> isAgent(agent)
                        && agent.getEnv().stream()
                                .anyMatch(variable -> variable.getName().equals(POLICY_VARIABLE)))
                .allMatch(agent -> agent.getArgs().stream()
                        .dropWhile(arg -> !arg.equals(VOLUME_LIMIT))
                        .skip(1)
                        .findFirst()
                        .equals(VolumeLimit.of(workload).map(BigDecimal::toPlainString)));
    }

    List<Volume> volumes() {
        return mounts.volumes();
    }

    Container container() {
        int port = settings.agent().port();
        return new ContainerBuilder()
                .withName(Api.AGENT_CONTAINER)
                .withImage(config.agentImage())
                .withImagePullPolicy(config.agentPullPolicy())
                .withRestartPolicy("Always")
                .withArgs(args)
                .addNewEnv()
                .withName(POLICY_VARIABLE)
                .withValue("/etc/pressrun/assignment/policy")
                .endEnv()
                .addNewPort()
                .withName("pressrun")
                .withContainerPort(port)
                .withProtocol("TCP")
                .endPort()
                .withVolumeMounts(mounts.mounts())
                .withResources(resources())
                // A long pull or a bucket outage is no reason to restart: the rollout's deadline watches over those.
                .withStartupProbe(probe(port, 1)
                        .withFailureThreshold((int) Duration.ofDays(7).toSeconds())
                        .build())
                // Some kubelets let the server start before the startup probe has passed.
                .withReadinessProbe(probe(port, 2).withFailureThreshold(5).build())
                .withTerminationMessagePolicy("FallbackToLogsOnError")
                .withSecurityContext(restricted()
                        .withRunAsUser(podRunsAsRoot() ? Long.valueOf(NON_ROOT) : null)
                        .build())
                .build();
    }

    /** What Pod Security's level {@code restricted} asks of a container, and a read-only root. */
    public static SecurityContextBuilder restricted() {
        return new SecurityContextBuilder()
                .withRunAsNonRoot(true)
                .withAllowPrivilegeEscalation(false)
                .withReadOnlyRootFilesystem(true)
                .withNewCapabilities()
                .withDrop("ALL")
                .endCapabilities()
                .withNewSeccompProfile()
                .withType("RuntimeDefault")
                .endSeccompProfile();
    }

    private void addAssignment() {
        var sources = new ProjectedVolumeSourceBuilder()
                .addNewSource()
                .withNewDownwardAPI()
                .addNewItem()
                .withPath("pod")
                .withNewFieldRef()
                .withApiVersion("v1")
                .withFieldPath("metadata.annotations['" + Api.ASSIGNMENT + "']")
                .endFieldRef()
                .endItem()
                .endDownwardAPI()
                .endSource();
        args.addAll(List.of("--assignment", "/etc/pressrun/assignment/pod"));
        var configMap = sources.addNewSource()
                .withNewConfigMap()
                .withName(configMapName(workload.key()))
                .withOptional(true)
                .addNewItem(POLICY_KEY, null, "policy");
        if (settings.rollout().inPlace()) {
            configMap.addNewItem(ASSIGNMENT_KEY, null, "fleet");
            args.addAll(List.of("--fleet-assignment", "/etc/pressrun/assignment/fleet"));
        }
        configMap.endConfigMap().endSource();
        mounts.addReadOnly(
                new VolumeBuilder().withName(ASSIGNMENT_VOLUME).withProjected(sources.build()),
                "/etc/pressrun/assignment");
    }

    /** Volumes of their own, because a deleted Secret would stop a shared one from delivering assignments. */
    private void addAccess() {
        String secret = settings.catalog().secret();
        if (secret != null) {
            args.addAll(List.of("--credentials", mounts.addCredentials(CREDENTIALS_VOLUME, secret)));
        }
        CatalogSource.CaBundle ca = settings.catalog().caBundle();
        if (ca != null) {
            args.addAll(List.of("--ca-bundle", mounts.addCaBundle(CA_VOLUME, ca)));
        }
    }

    /** The kubelet creates a subPath with the mode of the volume's root, so no container needs to be root. */
    private void addNodeCache() {
        long bytes = settings.agent().nodeCacheBytes();
        if (bytes > 0) {
            mounts.add(
                    new VolumeBuilder().withName(CACHE_VOLUME).withNewHostPath(config.nodeCacheHostPath(), "Directory"),
                    Mounts.at("/cache")
                            .withSubPath("pressrun-cache/" + workload.key().namespace()));
            args.addAll(List.of("--node-cache", "/cache", "--node-cache-size", String.valueOf(bytes)));
        }
    }

    /** A default gives way where it would put a request above its limit. */
    private ResourceRequirements resources() {
        var requests = new TreeMap<>(DEFAULT_REQUESTS);
        var limits = new TreeMap<>(DEFAULT_LIMITS);
        for (String resource : List.of("cpu", "memory")) {
            String request = settings.agent().resources().get("requests." + resource);
            String limit = settings.agent().resources().get("limits." + resource);
            if (request != null) {
                requests.put(resource, new Quantity(request));
                limits.computeIfPresent(resource, (_, usual) -> Collections.max(List.of(usual, new Quantity(request))));
            }
            if (limit != null) {
                limits.put(resource, new Quantity(limit));
                requests.computeIfPresent(
                        resource,
                        (_, asked) -> request != null ? asked : Collections.min(List.of(asked, new Quantity(limit))));
            }
        }
        return new ResourceRequirementsBuilder()
                .withRequests(requests)
                .withLimits(limits)
                .build();
    }

    private boolean podRunsAsRoot() {
        PodSecurityContext pod = workload.template().getSpec().getSecurityContext();
        return pod != null && Objects.equals(pod.getRunAsUser(), 0L);
    }

    private static ProbeBuilder probe(int port, int periodSeconds) {
        return new ProbeBuilder()
                .withNewHttpGet()
                .withPath("/readyz")
                .withNewPort(port)
                .endHttpGet()
                .withPeriodSeconds(periodSeconds)
                .withTimeoutSeconds(5);
    }
}
