package io.lakeport.storage;

import java.io.IOException;
import java.time.Duration;

/** An object store failed or refused. It has no cause, since the SDKs' messages can quote credentials. */
public class StoreException extends IOException {
    private static final long serialVersionUID = 1L;

    private final boolean passing;
    private final Duration retryAfter;

    /** No request could be made, as the address or the settings are wrong in themselves. */
    public static final class BadSettings extends StoreException {
        private static final long serialVersionUID = 1L;

        public BadSettings(String reason) {
            super(reason, false);
        }
    }

    /** @param passing whether the same request may work a moment later */
    public StoreException(String reason, boolean passing) {
        super(reason);
        this.passing = passing;
        retryAfter = Duration.ZERO;
    }

    /** A passing failure, after which the store wants no request for a while. */
    public StoreException(String reason, Duration retryAfter) {
        super(reason);
        passing = true;
        this.retryAfter = retryAfter;
    }

    public boolean isPassing() {
        return passing;
    }

    public Duration retryAfter() {
        return retryAfter;
    }
}
