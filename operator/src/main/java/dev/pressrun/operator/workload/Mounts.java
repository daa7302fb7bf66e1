package dev.pressrun.operator.workload;

import dev.pressrun.operator.settings.CatalogSource;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import java.util.ArrayList;
import java.util.List;

/** The volumes of one container of the agent image, and where it mounts them. */
public final class Mounts {
    private static final String CREDENTIALS = "/etc/pressrun/credentials";
    private static final String CA = "/etc/pressrun/ca";
    private static final String CA_FILE = "ca.crt";

    private final List<Volume> volumes = new ArrayList<>();
    private final List<VolumeMount> mounts = new ArrayList<>();

    public List<Volume> volumes() {
        return List.copyOf(volumes);
    }

    public List<VolumeMount> mounts() {
        return List.copyOf(mounts);
    }

    /** The root is read-only. */
    public void addTmp(String name) {
        add(new VolumeBuilder().withName(name).withNewEmptyDir().endEmptyDir(), at("/tmp"));
    }

    /** Returns the value for {@code --credentials}. */
    public String addCredentials(String name, String secret) {
        addReadOnly(
                new VolumeBuilder()
                        .withName(name)
                        .withNewSecret()
                        .withSecretName(secret)
                        .endSecret(),
                CREDENTIALS);
        return CREDENTIALS;
    }

    /** Returns the value for {@code --ca-bundle}. */
    public String addCaBundle(String name, CatalogSource.CaBundle ca) {
        addReadOnly(
                new VolumeBuilder()
                        .withName(name)
                        .withNewConfigMap()
                        .withName(ca.configMap())
                        .addNewItem(ca.key(), null, CA_FILE)
                        .endConfigMap(),
                CA);
        return CA + "/" + CA_FILE;
    }

    void addReadOnly(VolumeBuilder volume, String path) {
        add(volume, at(path).withReadOnly(true));
    }

    void add(VolumeBuilder volume, VolumeMountBuilder mount) {
        volumes.add(volume.build());
        addForeign(volume.getName(), mount);
    }

    /** Mounts a volume that the user has declared. */
    void addForeign(String name, VolumeMountBuilder mount) {
        mounts.add(mount.withName(name).build());
    }

    static VolumeMountBuilder at(String path) {
        return new VolumeMountBuilder().withMountPath(path);
    }
}
