package io.lakeport.wire.tls;

import io.lakeport.config.StartException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.UUID;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/** Gives each handshake the present certificate. One that is under way at a change keeps to its own, by its alias. */
final class ServerKeys extends X509ExtendedKeyManager {
    private record Keys(String alias, ServerCertificate present, ServerCertificate previous) {}

    private volatile Keys keys;

    ServerKeys(ServerCertificate first) {
        keys = new Keys("first", first, first);
    }

    SSLContext sslContext() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(new KeyManager[] {this}, null, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new StartException("Cannot use the TLS certificate: " + e.getMessage(), e);
        }
    }

    ServerCertificate present() {
        return keys.present();
    }

    /** Returns whether it is another than the present one. */
    synchronized boolean use(ServerCertificate certificate) {
        ServerCertificate present = keys.present();
        if (certificate.chain().equals(present.chain())) {
            return false;
        }
        keys = new Keys(UUID.randomUUID().toString(), certificate, present);
        return true;
    }

    @Override
    public @Nullable String chooseServerAlias(String keyType, Principal @Nullable [] issuers, @Nullable Socket socket) {
        Keys now = keys;
        return now.present().chain().get(0).getPublicKey().getAlgorithm().equals(keyType) ? now.alias() : null;
    }

    @Override
    public @Nullable String chooseEngineServerAlias(String keyType, Principal @Nullable [] issuers, SSLEngine engine) {
        return chooseServerAlias(keyType, issuers, null);
    }

    @Override
    public String[] getServerAliases(String keyType, Principal[] issuers) {
        return Stream.ofNullable(chooseServerAlias(keyType, issuers, null)).toArray(String[]::new);
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
        return named(alias).chain().toArray(X509Certificate[]::new);
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
        return named(alias).key();
    }

    @Override
    public String[] getClientAliases(String keyType, Principal[] issuers) {
        return new String[0];
    }

    @Override
    public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
        return null;
    }

    private ServerCertificate named(String alias) {
        Keys now = keys;
        return now.alias().equals(alias) ? now.present() : now.previous();
    }
}
