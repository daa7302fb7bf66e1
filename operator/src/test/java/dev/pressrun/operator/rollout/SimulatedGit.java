package dev.pressrun.operator.rollout;

import dev.pressrun.catalog.id.EditionId;
import dev.pressrun.catalog.id.ProductId;
import dev.pressrun.crds.EditionSpec;
import dev.pressrun.crds.Product;
import dev.pressrun.operator.selection.EditionIntent;
import dev.pressrun.operator.selection.SampleProduct;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** What a repository says of one product: its Product, its pins and its blocks. */
final class SimulatedGit {
    private static final Map<String, Product> PARSED = new ConcurrentHashMap<>();

    final Set<EditionId> pins = new TreeSet<>();
    final Set<EditionId> blocks = new TreeSet<>();
    boolean followsEditions;
    boolean paused;

    private final ProductId id;
    private final String rollout;

    /** {@code rollout} has fields of {@code spec.rollout}, in YAML's flow style. */
    SimulatedGit(ProductId id, String rollout) {
        this.id = id;
        this.rollout = rollout;
    }

    Product product() {
        String fields = "follow: %s, rollout: {paused: %s, %s}"
                .formatted(followsEditions ? "Editions" : "Inventory", paused, rollout);
        return PARSED.computeIfAbsent(id + fields, _ -> SampleProduct.resource(id.value(), fields));
    }

    List<EditionIntent> intents() {
        return Stream.concat(
                        pins.stream()
                                .map(edition ->
                                        new EditionIntent("pin-" + edition, EditionSpec.Intent.SERVE, edition, null)),
                        blocks.stream()
                                .map(edition ->
                                        new EditionIntent("block-" + edition, EditionSpec.Intent.BLOCK, edition, null)))
                .toList();
    }
}
