package io.lakeport.wire.tls;

import io.lakeport.config.Configuration;
import io.lakeport.config.StartException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;

/** The server's private key and its certificate chain, its own certificate first. */
public record ServerCertificate(PrivateKey key, List<X509Certificate> chain) {
    public ServerCertificate {
        chain = List.copyOf(chain);
    }

    /** The configured certificate, or else the one in the state, which the first call makes. */
    public static ServerCertificate of(Configuration configuration) {
        Configuration.Tls tls = configuration.tls();
        Path file = tls.certificate();
        return file == null
                ? GeneratedCertificate.keptOn(CertificateShelf.of(configuration), configuration.host(), Instant.now())
                : CertificateFiles.read(
                        file,
                        tls.key(),
                        Optional.ofNullable(tls.password()).map(Supplier::get).orElse(null));
    }

    /** Like {@link #of}, but makes none: a new one would not be the certificate of the server that was meant. */
    public static ServerCertificate existing(Configuration configuration) {
        if (configuration.tls().certificate() != null) {
            return of(configuration);
        }
        CertificateShelf shelf = CertificateShelf.of(configuration);
        String kept = shelf.read();
        if (kept.isEmpty()) {
            throw new StartException(
                    "There is no certificate in " + shelf + ". Start the server once, or name its state with --state.");
        }
        return CertificateFiles.parse(kept, shelf.toString());
    }

    public SSLContext sslContext() {
        return new ServerKeys(this).sslContext();
    }

    /** The chain as PEM text, without the key. */
    public String publicPem() {
        StringBuilder text = new StringBuilder();
        for (X509Certificate certificate : chain) {
            try {
                text.append(pem("CERTIFICATE", certificate.getEncoded()));
            } catch (CertificateEncodingException e) {
                throw new IllegalStateException(e);
            }
        }
        return text.toString();
    }

    static String pem(String label, byte[] content) {
        String lines = Base64.getMimeEncoder(64, "\n".getBytes(StandardCharsets.US_ASCII))
                .encodeToString(content);
        return "-----BEGIN " + label + "-----\n" + lines + "\n-----END " + label + "-----\n";
    }

    @Override
    public String toString() {
        return chain.get(0).getSubjectX500Principal().getName();
    }
}
