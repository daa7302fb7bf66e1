package dev.pressrun.agent.sidecar;

import dev.pressrun.catalog.assignment.Report;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.LongSupplier;

/** The answer to {@code GET /metrics}, in Prometheus' text format. No label names a product or an edition. */
final class Metrics {
    static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private static final List<Integer> PULL_SECONDS = List.of(1, 2, 5, 10, 30, 60, 120, 300, 600, 1800);

    private final LongSupplier downloaded;
    private final long[] pullsWithin = new long[PULL_SECONDS.size()];
    private long pulls;
    private Duration pullTime = Duration.ZERO;
    private long checkFailures;

    Metrics(LongSupplier downloaded) {
        this.downloaded = downloaded;
    }

    synchronized void pulled(Duration took) {
        pulls++;
        pullTime = pullTime.plus(took);
        for (int i = 0; i < pullsWithin.length; i++) {
            if (took.compareTo(Duration.ofSeconds(PULL_SECONDS.get(i))) <= 0) {
                pullsWithin[i]++;
            }
        }
    }

    synchronized void checkFailed() {
        checkFailures++;
    }

    synchronized String render(Report report, boolean inventoryFailing) {
        var out = new StringBuilder();
        new Family(out, "ready", "gauge", "Whether the pod has verified editions to serve")
                .sample("", report.ready() ? 1 : 0);
        new Family(out, "inventory_failing", "gauge", "Whether the agent's last poll of the Inventory failed")
                .sample("", inventoryFailing ? 1 : 0);
        new Family(
                        out,
                        "may_serve_forbidden",
                        "gauge",
                        "Products of which the server may have a forbidden edition open")
                .sample("", report.mayServeForbidden().size());
        var editions = new Family(out, "editions", "gauge", "Editions on the pod, by phase");
        for (Report.Phase phase : Report.Phase.values()) {
            editions.sample(
                    "{phase=\"" + phase.name().toLowerCase(Locale.ROOT) + "\"}",
                    report.editions().stream()
                            .filter(edition -> edition.phase() == phase)
                            .count());
        }
        new Family(out, "served_with_findings", "gauge", "Editions that stay served though a newer check found a fault")
                .sample(
                        "",
                        report.editions().stream()
                                .filter(edition -> edition.phase() == Report.Phase.SERVING
                                        && !edition.findings().isEmpty())
                                .count());
        new Family(out, "pull_bytes_total", "counter", "Bytes of editions' files read from the bucket")
                .sample("", downloaded.getAsLong());
        var times = new Family(out, "pull_seconds", "histogram", "From being told of an edition until it is verified");
        for (int i = 0; i < pullsWithin.length; i++) {
            times.sample("_bucket{le=\"" + PULL_SECONDS.get(i) + "\"}", pullsWithin[i]);
        }
        times.sample("_bucket{le=\"+Inf\"}", pulls);
        times.sample("_sum", pullTime.toMillis() / 1000.0);
        times.sample("_count", pulls);
        new Family(out, "check_failures_total", "counter", "Editions that failed a check").sample("", checkFailures);
        return out.toString();
    }

    /** Writes its heading when it is made. */
    private static final class Family {
        private final StringBuilder out;
        private final String name;

        Family(StringBuilder out, String shortName, String type, String help) {
            this.out = out;
            name = "pressrun_agent_" + shortName;
            out.append("# HELP " + name + " " + help + "\n# TYPE " + name + " " + type + "\n");
        }

        void sample(String suffix, Number value) {
            out.append(name + suffix + " " + value + "\n");
        }
    }
}
