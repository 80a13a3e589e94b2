package io.lakeport.storage;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Why a lakehouse or a table cannot be read. The message names the table, the file and the cause. */
public final class LakehouseException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public enum Kind {
        UNSUPPORTED_FEATURE,
        /** A valid data file in a form that cannot be read. */
        UNSUPPORTED_FILE,
        CORRUPT_LOG,
        CORRUPT_DATA,
        CORRUPT_DELETION_VECTOR,
        BAD_PARTITION_VALUE,
        MISSING_FILE,
        /** The folder holds no Delta table, or no longer. */
        TABLE_GONE,
        /** VACUUM or log clean-up removed the version. */
        VERSION_GONE,
        NO_SUCH_VERSION,
        NO_CHANGE_FEED,
        BAD_SHORTCUT,
        OUTSIDE_ALLOWED_LOCATIONS,
        /** Storage failed or did not answer; another try may work. */
        UNAVAILABLE,
        /** The files that a statement needs from an object store do not fit on the local disk. */
        CACHE_TOO_SMALL,
        CANCELLED;

        public LakehouseException because(String reason) {
            return because(reason, null);
        }

        public LakehouseException because(String reason, @Nullable Throwable cause) {
            return new LakehouseException(this, "", reason, cause);
        }
    }

    private final Kind kind;
    private final String table;
    private final String reason;

    private LakehouseException(Kind kind, String table, String reason, @Nullable Throwable cause) {
        super(reason, cause);
        this.kind = kind;
        this.table = table;
        this.reason = reason;
    }

    /** A failure of storage itself, as opposed to bad content. */
    public static LakehouseException reading(Location file, IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return Kind.MISSING_FILE.because("the file " + file + " does not exist", cause);
        }
        String detail = cause instanceof FileSystemException failure ? failure.getReason() : cause.getMessage();
        if (detail == null) {
            detail = cause instanceof AccessDeniedException
                    ? "permission denied"
                    : cause.getClass().getSimpleName();
        }
        return Kind.UNAVAILABLE.because(file + " is not available: " + detail, cause);
    }

    /** The failure of ours that a library has wrapped in its own, if there is one. */
    public static Optional<LakehouseException> within(Throwable thrown) {
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            if (cause instanceof LakehouseException failure) {
                return Optional.of(failure);
            }
        }
        return Optional.empty();
    }

    /** This failure as one of the named table, unless it names a table already. */
    public LakehouseException inTable(String name) {
        return table.isEmpty() ? new LakehouseException(kind, name, reason, this) : this;
    }

    /** Whether an object store failed or refused, so that nothing was learned of what it holds. */
    public boolean isOutage() {
        return getCause() instanceof StoreException
                || (getCause() instanceof LakehouseException inner && inner.isOutage());
    }

    /** Whether storage gave no answer, so that nothing was learned. Every other failure is one of what it holds. */
    public boolean isFailureOfStorage() {
        return kind == Kind.UNAVAILABLE || kind == Kind.CANCELLED || isOutage();
    }

    /** Whether it is an outage that can end by itself, as wrong credentials and a missing bucket cannot. */
    public boolean isPassingOutage() {
        return (getCause() instanceof StoreException store && store.isPassing())
                || (getCause() instanceof LakehouseException inner && inner.isPassingOutage());
    }

    /** Whether no request could be made, for a wrong address or wrong settings. */
    public boolean isOfBadSettings() {
        return getCause() instanceof StoreException.BadSettings
                || (getCause() instanceof LakehouseException inner && inner.isOfBadSettings());
    }

    public Kind kind() {
        return kind;
    }

    /** The table's three-part name, or an empty string. */
    public String table() {
        return table;
    }

    public String reason() {
        return reason;
    }

    @Override
    public String getMessage() {
        return table.isEmpty() ? reason : "Table '" + table + "' cannot be read: " + reason + ".";
    }
}
