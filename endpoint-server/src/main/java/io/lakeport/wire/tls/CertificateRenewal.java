package io.lakeport.wire.tls;

import io.lakeport.background.BackgroundJob;
import io.lakeport.background.Supervisor;
import io.lakeport.config.Configuration;
import java.time.Duration;
import java.util.Objects;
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
    private final BackgroundJob job;
    private @Nullable String lastFault;

    public CertificateRenewal(Configuration configuration, Supervisor supervisor) {
        this.configuration = configuration;
        keys = new ServerKeys(ServerCertificate.of(configuration));
        int pause = configuration.tls().certificate() == null ? GENERATED_SECONDS : FILES_SECONDS;
        job = supervisor.every(Duration.ofSeconds(pause), "certificate", Duration.ofHours(1), this::look);
    }

    public SSLContext sslContext() {
        return keys.sslContext();
    }

    /** The present certificate, for clients to trust. */
    public String publicPem() {
        return keys.present().publicPem();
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
        } catch (RuntimeException e) {
            if (!Objects.equals(e.getMessage(), lastFault)) {
                LOG.warn("The server keeps its certificate: {}", e.getMessage());
            }
            lastFault = e.getMessage();
        }
    }

    @Override
    public void close() {
        job.stop();
    }
}
