package dev.pressrun.operator.product;

import dev.pressrun.catalog.id.EditionId;
import dev.pressrun.crds.Api;
import dev.pressrun.crds.Failure;
import dev.pressrun.crds.Product;
import dev.pressrun.crds.Reason;
import dev.pressrun.operator.kube.WorkloadKey;
import dev.pressrun.operator.selection.EditionFailure;
import dev.pressrun.operator.selection.ProductInventory;
import dev.pressrun.operator.status.StatusReason;
import dev.pressrun.operator.workload.Workloads;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns evidence into a {@link Failure} for the status, and knows when the user has asked for another try. */
@Singleton
final class FailureRecords {
    private final Workloads workloads;
    private final Clock clock;

    FailureRecords(Workloads workloads, Clock clock) {
        this.workloads = workloads;
        this.clock = clock;
    }

    Failure create(Product product, EditionFailure evidence) {
        return new Failure(
                evidence.edition().id().value(),
                evidence.edition().manifest().hex(),
                evidence.cause().toString(),
                new StatusReason(Reason.EDITION_FAILED, evidence.message()).message(),
                clock.instant().truncatedTo(ChronoUnit.SECONDS).toString(),
                retry(product),
                templates(product));
    }

    /** A retry or a new pod template lifts a failure. One of an edition that the Inventory no longer shows is dropped. */
    List<Failure> stillApplying(Product product, List<Failure> recorded, @Nullable ProductInventory inventory) {
        if (recorded.isEmpty()) {
            return recorded;
        }
        String retry = retry(product);
        Map<String, String> templates = templates(product);
        return recorded.stream()
                // Removing the annotation, as a GitOps tool might, is not a request.
                .filter(failure -> retry == null || retry.equals(failure.retry()))
                .filter(failure -> failure.templates().entrySet().stream()
                        .allMatch(then -> templates
                                .getOrDefault(then.getKey(), then.getValue())
                                .equals(then.getValue())))
                .filter(failure -> inventory == null || isShown(new EditionId(failure.editionId()), product, inventory))
                .toList();
    }

    /** Differs after anything that lifts a failure. */
    String attempt(Product product) {
        return retry(product) + " " + templates(product);
    }

    /** The served edition keeps its failure even if it has vanished, or a hold could keep the pods on it. */
    private static boolean isShown(EditionId edition, Product product, ProductInventory inventory) {
        return inventory.find(edition).isPresent()
                || (!inventory.isEmbargoed(edition)
                        && (edition.value().equals(product.getStatus().servingEdition())
                                || edition.value().equals(product.getStatus().targetEdition())));
    }

    private static @Nullable String retry(Product product) {
        return product.getMetadata().getAnnotations().get(Api.RETRY);
    }

    private Map<String, String> templates(Product product) {
        var templates = new TreeMap<String, String>();
        for (WorkloadKey key : WorkloadKey.targetsOf(product)) {
            workloads
                    .find(key)
                    .ifPresent(workload -> templates.put(key.ref().path(), workloads.templateFingerprint(workload)));
        }
        return templates;
    }
}
