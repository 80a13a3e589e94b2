package io.lakeport.app;

import io.lakeport.app.metrics.Metrics;
import io.lakeport.background.BackgroundJob;
import io.lakeport.background.Supervisor;
import io.lakeport.catalog.Catalog;
import io.lakeport.catalog.activity.Activity;
import io.lakeport.catalog.activity.QueryLog;
import io.lakeport.catalog.security.Administrator;
import io.lakeport.catalog.security.Authenticator;
import io.lakeport.catalog.security.IdentityRecorder;
import io.lakeport.catalog.security.Passwords;
import io.lakeport.catalog.security.token.TokenVerifier;
import io.lakeport.catalog.state.store.AuditLog;
import io.lakeport.catalog.state.store.RunLog;
import io.lakeport.catalog.state.store.StateDatabase;
import io.lakeport.catalog.state.store.StateStore;
import io.lakeport.catalog.state.store.StateWatcher;
import io.lakeport.config.Configuration;
import io.lakeport.config.Limits;
import io.lakeport.config.StartException;
import io.lakeport.execution.QueryPipeline;
import io.lakeport.execution.cache.Cache;
import io.lakeport.execution.cache.Purging;
import io.lakeport.execution.cache.WorkFolder;
import io.lakeport.execution.duckdb.Engine;
import io.lakeport.execution.partial.RollupFolder;
import io.lakeport.execution.partial.Rollups;
import io.lakeport.plan.functions.library.Library;
import io.lakeport.remote.linked.LinkedDatabase;
import io.lakeport.remote.spark.Spark;
import io.lakeport.session.SqlEndpoint;
import io.lakeport.session.WarmUp;
import io.lakeport.session.checks.Checks;
import io.lakeport.session.state.GlobalTables;
import io.lakeport.session.state.Services;
import io.lakeport.sync.Lakehouses;
import io.lakeport.sync.SyncSettings;
import io.lakeport.tsql.memory.HeapBudget;
import io.lakeport.wire.console.ConsoleFiles;
import io.lakeport.wire.console.SignInRoutes;
import io.lakeport.wire.console.SignIns;
import io.lakeport.wire.console.WorkRoutes;
import io.lakeport.wire.http.HealthRoutes;
import io.lakeport.wire.http.HttpServer;
import io.lakeport.wire.http.MetricsRoute;
import io.lakeport.wire.http.PowerBiRoute;
import io.lakeport.wire.http.QueryRoute;
import io.lakeport.wire.http.RefreshRoutes;
import io.lakeport.wire.http.Routes;
import io.lakeport.wire.network.Listener;
import io.lakeport.wire.tds.TdsServer;
import io.lakeport.wire.tls.CertificateRenewal;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The composition root: the one place where a server's parts are made and joined. It closes them in reverse. */
final class Assembly implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Assembly.class);

    private final Configuration configuration;
    private final Supervisor supervisor = new Supervisor();

    /** Newest first. */
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();

    private @Nullable WorkFolder workFolder;

    /** The parts that the {@link Server} goes on to use. */
    record Running(SqlEndpoint endpoint, TdsServer tds, int port, int httpPort) {}

    Assembly(Configuration configuration) {
        this.configuration = configuration;
    }

    /** The quick checks come first, so that a mistake costs no wait and no password that is shown only once. */
    Running start(Consumer<String> showGeneratedPassword, UnaryOperator<SyncSettings> sync, BooleanSupplier isReady)
            throws SQLException {
        LocalFolders.check(configuration);
        int cores = Runtime.getRuntime().availableProcessors();
        Listener sqlListener = keep(new Listener(configuration.host(), configuration.port(), "--port", cores));
        BackgroundJob pings =
                keep(supervisor.every(Duration.ofSeconds(1), "network", Duration.ofMinutes(1), sqlListener::ping));
        Listener httpListener = keep(new Listener(configuration.host(), configuration.httpPort(), "--http-port", 1));
        CertificateRenewal certificate = keep(new CertificateRenewal(configuration, supervisor));
        SSLContext tls = certificate.sslContext();
        int port = sqlListener.address().getPort();
        Routes routes = new Routes();
        HealthRoutes.addTo(routes, isReady, supervisor::stalled);
        ConsoleFiles.addTo(routes, port, Library.BUILT_INS.names(), certificate::publicPem);
        keep(new HttpServer(httpListener, routes, tls));

        Metrics metrics = keep(new Metrics());
        SqlEndpoint endpoint = endpoint(showGeneratedPassword, sync, metrics);
        new RefreshRoutes(endpoint).addTo(routes);
        PowerBiRoute powerBi = new PowerBiRoute(endpoint, port);
        powerBi.addTo(routes);
        new QueryRoute(endpoint).addTo(routes);
        new MetricsRoute(endpoint, metrics::prometheusText).addTo(routes);
        addConsole(routes, endpoint, powerBi, httpListener.address().getPort());
        Predicate<InetAddress> mustEncrypt = client -> configuration.tls().required() && !client.isLoopbackAddress();
        TdsServer.Security security = new TdsServer.Security(tls, mustEncrypt, configuration.oidc());
        TdsServer tds = keep(new TdsServer(sqlListener, endpoint, security, configuration.limits()));
        // Once more, so that the pings end before the port that the TDS server closes.
        keep(pings);
        return new Running(endpoint, tds, port, httpListener.address().getPort());
    }

    private void addConsole(Routes routes, SqlEndpoint endpoint, PowerBiRoute powerBi, int httpPort) {

        Limits limits = configuration.limits();
        SignIns signIns = keep(new SignIns(httpPort, limits.connections().consoleIdleTime(), supervisor));
        new WorkRoutes(signIns, powerBi, workFolder(), limits.space().scratchPerLogin()).addTo(routes);
        new SignInRoutes(endpoint, signIns, configuration.oidc()).addTo(routes);
    }

    private SqlEndpoint endpoint(
            Consumer<String> showGeneratedPassword, UnaryOperator<SyncSettings> sync, Metrics metrics)
            throws SQLException {
        Optional<TokenVerifier> tokens =
                Optional.ofNullable(configuration.oidc()).map(TokenVerifier::new);
        Services services = services(sync);
        new Administrator(services.store()).setUp(configuration.saPassword(), showGeneratedPassword);
        WarmUp.run(services);
        services.activity().onQueryEnded(QueryLog::ended);
        SqlEndpoint endpoint = new SqlEndpoint(
                services, new Authenticator(services.catalog(), services.store(), services.passwords()), tokens);
        keep(endpoint.sessions());
        services.checks().start(endpoint::openForCheck, configuration.cache().purgeInterval(), supervisor);
        metrics.watch(
                services.activity(),
                services.catalog().lakehouses(),
                services.pipeline().cache(),
                services.checks());
        metrics.watch(supervisor, services.audit());
        metrics.watch(services.heap());
        return endpoint;
    }

    private Services services(UnaryOperator<SyncSettings> sync) throws SQLException {
        StateDatabase database = keep(StateDatabase.open(configuration));
        StateStore store = new StateStore(database);
        AuditLog audit = keep(new AuditLog(database, configuration.retention().audit(), supervisor));
        keep(new StateWatcher(store, supervisor));
        LakehouseStorage storage = keep(LakehouseStorage.of(configuration));
        Catalog catalog = catalog(sync.apply(storage.settings()));
        keep(new IdentityRecorder(catalog, store, supervisor));
        QueryPipeline pipeline = pipeline(catalog.lakehouses(), storage);
        RunLog runs = new RunLog(database, configuration.retention().checkRuns());
        return new Services(
                configuration,
                catalog,
                pipeline,
                pipeline.engine().scratch(),
                new GlobalTables(),
                new Activity(configuration.retention().queries()),
                store,
                audit,
                keep(new Checks(catalog, store, runs, configuration.checks())),
                new Passwords(),
                new HeapBudget(
                        configuration.limits().heap().most(),
                        configuration.limits().heap().perLogin()),
                supervisor);
    }

    private Catalog catalog(SyncSettings sync) {
        Map<String, String> locations = new LinkedHashMap<>();
        configuration.lakehouses().forEach((name, lakehouse) -> locations.put(name, lakehouse.location()));
        Lakehouses lakehouses = keep(Lakehouses.open(
                locations, configuration.workspace(), configuration.allowedLocations(), sync, supervisor));
        lakehouses.withhold(List.of(configuration.stateFolder(), configuration.cacheFolder()));
        List<LinkedDatabase> links = configuration.links().entrySet().stream()
                .map(link -> keep(new LinkedDatabase(link.getKey(), link.getValue())))
                .toList();
        return new Catalog(lakehouses, configuration.lakehouses(), links);
    }

    private QueryPipeline pipeline(Lakehouses lakehouses, LakehouseStorage storage) throws SQLException {
        Cache cache =
                new Cache(configuration.cache().memory(), configuration.cache().disk());
        Path workFolder = workFolder();
        Engine engine = keep(
                new Engine(storage.readable(lakehouses.readableRoots()), workFolder, configuration.limits(), cache));
        lakehouses.followReadableRoots(roots -> engine.allowReading(storage.readable(roots)));
        keep(new Purging(cache, lakehouses, configuration.cache().purgeInterval(), supervisor));
        Optional<Spark> spark = Optional.ofNullable(configuration.spark())
                .map(settings -> keep(new Spark(settings, lakehouses, supervisor)));
        Rollups rollups =
                keep(new Rollups(engine, cache, new RollupFolder(configuration.cacheFolder(), workFolder, lakehouses)));
        return new QueryPipeline(engine, cache, rollups, spark);
    }

    private Path workFolder() {
        try {
            workFolder = workFolder == null ? keep(WorkFolder.in(configuration.cacheFolder())) : workFolder;
            return workFolder.path();
        } catch (IOException e) {
            throw new StartException(
                    "The cache folder " + configuration.cacheFolder() + " cannot be written: " + e + ".", e);
        }
    }

    private <T extends AutoCloseable> T keep(T part) {
        parts.push(part);
        return part;
    }

    @Override
    public void close() {
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (Exception e) {
                LOG.warn("A part of the server did not stop cleanly", e);
            }
        }
    }
}
