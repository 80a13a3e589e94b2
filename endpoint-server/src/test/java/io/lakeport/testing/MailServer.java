package io.lakeport.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeMessage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real SMTP server, aiosmtpd, which takes no message before STARTTLS. */
public record MailServer(Process process, int port, Path certificate, Path mailbox) implements AutoCloseable {
    public static MailServer start(Path folder) throws IOException, InterruptedException {
        assumeTrue(Program.isOnPath("aiosmtpd") && Program.isOnPath("openssl"), "aiosmtpd or openssl is not installed");
        String certificate = folder.resolve("mail.pem").toString();
        String key = folder.resolve("mail.key").toString();
        Program made = Program.run(
                List.of(
                        "openssl",
                        "req",
                        "-x509",
                        "-newkey",
                        "rsa:2048",
                        "-nodes",
                        "-subj",
                        "/CN=mail",
                        "-addext",
                        "subjectAltName=IP:127.0.0.1",
                        "-keyout",
                        key,
                        "-out",
                        certificate),
                Map.of(),
                "");
        assertThat(made.status()).as(made.output()).isZero();
        int port = Ports.free();
        Path log = folder.resolve("mail.log");
        Process process = new ProcessBuilder(
                        "aiosmtpd",
                        "-n",
                        "-d",
                        "-l",
                        "127.0.0.1:" + port,
                        "--tlscert",
                        certificate,
                        "--tlskey",
                        key,
                        "-c",
                        "aiosmtpd.handlers.Mailbox",
                        folder.resolve("mail").toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        while (!Files.readString(log).contains("listening")) {
            assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
            Thread.sleep(20);
        }
        return new MailServer(process, port, Path.of(certificate), folder.resolve("mail/new"));
    }

    /** The messages that have come since the last call. */
    public List<MimeMessage> take() throws IOException, MessagingException {
        List<MimeMessage> messages = new ArrayList<>();
        try (Stream<Path> files = Files.list(mailbox)) {
            for (Path file : files.toList()) {
                messages.add(new MimeMessage(null, new ByteArrayInputStream(Files.readAllBytes(file))));
                Files.delete(file);
            }
        }
        return messages;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
