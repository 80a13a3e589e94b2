package io.lakeport.config;

import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An SMTP server, and whom to write to.
 *
 * @param certificate a PEM file that vouches for the server, in place of Java's authorities
 */
public record MailSettings(
        String host,
        int port,
        Security security,
        @Nullable Path certificate,
        @Nullable String user,
        @Nullable Supplier<String> password,
        String from,
        List<String> to)
        implements AlertDestination.Address {
    public enum Security {
        STARTTLS(587),
        TLS(465),
        NONE(25);

        private final int usualPort;

        Security(int usualPort) {
            this.usualPort = usualPort;
        }
    }

    static MailSettings read(Setting setting) {
        Setting section = setting.withKeys("host", "port", "security", "certificate", "user", "password", "from", "to");
        Optional<Integer> port = section.find("port").map(number -> number.integer(1, 0xFFFF));
        Security security = section.find("security")
                .map(MailSettings::security)
                .orElse(port.equals(Optional.of(Security.TLS.usualPort)) ? Security.TLS : Security.STARTTLS);
        boolean signsIn =
                section.find("user").isPresent() || section.find("password").isPresent();
        if (signsIn && security == Security.NONE) {
            throw section.invalid("would send its password unencrypted. Set 'security' to starttls or tls");
        }
        List<String> to = section.require("to").items().stream()
                .map(MailSettings::address)
                .toList();
        if (to.isEmpty()) {
            throw section.invalid("needs an address in 'to'");
        }
        return new MailSettings(
                section.require("host").text(),
                port.orElse(security.usualPort),
                security,
                section.find("certificate").map(Setting::path).orElse(null),
                signsIn ? section.require("user").text() : null,
                signsIn ? section.require("password").secret() : null,
                address(section.require("from")),
                to);
    }

    private static Security security(Setting setting) {
        return Arrays.stream(Security.values())
                .filter(known -> known.name().equalsIgnoreCase(setting.text()))
                .findAny()
                .orElseThrow(() -> setting.invalid("must be starttls, tls or none"));
    }

    private static String address(Setting setting) {
        try {
            new InternetAddress(setting.text(), true).validate();
            return setting.text();
        } catch (AddressException e) {
            throw setting.invalid("must be one e-mail address, or a list of them");
        }
    }
}
