package dev.pressrun.operator.workload;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pressrun.crds.Product;
import dev.pressrun.crds.ProductSpec;
import dev.pressrun.crds.WorkloadRef;
import dev.pressrun.operator.kube.WorkloadKey;
import dev.pressrun.operator.settings.Fingerprint;
import dev.pressrun.operator.settings.ProductSettings;
import dev.pressrun.operator.settings.SampleConfig;
import dev.pressrun.operator.settings.SharedSettings;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Workloads store these hashes. Another value would replace every pod, or lift every failure, at an upgrade. */
class StoredFingerprintsTest {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();
    private static final String PLAIN = "{catalog: {url: 's3://stats/catalog'}}";
    private static final String EVERY_FIELD = """
            catalog:
              url: s3://stats/catalog
              endpoint: https://store.example
              region: ca-central-1
              pathStyle: false
              caBundleRef: {name: authority, key: bundle.pem}
              secretRef: {name: catalog-read}
              pollInterval: 90s
            agent:
              resources: {requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 1Gi}}
              port: 9000
              nodeCache: {maxSize: 2Gi}
            rollout:
              strategy: InPlace
              progressDeadline: 1h
              steps: [{pods: '1', soak: 30s}, {pods: 50%}]
              reload: {port: 8000, path: /reload}
              drain: 2m
            """;
    private static final String DEPLOYMENT = """
            metadata: {name: api, namespace: stats, generation: 1}
            spec:
              template:
                metadata: {labels: {app: api}}
                spec:
                  containers: [{name: server, image: server}]
                  volumes: [{name: editions, emptyDir: {sizeLimit: 1Gi}}]
            """;

    @Test
    void settingsKeepTheirFingerprints() {
        assertThat(Stream.of(PLAIN, EVERY_FIELD).map(spec -> settings(spec).fingerprint()))
                .containsExactly("1fbc7625cb25", "f77a750fb06e");
    }

    @Test
    void sidecarsKeepTheirFingerprints() {
        assertThat(Stream.of(PLAIN, EVERY_FIELD)
                        .map(spec ->
                                new SidecarTemplate(workload(), settings(spec), SampleConfig.DEFAULT).annotations())
                        .map(annotations -> annotations.get("pressrun.dev/sidecar")))
                .containsExactly("f95f10b3fdbf", "2db706a0c28a");
    }

    @Test
    void templateKeepsItsFingerprint() {
        assertThat(Fingerprint.of(YAML.convertValue(
                                SidecarTemplate.withoutOurParts(workload().template()), JsonNode.class)
                        .toString()))
                .isEqualTo("96f1deb99068");
    }

    private static Workload workload() {
        return Workload.of(
                new WorkloadKey("stats", new WorkloadRef(WorkloadRef.Kind.DEPLOYMENT, "api")),
                YAML.unmarshal(DEPLOYMENT, Deployment.class));
    }

    private static SharedSettings settings(String spec) {
        var product = new Product();
        product.setMetadata(new ObjectMetaBuilder()
                .withNamespace("stats")
                .withName("census")
                .build());
        product.setSpec(YAML.unmarshal("# spec\n" + spec, ProductSpec.class));
        return ProductSettings.of(product).shared();
    }
}
