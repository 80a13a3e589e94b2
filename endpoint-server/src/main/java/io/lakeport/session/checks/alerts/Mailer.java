package io.lakeport.session.checks.alerts;

import io.lakeport.config.MailSettings;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Sends a report by SMTP, as plain text. */
record Mailer(MailSettings server, Duration timeout) {
    /** Gives the cause of a failure. */
    Optional<String> send(Report report) {
        try {
            MimeMessage message = new MimeMessage(Session.getInstance(properties()));
            message.setFrom(server.from());
            for (String address : server.to()) {
                message.addRecipients(Message.RecipientType.TO, address);
            }
            // A reader would decode what looks like an encoded word (RFC 2047).
            message.setSubject(report.headline().replace("=?", "= ?"), "UTF-8");
            message.setHeader("Auto-Submitted", "auto-generated");
            message.setText(
                    report.headline() + ".\n\n" + String.join("\n", report.details()) + "\n"
                            + report.link().map(link -> "\n" + link + "\n").orElse(""),
                    "UTF-8");
            Supplier<String> password = server.password();
            Transport.send(message, server.user(), password == null ? null : password.get());
            return Optional.empty();
        } catch (MessagingException | GeneralSecurityException | IOException e) {
            return Optional.of((e + (e.getCause() == null ? "" : ": " + e.getCause())).replaceAll("\\s+", " "));
        }
    }

    private Properties properties() throws GeneralSecurityException, IOException {
        Properties properties = new Properties();
        String millis = String.valueOf(timeout.toMillis());
        String startsTls = String.valueOf(server.security() == MailSettings.Security.STARTTLS);
        Map.of(
                        "host",
                        server.host(),
                        "port",
                        String.valueOf(server.port()),
                        "connectiontimeout",
                        millis,
                        "timeout",
                        millis,
                        "starttls.enable",
                        startsTls,
                        "starttls.required",
                        startsTls,
                        "ssl.enable",
                        String.valueOf(server.security() == MailSettings.Security.TLS),
                        "ssl.checkserveridentity",
                        "true",
                        "socketFactory.fallback",
                        "false")
                .forEach((key, value) -> properties.put("mail.smtp." + key, value));
        // For the message's id, which would otherwise tell the server's user and host.
        properties.put("mail.from", server.from());
        Path certificate = server.certificate();
        if (certificate != null) {
            properties.put("mail.smtp.ssl.socketFactory", trusting(certificate).getSocketFactory());
        }
        return properties;
    }

    private static SSLContext trusting(Path pem) throws GeneralSecurityException, IOException {
        KeyStore anchors = KeyStore.getInstance(KeyStore.getDefaultType());
        anchors.load(null, null);
        try (InputStream bytes = Files.newInputStream(pem)) {
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(bytes)) {
                anchors.setCertificateEntry(String.valueOf(anchors.size()), certificate);
            }
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(anchors);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }
}
