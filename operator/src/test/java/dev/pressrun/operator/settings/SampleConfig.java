package dev.pressrun.operator.settings;

import java.util.List;
import java.util.Optional;

/** The operator's settings, for tests. */
public record SampleConfig(
        String agentImage,
        String agentPullPolicy,
        String nodeCacheHostPath,
        Optional<List<String>> ownIdentityCatalogs,
        boolean jsonLogs,
        int pruneMaxJobs,
        String pruneMemoryLimit)
        implements OperatorConfig {
    public static final OperatorConfig DEFAULT =
            new SampleConfig("agent", "IfNotPresent", "/var/tmp", Optional.empty(), false, 4, "1Gi");
}
