package dev.pressrun.operator.inventory;

import dev.pressrun.catalog.store.StoreException;
import dev.pressrun.crds.Reason;
import dev.pressrun.operator.status.StatusReason;
import java.io.IOException;

/** A catalog's credentials are missing or not allowed. */
final class AccessException extends IOException {
    private final Reason reason;

    AccessException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    /** Any failure to read a catalog, as a status shows it. */
    static StatusReason explain(IOException e) {
        Reason reason = switch (e) {
            case AccessException access -> access.reason;
            case StoreException store ->
                switch (store.kind()) {
                    case NO_CATALOG -> Reason.BUCKET_NOT_FOUND;
                    case DENIED -> Reason.ACCESS_DENIED;
                    case UNREACHABLE, CHANGED -> Reason.BUCKET_UNREACHABLE;
                    default -> Reason.INVENTORY_INVALID;
                };
            default -> Reason.INVENTORY_INVALID;
        };
        return new StatusReason(reason, String.valueOf(e.getMessage()));
    }
}
