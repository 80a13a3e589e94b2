package io.lakeport.tls;

import io.lakeport.config.Configuration;
import io.lakeport.storage.Daemons;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a running server's certificate the one that its files or its state hold now. */
public final class CertificateRenewal implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CertificateRenewal.class);
    private static final int FILES_SECONDS = 3;
    private static final int GENERATED_SECONDS = 60;

    private final Configuration configuration;
    private final ServerKeys keys;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("certificate"));
    private @Nullable String lastFault;

    @SuppressWarnings("FutureReturnValueIgnored") // Each round reports its own failure.
    public CertificateRenewal(Configuration configuration) {
        this.configuration = configuration;
        keys = new ServerKeys(ServerCertificate.of(configuration));
        int pause = configuration.tls().certificate() == null ? GENERATED_SECONDS : FILES_SECONDS;
        timer.scheduleWithFixedDelay(this::look, pause, pause, TimeUnit.SECONDS);
    }

    public SSLContext sslContext() {
        return keys.sslContext();
    }

    private void look() {
        try {
            ServerCertificate found = ServerCertificate.of(configuration);
            if (keys.use(found)) {
                LOG.info(
                        "New connections get the certificate of {}, valid until {}",
                        found,
                        found.chain().get(0).getNotAfter().toInstant());
            }
            lastFault = null;
        } catch (RuntimeException | OutOfMemoryError e) {
            if (!Objects.equals(e.getMessage(), lastFault)) {
                LOG.warn("The server keeps its certificate: {}", e.getMessage());
            }
            lastFault = e.getMessage();
        }
    }

    @Override
    public void close() {
        timer.shutdown();
    }
}
