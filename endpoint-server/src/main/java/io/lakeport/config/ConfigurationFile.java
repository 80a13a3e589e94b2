package io.lakeport.config;

import io.lakeport.config.Configuration.Lakehouse;
import io.lakeport.tsql.collation.Collations;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import java.io.StringReader;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;

/** Reads the YAML configuration file. */
public final class ConfigurationFile {
    /** In each of Microsoft's clouds, as Synapse and Fabric call it, and by its application's id. */
    private static final Pattern AZURE_SQL = Pattern.compile(
            "(?i)https://(database\\.(windows\\.net|usgovcloudapi\\.net|chinacloudapi\\.cn)|sql\\.azuresynapse\\.net)/*"
                    + "|(api://)?022907d3-0f1b-48f7-badc-1ba6abab6d66/*");

    private static final Pattern NO_BREAK_SPACE_IN_LAYOUT = Pattern.compile("(?m)^ *+(?:-|[\\w.-]++: *+)?\\u00A0");

    private ConfigurationFile() {}

    /**
     * The file's settings over the defaults, ready for flags to be laid on top.
     *
     * @throws StartException with the line of the first fault
     */
    public static Configuration.Builder read(Path file, Map<String, String> environment) {
        Configuration.Builder builder = Configuration.builder();
        Node document = parse(file);
        if (document == null) {
            return builder;
        }
        Setting root = new Setting(file, environment, "", document)
                .withKeys(
                        "port",
                        "host",
                        "httpPort",
                        "state",
                        "retention",
                        "lakehouses",
                        "workspace",
                        "linkedDatabases",
                        "allowedLocations",
                        "timeZone",
                        "scratchTables",
                        "limits",
                        "cache",
                        "checks",
                        "alerts",
                        "spark",
                        "storage",
                        "tls",
                        "oidc");
        root.find("host").map(Setting::text).ifPresent(builder::host);
        root.find("port").map(port -> port.integer(0, 0xFFFF)).ifPresent(builder::port);
        root.find("httpPort").map(port -> port.integer(0, 0xFFFF)).ifPresent(builder::httpPort);
        root.find("state").ifPresent(state -> StateLogin.read(state, builder));
        root.find("retention").map(Retention::read).ifPresent(builder::retention);
        root.find("lakehouses")
                .ifPresent(all -> all.entries().forEach((name, one) -> builder.lakehouse(name, lakehouse(one))));
        root.find("linkedDatabases")
                .ifPresent(all -> all.entries().forEach((name, one) -> builder.link(name, Link.read(one))));
        root.find("workspace").map(Setting::location).ifPresent(builder::workspace);
        root.find("allowedLocations")
                .ifPresent(all -> all.items().forEach(one -> builder.allowLocation(one.location())));
        root.find("timeZone").map(ConfigurationFile::timeZone).ifPresent(builder::timeZone);
        root.find("scratchTables").map(Setting::flag).ifPresent(builder::scratchTables);
        root.find("limits").map(Limits::read).ifPresent(builder::limits);
        root.find("cache").map(CacheSettings::read).ifPresent(builder::cache);
        builder.checks(CheckSettings.read(root.find("checks"), root.find("alerts")));
        root.find("spark").map(SparkSettings::read).ifPresent(builder::spark);
        root.find("storage").map(StorageSection::read).ifPresent(builder::storage);
        root.find("tls").map(ConfigurationFile::tls).ifPresent(builder::tls);
        root.find("oidc").map(ConfigurationFile::oidc).ifPresent(builder::oidc);
        return builder;
    }

    private static @Nullable Node parse(Path file) {
        String text = TextFile.read(file);
        Matcher unseen = NO_BREAK_SPACE_IN_LAYOUT.matcher(text);
        if (unseen.find()) {
            throw new StartException(
                    file + ", line " + text.substring(0, unseen.end()).lines().count()
                            + ": a no-break space, as web pages have them, stands where YAML needs a plain one.");
        }
        try {
            return new Yaml().compose(new StringReader(text));
        } catch (MarkedYAMLException e) {
            // Not the exception's whole message: that quotes the line, which may hold a password.
            int line = e.getProblemMark().getLine() + 1;
            throw new StartException(file + ", line " + line + ": not valid YAML: " + e.getProblem(), e);
        } catch (YAMLException e) {
            throw new StartException(file + ": not valid YAML: " + e.getMessage(), e);
        }
    }

    private static Lakehouse lakehouse(Setting setting) {
        if (setting.isSingleValue()) {
            return Lakehouse.at(setting.location());
        }
        Setting section = setting.withKeys("location", "collation", "stringLength", "timestampType");
        return new Lakehouse(
                section.require("location").location(),
                section.find("collation").map(ConfigurationFile::collation).orElse(Collation.BINARY),
                section.find("stringLength")
                        .map(length -> length.integer(1, 8000))
                        .orElse(null),
                section.find("timestampType")
                        .map(ConfigurationFile::timestampType)
                        .orElse(TsqlType.DELTA_TIMESTAMP));
    }

    private static TsqlType timestampType(Setting setting) {
        return switch (setting.text().toLowerCase(Locale.ROOT)) {
            case "datetime" -> TsqlType.DATETIME;
            case "datetime2" -> TsqlType.DELTA_TIMESTAMP;
            default -> throw setting.invalid("must be datetime or datetime2, not '" + setting.text() + "'");
        };
    }

    static Collation collation(Setting setting) {
        String text = setting.text();
        if (text.equalsIgnoreCase("case-insensitive")) {
            return Collation.CASE_INSENSITIVE;
        }
        return text.equalsIgnoreCase("case-sensitive")
                ? Collation.BINARY
                : Collations.find(text)
                        .orElseThrow(() -> setting.invalid("must be case-sensitive, case-insensitive, or a name from"
                                + " sys.fn_helpcollations() such as SQL_Latin1_General_CP1_CI_AS, not '" + text + "'"));
    }

    private static ZoneId timeZone(Setting setting) {
        try {
            return ZoneId.of(setting.text());
        } catch (DateTimeException e) {
            throw setting.invalid("must be a zone such as UTC or Europe/Oslo, not '" + setting.text() + "'");
        }
    }

    private static Configuration.Tls tls(Setting setting) {
        Setting section = setting.withKeys("certificate", "key", "password", "required");
        if (section.find("key").isPresent()) {
            section.require("certificate");
        }
        return new Configuration.Tls(
                section.find("certificate").map(Setting::path).orElse(null),
                section.find("key").map(Setting::path).orElse(null),
                section.find("password").map(Setting::secret).orElse(null),
                section.find("required").map(Setting::flag).orElse(true));
    }

    private static Configuration.Oidc oidc(Setting setting) {
        Setting section = setting.withKeys(
                "issuer", "audience", "nameClaim", "acceptAzureSqlTokens", "clientId", "clientSecret", "scope");
        Setting audience = section.require("audience");
        if (AZURE_SQL.matcher(audience.text()).matches()
                && !section.find("acceptAzureSqlTokens").map(Setting::flag).orElse(false)) {
            throw audience.invalid(
                    "is Azure SQL's own, so this server would be handed tokens that open its users' Azure SQL"
                            + " databases. Give it an app registration of its own (see docs/securing.md), or set"
                            + " oidc.acceptAzureSqlTokens: true");
        }
        return new Configuration.Oidc(
                section.require("issuer").text(),
                audience.text(),
                section.find("nameClaim").map(Setting::text).orElse(null),
                section.find("clientId")
                        .map(id -> oidcClient(id.text(), audience.text(), section))
                        .orElse(null));
    }

    /** Entra gives a token for the resource that the scope names. */
    private static Configuration.OidcClient oidcClient(String id, String audience, Setting section) {
        String scope = audience.startsWith("api://") ? "openid " + audience + "/.default" : "openid";
        return new Configuration.OidcClient(
                id,
                section.find("clientSecret").map(Setting::text).orElse(null),
                section.find("scope").map(Setting::text).orElse(scope));
    }
}
