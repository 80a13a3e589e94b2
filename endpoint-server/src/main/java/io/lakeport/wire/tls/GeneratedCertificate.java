package io.lakeport.wire.tls;

import io.lakeport.config.StartException;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The self-signed certificate of a server that was given none. It is kept, so that clients can go on trusting it. */
final class GeneratedCertificate {
    private static final Logger LOG = LoggerFactory.getLogger(GeneratedCertificate.class);
    private static final Duration LIFE = Duration.ofDays(3650);
    private static final Duration RENEWAL = Duration.ofDays(30);
    private static final SecureRandom RANDOM = new SecureRandom();

    private GeneratedCertificate() {}

    /** The one on the shelf, which is made if there is none, and renewed if it is about to end. */
    static ServerCertificate keptOn(CertificateShelf shelf, String host, Instant now) {
        String kept = shelf.read();
        List<String> names = new ArrayList<>(List.of(host));
        try {
            if (!kept.isEmpty()) {
                ServerCertificate certificate = CertificateFiles.parse(kept, shelf.toString());
                X509Certificate own = certificate.chain().get(0);
                if (now.plus(RENEWAL).isBefore(own.getNotAfter().toInstant())) {
                    return certificate;
                }
                // The replica that renews it need not be the one that it names.
                Stream.ofNullable(own.getSubjectAlternativeNames())
                        .flatMap(Collection::stream)
                        .forEach(name -> names.add(String.valueOf(name.get(1))));
            }
            shelf.replace(kept, generate(names, now));
        } catch (GeneralSecurityException | IOException | OperatorCreationException e) {
            throw new StartException("Cannot make a TLS certificate: " + e.getMessage(), e);
        }
        if (!kept.isEmpty()) {
            LOG.warn(
                    "The generated certificate was about to end, and is renewed. Give clients the new one, which 'lakeport certificate' prints.");
        }
        return CertificateFiles.parse(shelf.read(), shelf.toString());
    }

    private static String generate(List<String> hosts, Instant now)
            throws GeneralSecurityException, IOException, OperatorCreationException {
        // RSA, because old drivers offer no cipher suite for anything else.
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        KeyPair keys = generator.generateKeyPair();
        X500Name subject = new X500Name("O=Lakeport,CN=localhost");
        Instant start = now.minus(Duration.ofDays(1));
        byte[] certificate = new JcaX509v3CertificateBuilder(
                        subject,
                        new BigInteger(127, RANDOM),
                        Date.from(start),
                        Date.from(start.plus(LIFE)),
                        subject,
                        keys.getPublic())
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
                .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth))
                .addExtension(Extension.subjectAlternativeName, false, names(hosts))
                .build(new JcaContentSignerBuilder("SHA256withRSA").build(keys.getPrivate()))
                .getEncoded();
        return ServerCertificate.pem("CERTIFICATE", certificate)
                + ServerCertificate.pem("PRIVATE KEY", keys.getPrivate().getEncoded());
    }

    private static GeneralNames names(List<String> hosts) throws SocketException {
        Set<String> names = new LinkedHashSet<>(List.of("localhost", "127.0.0.1", "::1"));
        names.addAll(hosts);
        names.addAll(machineNames());
        NetworkInterface.networkInterfaces()
                .flatMap(NetworkInterface::inetAddresses)
                .filter(address -> !address.isLinkLocalAddress() && !address.isLoopbackAddress())
                .forEach(address -> names.add(address.getHostAddress().replaceFirst("%.*", "")));
        names.removeAll(List.of("0.0.0.0", "::"));
        return new GeneralNames(names.stream()
                .map(name ->
                        new GeneralName(IPAddress.isValid(name) ? GeneralName.iPAddress : GeneralName.dNSName, name))
                .distinct()
                .toArray(GeneralName[]::new));
    }

    private static List<String> machineNames() {
        try {
            InetAddress machine = InetAddress.getLocalHost();
            return List.of(machine.getHostName(), machine.getCanonicalHostName());
        } catch (UnknownHostException e) {
            // A name that does not resolve here is of no use to clients either.
            return List.of();
        }
    }
}
