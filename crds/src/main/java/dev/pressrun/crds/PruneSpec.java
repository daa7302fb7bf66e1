package dev.pressrun.crds;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@ValidationRule(
        value = "has(self.secretRef) || has(self.serviceAccountName)",
        message =
                "give secretRef, or serviceAccountName for workload identity: prune needs credentials of its own that can delete")
public record PruneSpec(
        @Required
        @JsonPropertyDescription("When to run, as a five-field cron expression in UTC, such as \"0 3 * * *\".")
        @Size(max = 128)
        @ValidationRule(
                value =
                        "self.matches('^ *(@(hourly|daily|midnight|weekly|monthly|yearly|annually)|[-0-9*,/]+( +[-0-9A-Za-z*,/?]+){4}) *$')",
                message =
                        "write five cron fields in quotes (minute, hour, day, month, weekday), such as \"0 3 * * *\", or @daily")
        String schedule,

        @Required
        @JsonPropertyDescription("How long an edition's files stay after it is retired in the Inventory, such as 35d.")
        @Size(max = Rules.DURATION_LENGTH)
        @ValidationRule(value = Rules.POSITIVE_DURATION, message = Rules.POSITIVE_DURATION_MESSAGE)
        String window,

        @JsonPropertyDescription("Allows a window of under a day. Without it, runs with such a window wait.") @Nullable
        Boolean shortWindow,

        @JsonPropertyDescription("How old a data file that no edition lists must be before it goes. Defaults to 24h.")
        @Size(max = Rules.DURATION_LENGTH)
        @ValidationRule(value = Rules.POSITIVE_DURATION, message = Rules.POSITIVE_DURATION_MESSAGE)
        @Nullable
        String uploadGrace,

        @JsonPropertyDescription("How long a deleted data file stays in the catalog's trash. Defaults to 7d.")
        @Size(max = Rules.DURATION_LENGTH)
        @ValidationRule(value = Rules.POSITIVE_DURATION, message = Rules.POSITIVE_DURATION_MESSAGE)
        @Nullable
        String trash,

        @JsonPropertyDescription("Reports what would go and deletes nothing.") @Nullable
        Boolean dryRun,

        @JsonPropertyDescription("Credentials with the prune policy. Only prune Jobs mount them.") @Nullable
        SecretRef secretRef,

        @JsonPropertyDescription("The service account of prune Jobs, for workload identity.")
        @Size(max = Rules.NAME_LENGTH)
        @ValidationRule(value = Rules.NAME, message = Rules.NAME_MESSAGE)
        @Nullable
        String serviceAccountName) {}
