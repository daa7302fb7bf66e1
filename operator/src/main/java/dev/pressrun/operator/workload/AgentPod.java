package dev.pressrun.operator.workload;

import dev.pressrun.catalog.assignment.Assignment;
import dev.pressrun.catalog.assignment.Report;
import dev.pressrun.catalog.id.ProductId;
import dev.pressrun.operator.target.Release;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A pod that has the sidecar, with what it was told and what its agent last said.
 *
 * @param templateGeneration which of a DaemonSet's templates it was made from
 * @param inPlace whether it was started to be switched while it runs
 * @param revision of {@code assignment}; both are null until the pod has the annotation
 */
public record AgentPod(
        String name,
        String uid,
        @Nullable String templateGeneration,
        boolean inPlace,
        Health health,
        @Nullable Assignment assignment,
        @Nullable String revision,
        @Nullable Heard heard) {

    /**
     * What the kubelet says.
     *
     * @param established whether it has been ready for long enough that its agent must have found the server
     * @param serverReady whether the user's containers are ready, whatever the sidecar and the node are doing
     * @param restarts of the user's containers
     * @param trouble what keeps the pod from starting, if Kubernetes knows
     */
    public record Health(
            boolean ready,
            boolean established,
            boolean terminating,
            boolean serverReady,
            int restarts,
            @Nullable String trouble) {}

    /** An agent's last report. {@code lost} means that the latest attempt to read one failed. */
    public record Heard(Report report, Map<ProductId, List<Report.Edition>> byProduct, boolean lost) {
        public static Heard of(Report report) {
            return new Heard(
                    report, report.editions().stream().collect(Collectors.groupingBy(Report.Edition::product)), false);
        }
    }

    public boolean terminating() {
        return health.terminating();
    }

    /** Whether it takes requests, and will go on doing so. */
    public boolean ready() {
        return health.ready() && !health.terminating();
    }

    public Map<ProductId, Assignment.Entry> products() {
        return assignment == null ? Map.of() : assignment.products();
    }

    /** Whether it was told to serve this. */
    public boolean isAssigned(ProductId product, Release release) {
        Assignment.Entry entry = products().get(product);
        return entry != null && release.is(Release.of(entry));
    }

    /** The report, if it is about the assignment that the pod has now. */
    public Optional<Report> currentReport() {
        return Optional.ofNullable(heard)
                .filter(last -> !last.lost()
                        && revision != null
                        && revision.equals(last.report().revision()))
                .map(Heard::report);
    }

    /** What the agent last said of a product's editions, however long ago. */
    public List<Report.Edition> reported(ProductId product) {
        return heard == null ? List.of() : heard.byProduct().getOrDefault(product, List.of());
    }

    public Optional<Report.Edition> reported(ProductId product, Release release) {
        return reported(product).stream()
                .filter(edition -> release.is(edition.editionId(), edition.manifestSha256()))
                .findFirst();
    }

    /** Whether the edition is verified on the pod, so that a switch to it would take no time. */
    public boolean holds(ProductId product, Release release) {
        return currentReport().isPresent()
                && reported(product, release)
                        .filter(edition ->
                                edition.phase() == Report.Phase.VERIFIED || edition.phase() == Report.Phase.SERVING)
                        .isPresent();
    }

    /** Whether its last switch is over and the server has taken it. */
    public boolean settled() {
        return currentReport()
                .filter(report -> report.settled() && report.reloadFailure() == null)
                .isPresent();
    }

    /** That nothing listens counts only against a server which claims to be up. */
    public Optional<String> reloadFailure() {
        return currentReport()
                .filter(report -> report.settled() || health.established())
                .map(Report::reloadFailure);
    }
}
