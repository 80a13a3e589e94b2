package io.lakeport.storage;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Gives each place in an object store one spelling, {@code s3://bucket} or {@code abfss://container@account.dfs...}, so
 * that rights and roots can be compared. Keys and signatures in a URL are left out.
 */
final class StoreUrls {
    private static final Pattern AZURE_HOST = Pattern.compile("([a-z0-9.-]+?)\\.(?:dfs|blob)\\."
            + "(core\\.windows\\.net|core\\.usgovcloudapi\\.net|core\\.chinacloudapi\\.cn|fabric\\.microsoft\\.com)");
    private static final Pattern ONELAKE_API_HOST =
            Pattern.compile("^([a-z0-9-]+-)?api\\.onelake(?=\\.fabric\\.microsoft\\.com$)");
    private static final Pattern ONELAKE_WORKSPACE_HOST =
            Pattern.compile("^([a-z0-9-]+\\.z[a-z0-9]{2})\\.onelake(?=\\.fabric\\.microsoft\\.com$)");
    private static final Pattern PORTAL_HOST = Pattern.compile("(?:[a-z]+\\.)?(?:fabric\\.microsoft|powerbi)\\.com");
    private static final Pattern PORTAL_PAGE = Pattern.compile("/groups/([\\w-]+)(?:/lakehouses/([\\w-]+).*|/list|/)?");
    private static final Pattern CONTAINER_AND_PATH = Pattern.compile("/([^/]+)(/.*)?", Pattern.DOTALL);
    private static final Pattern SIGNATURE = Pattern.compile("\\?(?:[^?]*&)?sig=.*", Pattern.DOTALL);

    /** A secret key can hold slashes, and a bucket's name no colon. */
    private static final Pattern S3_KEYS = Pattern.compile("^[^/:@]*:[^@]*@");

    /** The path is not yet normal. */
    record Parts(String store, String path) {}

    private StoreUrls() {}

    static Parts read(String scheme, String rest) {
        String kind = scheme.toLowerCase(Locale.ROOT);
        boolean isWeb = kind.equals("https") || kind.equals("http");
        String address = isWeb ? rest.replaceFirst("(?s)[?#].*", "") : unsigned(rest);
        if (kind.startsWith("s3")) {
            address = S3_KEYS.matcher(address).replaceFirst("");
        }
        int slash = address.indexOf('/');
        String authority = slash < 0 ? address : address.substring(0, slash);
        String path = slash < 0 ? "/" : address.substring(slash);
        int at = authority.lastIndexOf('@');
        String host = authority.substring(at + 1);
        return switch (kind) {
            case "s3", "s3a", "s3n" -> new Parts("s3://" + host, path);
            case "abfss", "abfs", "wasbs", "wasb", "az", "azure" ->
                at < 0 ? new Parts("az://" + host, path) : azure(decode(authority.substring(0, at)), host, path);
            case "https", "http" -> web(kind, host.toLowerCase(Locale.ROOT), path);
            default -> new Parts(scheme + "://" + host, path);
        };
    }

    static String unsigned(String address) {
        return address.indexOf('?') < 0 ? address : SIGNATURE.matcher(address).replaceFirst("");
    }

    private static Parts web(String scheme, String host, String path) {
        Matcher inContainer = CONTAINER_AND_PATH.matcher(path);
        if (AZURE_HOST.matcher(storageHost(host)).matches() && inContainer.matches()) {
            String inside = inContainer.group(2);
            return azure(decode(inContainer.group(1)), host, inside == null ? "/" : decode(inside));
        }
        Matcher page = PORTAL_PAGE.matcher(path);
        if (PORTAL_HOST.matcher(host).matches() && page.matches()) {
            String item = page.group(2);
            return azure(page.group(1), "onelake.dfs.fabric.microsoft.com", item == null ? "/" : "/" + item);
        }
        return new Parts(scheme + "://" + host, path);
    }

    /** Any other host keeps a scheme that no store serves, so that no token is ever sent there. */
    private static Parts azure(String container, String host, String path) {
        Matcher known = AZURE_HOST.matcher(storageHost(host.toLowerCase(Locale.ROOT)));
        return known.matches() && container.indexOf('/') < 0
                ? new Parts("abfss://" + container + "@" + known.group(1) + ".dfs." + known.group(2), path)
                : new Parts("https://" + host, path);
    }

    /** Each of OneLake's general hosts has a twin in the form of Azure Storage's, for the same region or private link. */
    private static String storageHost(String host) {
        String general = ONELAKE_API_HOST.matcher(host).replaceFirst("$1onelake.dfs");
        return ONELAKE_WORKSPACE_HOST.matcher(general).replaceFirst("$1.dfs");
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException notEncoded) {
            return text;
        }
    }
}
