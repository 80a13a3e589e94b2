package io.lakeport.config;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Who a server is to the PostgreSQL that holds its state, unless the URL says that. */
public record StateLogin(@Nullable String user, @Nullable Supplier<String> password) {
    public static final String PASSWORD_VARIABLE = "LAKEPORT_STATE_PASSWORD";
    public static final StateLogin NONE = new StateLogin(null, null);

    /** Reads {@code state}: a folder, a URL, or a section with a URL and a login. */
    static void read(Setting setting, Configuration.Builder builder) {
        if (setting.isSingleValue()) {
            builder.state(setting.location());
            return;
        }
        Setting section = setting.withKeys("url", "user", "password");
        Setting url = section.require("url");
        if (!url.text().startsWith("jdbc:")) {
            throw url.invalid("must be a JDBC URL, which starts with jdbc:postgresql:");
        }
        builder.state(url.text());
        section.find("user").map(Setting::text).ifPresent(builder::stateUser);
        section.find("password").map(Setting::secret).ifPresent(builder::statePassword);
    }
}
