package io.lakeport.config;

import io.lakeport.storage.cloud.StoreSettings;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How one server is set up.
 *
 * @param port 0 for any free port, as for {@code httpPort}
 * @param state a folder, or a JDBC URL
 * @param workspace a folder of lakehouses
 * @param allowedLocations where shortcuts may lead, besides the served lakehouses
 * @param saPassword the administrator's password from this start on
 */
public record Configuration(
        String host,
        int port,
        int httpPort,
        String state,
        StateLogin stateLogin,
        Retention retention,
        Map<String, Lakehouse> lakehouses,
        Map<String, Link> links,
        @Nullable String workspace,
        List<String> allowedLocations,
        ZoneId timeZone,
        boolean scratchTables,
        Limits limits,
        CacheSettings cache,
        CheckSettings checks,
        @Nullable SparkSettings spark,
        StoreSettings storage,
        Tls tls,
        @Nullable Oidc oidc,
        @Nullable String saPassword) {
    public static final String SA_PASSWORD_VARIABLE = "LAKEPORT_SA_PASSWORD";
    private static final String DEFAULT_STATE = ".lakeport";

    public Configuration {
        lakehouses = Collections.unmodifiableMap(new LinkedHashMap<>(lakehouses));
        links = Collections.unmodifiableMap(new LinkedHashMap<>(links));
        allowedLocations = List.copyOf(allowedLocations);
    }

    /** @param stringLength the length of string columns that declare none; without it they are {@code max} */
    public record Lakehouse(
            String location, Collation collation, @Nullable Integer stringLength, TsqlType timestampType) {
        public Lakehouse(String location, Collation collation, @Nullable Integer stringLength) {
            this(location, collation, stringLength, TsqlType.DELTA_TIMESTAMP);
        }

        public static Lakehouse at(String location) {
            return new Lakehouse(location, Collation.BINARY, null);
        }
    }

    /**
     * @param certificate a PEM chain or a PFX file; without it the server makes its own
     * @param key the PEM private key, unless the certificate's file holds it
     * @param required whether clients on other machines must encrypt their whole session
     */
    public record Tls(
            @Nullable Path certificate,
            @Nullable Path key,
            @Nullable Supplier<String> password,
            boolean required) {
        public static final Tls GENERATED = new Tls(null, null, null, true);

        @Override
        public String toString() {
            return "Tls[certificate=" + certificate + "]";
        }
    }

    /**
     * @param nameClaim the claim whose value the issuer's administrators control; null for the usual ones
     * @param console null if the console does not send people to the issuer
     */
    public record Oidc(
            String issuer,
            String audience,
            @Nullable String nameClaim,
            @Nullable OidcClient console) {
        public Oidc(String issuer, String audience) {
            this(issuer, audience, null, null);
        }
    }

    /** The console's registration at the issuer. */
    public record OidcClient(String id, @Nullable String secret, String scope) {
        @Override
        public String toString() {
            return "OidcClient[id=" + id + "]";
        }
    }

    public static Builder builder() {
        return new Builder();
    }

    public boolean stateIsDatabase() {
        return state.startsWith("jdbc:");
    }

    /** The folder for the server's own files. There is one even when the state is in a database. */
    public Path stateFolder() {
        return Path.of(stateIsDatabase() ? DEFAULT_STATE : state).toAbsolutePath();
    }

    public Path cacheFolder() {
        return Objects.requireNonNullElse(cache.folder(), stateFolder().resolve("cache"));
    }

    /** Leaves out whatever may hold a password. */
    @Override
    public String toString() {
        return "Configuration[" + host + ":" + port + ", lakehouses=" + lakehouses.keySet() + "]";
    }

    /** Starts from the defaults. A later call wins, so flags are applied after the file. */
    public static final class Builder {
        private static final int LONGEST_NAME = 128;

        private final Map<String, Lakehouse> lakehouses = new LinkedHashMap<>();
        private final Map<String, Link> links = new LinkedHashMap<>();
        private final List<String> allowedLocations = new ArrayList<>();
        private String host = "127.0.0.1";
        private int port = 1433;
        private int httpPort = 8433;
        private String state = DEFAULT_STATE;
        private StateLogin stateLogin = StateLogin.NONE;
        private Retention retention = Retention.DEFAULT;
        private @Nullable String workspace;
        private ZoneId timeZone = ZoneId.of("UTC");
        private boolean scratchTables = true;
        private Limits limits = Limits.DEFAULT;
        private CacheSettings cache = CacheSettings.DEFAULT;
        private CheckSettings checks = CheckSettings.DEFAULT;
        private @Nullable SparkSettings spark;
        private StoreSettings storage = StoreSettings.DEFAULT;
        private Tls tls = Tls.GENERATED;
        private @Nullable Oidc oidc;
        private @Nullable String saPassword;

        private Builder() {}

        public Builder host(String value) {
            host = value;
            return this;
        }

        public Builder port(int value) {
            port = checkedPort(value);
            return this;
        }

        public Builder httpPort(int value) {
            httpPort = checkedPort(value);
            return this;
        }

        public Builder state(String value) {
            if (value.matches("(?is)postgres(ql)?://.*")) {
                throw new StartException("The URL of a state in PostgreSQL starts with jdbc:postgresql://.");
            }
            state = value;
            return this;
        }

        public Builder stateUser(String value) {
            stateLogin = new StateLogin(value, stateLogin.password());
            return this;
        }

        public Builder statePassword(Supplier<String> value) {
            stateLogin = new StateLogin(stateLogin.user(), value);
            return this;
        }

        public Builder retention(Retention value) {
            retention = value;
            return this;
        }

        public Builder lakehouse(String name, Lakehouse lakehouse) {
            if (name.isBlank() || name.length() > LONGEST_NAME) {
                throw new StartException("A lakehouse's name needs 1 to 128 characters, which '" + name + "' has not.");
            }
            if (name.equalsIgnoreCase("master") || name.equalsIgnoreCase("tempdb")) {
                throw new StartException("A lakehouse cannot be named '" + name + "': that is a system database.");
            }
            for (String other : lakehouses.keySet()) {
                if (other.equalsIgnoreCase(name) && !other.equals(name)) {
                    throw new StartException(
                            "The lakehouses '" + other + "' and '" + name + "' differ only in letter case.");
                }
            }
            lakehouses.put(name, lakehouse);
            return this;
        }

        /** Adds a lakehouse, or moves one and keeps its other settings. */
        public Builder lakehouse(String name, String location) {
            Lakehouse known = lakehouses.getOrDefault(name, Lakehouse.at(location));
            return lakehouse(
                    name, new Lakehouse(location, known.collation(), known.stringLength(), known.timestampType()));
        }

        public Builder link(String name, Link link) {
            if (name.isBlank() || name.length() > LONGEST_NAME) {
                throw new StartException(
                        "A linked database's name needs 1 to 128 characters, which '" + name + "' has not.");
            }
            links.put(name, link);
            return this;
        }

        public Builder workspace(String value) {
            workspace = value;
            return this;
        }

        public Builder allowLocation(String value) {
            allowedLocations.add(value);
            return this;
        }

        public Builder timeZone(ZoneId value) {
            timeZone = value;
            return this;
        }

        public Builder scratchTables(boolean value) {
            scratchTables = value;
            return this;
        }

        public Builder limits(Limits value) {
            limits = value;
            return this;
        }

        public Builder cache(CacheSettings value) {
            cache = value;
            return this;
        }

        public Builder spark(SparkSettings value) {
            spark = value;
            return this;
        }

        public Builder checks(CheckSettings value) {
            checks = value;
            return this;
        }

        public Builder storage(StoreSettings value) {
            storage = value;
            return this;
        }

        public Builder tls(Tls value) {
            tls = value;
            return this;
        }

        public Builder oidc(Oidc value) {
            oidc = value;
            return this;
        }

        public Builder saPassword(String value) {
            if (value.isEmpty() || value.length() > LONGEST_NAME) {
                throw new StartException(SA_PASSWORD_VARIABLE + " needs 1 to 128 characters.");
            }
            saPassword = value;
            return this;
        }

        public Configuration build() {
            List<String> taken = new ArrayList<>(List.of("master", "tempdb"));
            taken.addAll(lakehouses.keySet());
            for (String name : links.keySet()) {
                if (taken.stream().anyMatch(name::equalsIgnoreCase)) {
                    throw new StartException("The linked database '" + name + "' has the name of another database.");
                }
                taken.add(name);
            }
            return new Configuration(
                    host,
                    port,
                    httpPort,
                    state,
                    stateLogin,
                    retention,
                    lakehouses,
                    links,
                    workspace,
                    allowedLocations,
                    timeZone,
                    scratchTables,
                    limits,
                    cache,
                    checks.servedAt(host, httpPort),
                    spark,
                    storage,
                    tls,
                    oidc,
                    saPassword);
        }

        private static int checkedPort(int value) {
            if (value < 0 || value > 0xFFFF) {
                throw new StartException("A port is a number from 0 to 65535, not " + value + ".");
            }
            return value;
        }
    }
}
