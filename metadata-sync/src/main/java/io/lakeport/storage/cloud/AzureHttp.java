package io.lakeport.storage.cloud;

import com.azure.core.http.HttpClient;
import com.azure.core.http.jdk.httpclient.JdkHttpClientBuilder;
import com.azure.core.util.Configuration;
import com.azure.core.util.ConfigurationBuilder;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** The HTTP client for Azure Storage and for its tokens, behind the proxy that the environment or the JVM names. */
final class AzureHttp {
    /** Managed identities answer at these, which no proxy can reach for this machine. */
    private static final String NEVER_PROXIED = "localhost,127.0.0.1,169.254.169.254";

    private AzureHttp() {}

    static HttpClient client(StoreAccess.Azure access) {
        return new JdkHttpClientBuilder()
                .configuration(access.isOnLoopback() ? configuration(Map.of(), Map.of()) : withProxy())
                .connectionTimeout(Duration.ofSeconds(5))
                .responseTimeout(Duration.ofSeconds(10))
                .readTimeout(Duration.ofSeconds(10))
                .build();
    }

    private static Configuration withProxy() {
        Map<String, String> properties = new HashMap<>();
        System.getProperties().stringPropertyNames().forEach(name -> properties.put(name, System.getProperty(name)));
        // Without this, azure-core ignores HTTPS_PROXY.
        properties.putIfAbsent("java.net.useSystemProxies", "true");

        Map<String, String> environment = new HashMap<>(System.getenv());
        System.getenv().forEach((name, value) -> environment.putIfAbsent(name.toUpperCase(Locale.ROOT), value));
        environment.merge(Configuration.PROPERTY_NO_PROXY, NEVER_PROXIED, (own, more) -> more + "," + own);
        return configuration(properties, environment);
    }

    private static Configuration configuration(Map<String, String> properties, Map<String, String> environment) {
        return new ConfigurationBuilder(any -> Map.of(), any -> properties, any -> environment).build();
    }
}
