package dev.pressrun.operator.workload;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.pressrun.catalog.assignment.Assignment;
import dev.pressrun.catalog.assignment.Assignments;
import dev.pressrun.crds.Api;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.io.IOException;
import java.util.Optional;

/** Decodes assignments, each once: a workload's pods mostly carry the same long text. */
public final class AssignmentCache {
    private static final Cache<String, Optional<Assignment>> BY_REVISION =
            Caffeine.newBuilder().maximumSize(128).build();

    /** By the identity of the cached text, which spares hashing it at each reconcile. */
    private static final LoadingCache<String, Decoded> BY_TEXT = Caffeine.newBuilder()
            .weakKeys()
            .build(text -> {
                String revision = Assignments.revision(text);
                return new Decoded(revision, BY_REVISION.get(revision, _ -> read(text)));
            });

    private record Decoded(String revision, Optional<Assignment> assignment) {}

    private AssignmentCache() {}

    /** Empty for a text that someone has damaged, which the operator then replaces. */
    public static Optional<Assignment> decode(String text) {
        return BY_TEXT.get(text).assignment();
    }

    static String revision(String text) {
        return BY_TEXT.get(text).revision();
    }

    /** The assignment of a pod or a pod template. */
    public static Optional<Assignment> annotated(ObjectMeta meta) {
        return Optional.ofNullable(meta.getAnnotations().get(Api.ASSIGNMENT)).flatMap(AssignmentCache::decode);
    }

    private static Optional<Assignment> read(String text) {
        try {
            return Optional.of(Assignments.decode(text));
        } catch (IOException _) {
            return Optional.empty();
        }
    }
}
