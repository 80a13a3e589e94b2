package io.lakeport.storage.cloud;

import java.net.URI;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How a store is reached, and as whom. Without credentials, the SDK's default chain finds them. */
public sealed interface StoreAccess {
    /** In place of the service's own address. */
    @Nullable
    URI endpoint();

    /** No proxy that the environment names is meant for this machine. */
    default boolean isOnLoopback() {
        URI endpoint = endpoint();
        return endpoint != null
                && Set.of("127.0.0.1", "localhost", "[::1]").contains(String.valueOf(endpoint.getHost()));
    }

    /** @param pathStyle whether the bucket's name goes in the path, not in the host's name */
    record S3(
            @Nullable URI endpoint,
            @Nullable String region,
            boolean pathStyle,
            @Nullable String accessKey,
            @Nullable String secretKey,
            @Nullable String sessionToken)
            implements StoreAccess {
        public static final S3 DEFAULT = new S3(null, null, false, null, null, null);

        @Override
        public String toString() {
            return "S3[region=" + region + "]";
        }
    }

    /** @param account the only storage account that this is for, and the one that {@code az://container} means */
    record Azure(
            @Nullable URI endpoint,
            @Nullable String account,
            @Nullable String accountKey,
            @Nullable String sas,
            @Nullable ServicePrincipal principal)
            implements StoreAccess {
        public static final Azure DEFAULT = new Azure(null, null, null, null, null);

        @Override
        public String toString() {
            return "Azure[account=" + account + "]";
        }
    }

    record ServicePrincipal(String tenantId, String clientId, String clientSecret) {
        @Override
        public String toString() {
            return "ServicePrincipal[clientId=" + clientId + "]";
        }
    }
}
