package io.lakeport.storage.objects;

import io.lakeport.storage.StoreException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.nio.channels.UnresolvedAddressException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** Says what a store's failure means, in words of our own: a store's messages can quote keys and signatures. */
public final class StoreFailures {
    private static final Set<String> NO_FILE = Set.of("NoSuchKey", "BlobNotFound", "PathNotFound");
    private static final Set<String> NO_BUCKET =
            Set.of("NoSuchBucket", "ContainerNotFound", "FilesystemNotFound", "WorkspaceNotFound");
    private static final Set<String> EXPIRED =
            Set.of("ExpiredToken", "TokenRefreshRequired", "InvalidAuthenticationInfo");
    private static final Set<String> WRONG_CREDENTIALS = Set.of(
            "InvalidAccessKeyId", "SignatureDoesNotMatch", "InvalidToken", "AuthenticationFailed", "Unauthorized");
    private static final Set<String> WRONG_REGION =
            Set.of("PermanentRedirect", "AuthorizationHeaderMalformed", "IllegalLocationConstraintException");

    /** The JDK's client has no exception of its own for it. */
    private static final Pattern REFUSED_TUNNEL = Pattern.compile("Tunnel failed, got: (\\d{3})");

    /** The file is no longer the one of which a part has been read. */
    public static final class Replaced extends IOException {
        private static final long serialVersionUID = 1L;

        Replaced() {
            super("it was replaced while it was read");
        }
    }

    static final class PastTheEnd extends IOException {
        private static final long serialVersionUID = 1L;
    }

    private StoreFailures() {}

    /**
     * @param isHead a reply to HEAD has no body, and so from S3 no code
     * @param headers gives a header of the reply by its name
     */
    public static IOException ofReply(
            int status, @Nullable String errorCode, boolean isHead, Function<String, Optional<String>> headers) {
        String code = errorCode != null && errorCode.matches("[A-Za-z]{1,60}") ? errorCode : "";
        String reply = " (HTTP " + (status + " " + code).strip() + ")";
        boolean isBare = isHead && code.isEmpty();
        if (status == 404 && (isBare || NO_FILE.contains(code))) {
            return new NoSuchFileException("");
        } else if (status == 412) {
            return new Replaced();
        } else if (status == 416) {
            return new PastTheEnd();
        } else if (code.equals("CapacityNotActive")) {
            return new StoreException("the Fabric capacity is paused" + reply, false);
        } else if (NO_BUCKET.contains(code)) {
            return new StoreException("the bucket, container or workspace does not exist" + reply, false);
        } else if (EXPIRED.contains(code) || (isBare && status == 400)) {
            return new StoreException("the token has expired or is not valid" + reply, true);
        } else if (status == 429 || code.equals("SlowDown") || code.equals("ServerBusy")) {
            return new StoreException("the store is throttling requests" + reply, RetryAfter.of(headers));
        } else if (status >= 500 || status == 408 || status < 300 || code.equals("RequestTimeout")) {
            return new StoreException("the store failed" + reply, RetryAfter.of(headers));
        } else if (status == 301 || WRONG_REGION.contains(code)) {
            return new StoreException("the bucket is in another region; set 'region'" + reply, false);
        } else if (status == 401 || WRONG_CREDENTIALS.contains(code)) {
            return new StoreException("the credentials are wrong or have expired" + reply, false);
        } else if (status == 403) {
            return new StoreException("access is denied: the credentials are wrong or lack a right" + reply, false);
        }
        return new StoreException("the store refused the request" + reply, false);
    }

    /** No whole reply came. */
    public static StoreException ofTransport(Throwable failure) {
        String kind = "";
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            kind = cause.getClass().getSimpleName();
            Matcher tunnel = REFUSED_TUNNEL.matcher(String.valueOf(cause.getMessage()));
            if (tunnel.matches()) {
                return new StoreException("the proxy refused the connection (HTTP " + tunnel.group(1) + ")", true);
            } else if (cause instanceof UnknownHostException
                    || cause.getCause() instanceof UnresolvedAddressException) {
                return new StoreException("the store's host name is not known", true);
            } else if (kind.contains("Timeout")) {
                return new StoreException("the store did not answer in time", true);
            } else if (cause instanceof ConnectException && !(cause.getCause() instanceof ConnectException)) {
                return new StoreException("no connection to the store could be made", true);
            } else if (cause instanceof SSLHandshakeException) {
                return new StoreException("the TLS handshake failed; is the store's certificate trusted?", true);
            }
        }
        return new StoreException("the store's reply broke off or made no sense (" + kind + ")", true);
    }

    public static StoreException incomplete() {
        return new StoreException("the store's reply was incomplete", true);
    }
}
