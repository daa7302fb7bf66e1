package dev.pressrun.conformance;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A series of changes to a catalog, each with what one reader answered afterwards. */
record Case(String schemaVersion, List<Step> steps) {
    static final JsonMapper JSON = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    Case {
        if (schemaVersion == null || steps == null || steps.isEmpty()) {
            throw new IllegalArgumentException("a case needs a schema_version and steps");
        }
    }

    record Step(Map<String, String> put, List<String> delete, Answer expect) {
        Step {
            put = requireNonNullElse(put, Map.of());
            delete = requireNonNullElse(delete, List.of());
        }
    }

    record Answer(
            boolean error,
            @Nullable Long seq,
            @Nullable Long restoreEpoch,
            Map<String, Live> live,
            Set<String> unreadable) {
        Answer {
            live = new TreeMap<>(requireNonNullElse(live, Map.of()));
            unreadable = new TreeSet<>(requireNonNullElse(unreadable, Set.of()));
        }
    }

    record Live(String editionId, String manifestSha256) {}

    static Case read(Path file) throws IOException {
        return JSON.readValue(file.toFile(), Case.class);
    }
}
