package dev.pressrun.operator.product;

import dev.pressrun.catalog.id.EditionId;
import dev.pressrun.crds.Api;
import dev.pressrun.crds.Edition;
import dev.pressrun.crds.EditionSpec;
import dev.pressrun.crds.Product;
import dev.pressrun.operator.decision.DecisionResult;
import dev.pressrun.operator.kube.ClusterCache;
import dev.pressrun.operator.kube.Names;
import dev.pressrun.operator.kube.Writes;
import dev.pressrun.operator.selection.EditionIntent;
import dev.pressrun.operator.selection.ProductInventory;
import dev.pressrun.operator.selection.SelectionInput;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Creates and deletes the Track Editions, by which {@code kubectl get editions} shows a Product's recent editions. */
@Singleton
final class TrackEditions {
    private static final int EARLIER_KEPT = 3;

    private final KubernetesClient client;
    private final ClusterCache cluster;
    private final Writes writes;

    TrackEditions(KubernetesClient client, ClusterCache cluster, Writes writes) {
        this.client = client;
        this.cluster = cluster;
        this.writes = writes;
    }

    record Changes(List<Edition> toDelete, Set<EditionId> toCreate) {
        static final Changes NONE = new Changes(List.of(), Set.of());

        boolean isEmpty() {
            return toDelete.isEmpty() && toCreate.isEmpty();
        }
    }

    Changes plan(Product product, DecisionResult result, ProductProgress progress) {
        Map<Boolean, List<Edition>> editions =
                cluster.editionsOf(product).stream().collect(Collectors.partitioningBy(TrackEditions::isOurs));
        List<Edition> ours = editions.getOrDefault(true, List.of());
        Set<EditionId> missing = wanted(result, progress, ids(ours));
        missing.removeAll(ids(editions.getOrDefault(false, List.of())));
        var unwanted = new ArrayList<Edition>();
        for (Edition edition : ours) {
            if (!edition.hasOwnerReferenceFor(product)
                    || !missing.remove(EditionIntent.of(edition).edition())) {
                unwanted.add(edition);
            }
        }
        return new Changes(unwanted, missing);
    }

    void apply(Product product, Changes changes) {
        changes.toDelete().forEach(writes::delete);
        changes.toCreate().forEach(id -> create(product, id));
    }

    /**
     * The live edition, those on pods, those that failed, and the last few others. A withdrawn edition joins the
     * history only if it was tracked before, since it may have been withdrawn while still under embargo.
     */
    private static Set<EditionId> wanted(DecisionResult result, ProductProgress progress, Set<EditionId> tracked) {
        SelectionInput input = result.input();
        ProductInventory inventory = input.inventory();
        var wanted = new HashSet<>(progress.onPods());
        Stream.of(input.live(), result.selection().edition(), Optional.ofNullable(input.serving()))
                .flatMap(Optional::stream)
                .forEach(edition -> wanted.add(edition.id()));
        input.failures().forEach(failure -> wanted.add(new EditionId(failure.editionId())));
        wanted.addAll(tracked.stream()
                .filter(id -> !wanted.contains(id) && (inventory.find(id).isPresent() || inventory.isRetired(id)))
                .sorted(Comparator.reverseOrder())
                .limit(EARLIER_KEPT)
                .toList());
        wanted.removeIf(inventory::isEmbargoed);
        return wanted;
    }

    private void create(Product product, EditionId id) {
        ObjectMeta owner = product.getMetadata();
        String name = Names.fit(owner.getName() + "-" + id.shortId(), 253);
        if (cluster.editions()
                .get(owner.getNamespace(), name)
                .filter(taken ->
                        !isOurs(taken) || !EditionIntent.of(taken).edition().equals(id))
                .isPresent()) {
            name = Names.fit(owner.getName() + "-" + id, 253);
        }
        var edition = new Edition();
        edition.setMetadata(new ObjectMetaBuilder()
                .withNamespace(owner.getNamespace())
                .withName(name)
                .addToLabels(Api.MANAGED_BY, Api.FIELD_MANAGER)
                .withOwnerReferences(Names.owner(product))
                .build());
        edition.setSpec(new EditionSpec(owner.getName(), id.value(), null, EditionSpec.Intent.TRACK));
        try {
            client.resource(edition).create();
        } catch (KubernetesClientException e) {
            // We made it a moment ago, and the cache has not heard yet.
            if (!Writes.isRace(e)) {
                throw e;
            }
        }
    }

    /** One whose intent a user has changed is theirs from then on. */
    private static boolean isOurs(Edition edition) {
        return Api.FIELD_MANAGER.equals(edition.getMetadata().getLabels().get(Api.MANAGED_BY))
                && !edition.getMetadata().getOwnerReferences().isEmpty()
                && edition.getSpec().intent() == EditionSpec.Intent.TRACK;
    }

    private static Set<EditionId> ids(List<Edition> editions) {
        return editions.stream()
                .map(edition -> EditionIntent.of(edition).edition())
                .collect(Collectors.toSet());
    }
}
