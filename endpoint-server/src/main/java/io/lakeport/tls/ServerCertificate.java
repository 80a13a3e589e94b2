package io.lakeport.tls;

import io.lakeport.config.Configuration;
import io.lakeport.config.StartException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** The server's private key and its certificate chain, its own certificate first. */
public record ServerCertificate(PrivateKey key, List<X509Certificate> chain) {
    public ServerCertificate {
        chain = List.copyOf(chain);
    }

    /** The configured certificate, or else the one in the state folder, which the first call makes. */
    public static ServerCertificate of(Configuration configuration) {
        Configuration.Tls tls = configuration.tls();
        Path file = tls.certificate();
        return file == null
                ? GeneratedCertificate.keptIn(configuration.stateFolder(), configuration.host())
                : CertificateFiles.read(
                        file,
                        tls.key(),
                        Optional.ofNullable(tls.password()).map(Supplier::get).orElse(null));
    }

    /** Like {@link #of}, but makes none: a new one would not be the certificate of the server that was meant. */
    public static ServerCertificate existing(Configuration configuration) {
        if (configuration.tls().certificate() == null
                && !Files.exists(GeneratedCertificate.file(configuration.stateFolder()))) {
            throw new StartException("There is no certificate in " + configuration.stateFolder()
                    + ". Start the server once, or name its folder with --state.");
        }
        return of(configuration);
    }

    public SSLContext sslContext() {
        try {
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            store.setKeyEntry("server", key, new char[0], chain.toArray(X509Certificate[]::new));
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, new char[0]);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), null, null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new StartException("Cannot use the TLS certificate: " + e.getMessage(), e);
        }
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
