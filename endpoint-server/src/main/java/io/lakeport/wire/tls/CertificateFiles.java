package io.lakeport.wire.tls;

import io.lakeport.config.StartException;
import io.lakeport.config.TextFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.openssl.jcajce.JcePEMDecryptorProviderBuilder;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.pkcs.PKCSException;
import org.bouncycastle.pkcs.jcajce.JcePKCSPBEInputDecryptorProviderBuilder;
import org.bouncycastle.util.encoders.DecoderException;
import org.jspecify.annotations.Nullable;

/** Reads a certificate from PEM or PFX files. The content tells which, whatever the file's name. */
final class CertificateFiles {
    private static final int ASN1_SEQUENCE = 0x30;

    private CertificateFiles() {}

    static ServerCertificate read(Path file, @Nullable Path keyFile, @Nullable String password) {
        if (!Files.isRegularFile(file)) {
            throw new StartException("The TLS certificate " + file + " does not exist.");
        }
        char[] secret = password == null ? new char[0] : password.toCharArray();
        try {
            byte[] content = Files.readAllBytes(file);
            boolean binary = content.length > 1 && content[0] == ASN1_SEQUENCE && content[1] < 0;
            ServerCertificate read = binary ? pfx(content, secret) : pem(TextFile.read(file), keyFile, secret);
            checkThatKeyFits(read);
            return read;
        } catch (IOException | GeneralSecurityException | DecoderException e) {
            throw new StartException("Cannot use the TLS certificate " + file + ": " + e.getMessage() + ".", e);
        }
    }

    /** @param origin where this PEM text with a key is from */
    static ServerCertificate parse(String text, String origin) {
        try {
            ServerCertificate read = pem(text, null, new char[0]);
            checkThatKeyFits(read);
            return read;
        } catch (IOException | GeneralSecurityException | DecoderException e) {
            throw new StartException("Cannot use the TLS certificate in " + origin + ": " + e.getMessage() + ".", e);
        }
    }

    private static ServerCertificate pfx(byte[] content, char[] password) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(new ByteArrayInputStream(content), password);
        for (String alias : Collections.list(store.aliases())) {
            if (store.getKey(alias, password) instanceof PrivateKey key && store.getCertificate(alias) != null) {
                return new ServerCertificate(
                        key,
                        Arrays.stream(store.getCertificateChain(alias))
                                .map(X509Certificate.class::cast)
                                .toList());
            }
        }
        throw new IOException("it holds no private key with a certificate");
    }

    private static ServerCertificate pem(String text, @Nullable Path keyFile, char[] password)
            throws IOException, GeneralSecurityException {
        List<Object> blocks = blocks(text);
        List<X509Certificate> chain = new ArrayList<>();
        for (Object block : blocks) {
            if (block instanceof X509CertificateHolder certificate) {
                chain.add(new JcaX509CertificateConverter().getCertificate(certificate));
            }
        }
        if (chain.isEmpty()) {
            throw new IOException("it is neither a PEM certificate nor a PFX file");
        }
        for (Object block : keyFile == null ? blocks : blocks(TextFile.read(keyFile))) {
            PrivateKeyInfo key = privateKey(block, password);
            if (key != null) {
                return new ServerCertificate(new JcaPEMKeyConverter().getPrivateKey(key), chain);
            }
        }
        throw new IOException("no private key was found; name its file in tls.key");
    }

    private static List<Object> blocks(String text) throws IOException {
        List<Object> blocks = new ArrayList<>();
        try (PEMParser parser = new PEMParser(new StringReader(text))) {
            for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
                blocks.add(block);
            }
        }
        return blocks;
    }

    private static @Nullable PrivateKeyInfo privateKey(Object block, char[] password) throws IOException {
        try {
            if (block instanceof PKCS8EncryptedPrivateKeyInfo locked) {
                return locked.decryptPrivateKeyInfo(new JcePKCSPBEInputDecryptorProviderBuilder()
                        .setProvider(new BouncyCastleProvider())
                        .build(password));
            } else if (block instanceof PEMEncryptedKeyPair locked) {
                return locked.decryptKeyPair(new JcePEMDecryptorProviderBuilder()
                                .setProvider(new BouncyCastleProvider())
                                .build(password))
                        .getPrivateKeyInfo();
            }
        } catch (PKCSException | IOException e) {
            throw new IOException("tls.password does not open the key", e);
        }
        if (block instanceof PEMKeyPair pair) {
            return pair.getPrivateKeyInfo();
        }
        return block instanceof PrivateKeyInfo key ? key : null;
    }

    /** Otherwise the mistake would show only as failed handshakes. */
    private static void checkThatKeyFits(ServerCertificate certificate) throws GeneralSecurityException {
        String algorithm = certificate.key().getAlgorithm();
        Signature signature = Signature.getInstance(
                switch (algorithm) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC", "ECDSA" -> "SHA256withECDSA";
                    default -> algorithm;
                });
        signature.initSign(certificate.key());
        byte[] signed = signature.sign();
        try {
            signature.initVerify(certificate.chain().get(0).getPublicKey());
            if (!signature.verify(signed)) {
                throw new GeneralSecurityException("wrong signature");
            }
        } catch (GeneralSecurityException e) {
            throw new GeneralSecurityException("the key does not belong to its first certificate", e);
        }
    }
}
