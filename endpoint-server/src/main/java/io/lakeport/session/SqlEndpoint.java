package io.lakeport.session;

import io.lakeport.activity.Activity;
import io.lakeport.background.Supervisor;
import io.lakeport.cache.Cache;
import io.lakeport.cache.Purging;
import io.lakeport.cache.WorkFolder;
import io.lakeport.catalog.Catalog;
import io.lakeport.checks.Checks;
import io.lakeport.config.Configuration;
import io.lakeport.config.StartException;
import io.lakeport.engine.Engine;
import io.lakeport.execution.QueryPipeline;
import io.lakeport.linked.LinkedDatabase;
import io.lakeport.logging.QueryLog;
import io.lakeport.memory.HeapBudget;
import io.lakeport.metrics.Metrics;
import io.lakeport.security.Administrator;
import io.lakeport.security.Authenticator;
import io.lakeport.security.IdentityRecorder;
import io.lakeport.security.Passwords;
import io.lakeport.security.token.TokenVerifier;
import io.lakeport.session.api.Endpoint;
import io.lakeport.session.api.Login;
import io.lakeport.session.api.Session;
import io.lakeport.session.state.Services;
import io.lakeport.spark.Spark;
import io.lakeport.state.store.AuditLog;
import io.lakeport.state.store.RunLog;
import io.lakeport.state.store.StateDatabase;
import io.lakeport.state.store.StateStore;
import io.lakeport.state.store.StateWatcher;
import io.lakeport.storage.LakehouseException;
import io.lakeport.sync.Lakehouses;
import io.lakeport.sync.SyncSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The SQL side of a server: it puts together its lakehouses, its state, its engine and its sessions. */
public final class SqlEndpoint implements Endpoint, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SqlEndpoint.class);

    /** Newest first, which is the order to close them in. */
    private final Deque<AutoCloseable> parts;

    private final SignIn signIn;

    private SqlEndpoint(Deque<AutoCloseable> parts, SignIn signIn) {
        this.parts = parts;
        this.signIn = signIn;
    }

    /** @param showGeneratedPassword is given the password of {@code sa}, at the one start that makes it up */
    public static SqlEndpoint start(
            Configuration configuration,
            Consumer<String> showGeneratedPassword,
            UnaryOperator<SyncSettings> sync,
            Metrics metrics,
            Supervisor supervisor) {
        Deque<AutoCloseable> parts = new ArrayDeque<>();
        try {
            return new SqlEndpoint(
                    parts, assemble(configuration, showGeneratedPassword, sync, metrics, supervisor, parts));
        } catch (LakehouseException | SQLException e) {
            close(parts);
            throw new StartException(String.valueOf(e.getMessage()), e);
        } catch (RuntimeException e) {
            close(parts);
            throw e;
        }
    }

    private static SignIn assemble(
            Configuration configuration,
            Consumer<String> showGeneratedPassword,
            UnaryOperator<SyncSettings> sync,
            Metrics metrics,
            Supervisor supervisor,
            Deque<AutoCloseable> parts)
            throws SQLException {

        Optional<TokenVerifier> tokens =
                Optional.ofNullable(configuration.oidc()).map(TokenVerifier::new);
        StateDatabase database = keep(StateDatabase.open(configuration), parts);
        StateStore store = new StateStore(database);
        AuditLog audit = keep(new AuditLog(database, configuration.retention().audit(), supervisor), parts);
        keep(new StateWatcher(store, supervisor), parts);

        Map<String, String> locations = new LinkedHashMap<>();
        configuration.lakehouses().forEach((name, lakehouse) -> locations.put(name, lakehouse.location()));
        LakehouseStorage storage = keep(LakehouseStorage.of(configuration), parts);
        Lakehouses lakehouses = keep(
                Lakehouses.open(
                        locations,
                        configuration.workspace(),
                        configuration.allowedLocations(),
                        sync.apply(storage.settings()),
                        supervisor),
                parts);
        List<LinkedDatabase> links = configuration.links().entrySet().stream()
                .map(link -> keep(new LinkedDatabase(link.getKey(), link.getValue()), parts))
                .toList();
        Catalog catalog = new Catalog(lakehouses, configuration.lakehouses(), links);
        keep(new IdentityRecorder(catalog, store, supervisor), parts);
        Cache cache =
                new Cache(configuration.cache().memory(), configuration.cache().disk());
        Path workFolder = keep(workFolder(configuration), parts).path();
        Engine engine = keep(
                new Engine(storage.readable(lakehouses.readableRoots()), workFolder, configuration.limits(), cache),
                parts);
        lakehouses.followReadableRoots(roots -> engine.allowReading(storage.readable(roots)));
        keep(new Purging(cache, lakehouses, configuration.cache().purgeInterval(), supervisor), parts);
        Services services = new Services(
                configuration,
                catalog,
                new QueryPipeline(
                        engine,
                        cache,
                        Optional.ofNullable(configuration.spark())
                                .map(spark -> keep(new Spark(spark, lakehouses, supervisor), parts))),
                engine.scratch(),
                new Activity(configuration.retention().queries()),
                store,
                audit,
                keep(
                        new Checks(
                                catalog,
                                store,
                                new RunLog(database, configuration.retention().checkRuns()),
                                configuration.checks()),
                        parts),
                new Passwords(),
                new HeapBudget(
                        configuration.limits().heap().most(),
                        configuration.limits().heap().perLogin()),
                supervisor);
        Authenticator authenticator = new Authenticator(catalog, store, services.passwords());
        new Administrator(store).setUp(configuration.saPassword(), showGeneratedPassword);
        WarmUp.run(services);
        services.activity().onQueryEnded(QueryLog::ended);

        SignIn signIn = new SignIn(services, authenticator, tokens);
        keep(signIn.sessions(), parts);
        services.checks().start(signIn::openForCheck, configuration.cache().purgeInterval(), supervisor);
        metrics.watch(services.activity(), lakehouses, cache, services.checks());
        metrics.watch(supervisor, audit);
        metrics.watch(services.heap());
        return signIn;
    }

    private static WorkFolder workFolder(Configuration configuration) {
        try {
            return WorkFolder.in(configuration.cacheFolder());
        } catch (IOException e) {
            throw new StartException(
                    "The cache folder " + configuration.cacheFolder() + " cannot be written: " + e + ".", e);
        }
    }

    /** Refuses new sessions and requests, and returns when those that are running have ended or been stopped. */
    public void drain() {
        checks().startNoMore();
        signIn.sessions().drain();
    }

    /** Whether logins and statements work. */
    public boolean ready() {
        return engine().isReady() && signIn.services().store().isAvailable();
    }

    public Engine engine() {
        return signIn.services().pipeline().engine();
    }

    public HeapBudget heap() {
        return signIn.services().heap();
    }

    public Checks checks() {
        return signIn.checks();
    }

    @Override
    public Session open(Login login) {
        return signIn.open(login);
    }

    @Override
    public void close() {
        close(parts);
    }

    private static <T extends AutoCloseable> T keep(T part, Deque<AutoCloseable> parts) {
        parts.push(part);
        return part;
    }

    private static void close(Deque<AutoCloseable> parts) {
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (Exception e) {
                LOG.warn("A part of the server did not stop cleanly", e);
            }
        }
    }
}
