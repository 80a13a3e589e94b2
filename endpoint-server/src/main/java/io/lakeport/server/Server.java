package io.lakeport.server;

import io.lakeport.background.BackgroundJob;
import io.lakeport.background.Supervisor;
import io.lakeport.config.Configuration;
import io.lakeport.console.ConsoleFiles;
import io.lakeport.http.HealthRoutes;
import io.lakeport.http.HttpServer;
import io.lakeport.http.MetricsRoute;
import io.lakeport.http.PowerBiRoute;
import io.lakeport.http.QueryRoute;
import io.lakeport.http.RefreshRoutes;
import io.lakeport.http.Routes;
import io.lakeport.metrics.Metrics;
import io.lakeport.network.Listener;
import io.lakeport.session.SqlEndpoint;
import io.lakeport.sync.SyncSettings;
import io.lakeport.tds.TdsServer;
import io.lakeport.tls.CertificateRenewal;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** A running Lakeport: the one place where its parts are put together. */
public final class Server implements AutoCloseable {
    /** Newest first, which is the order to stop them in. */
    private final Deque<Runnable> stops = new ArrayDeque<>();

    private final Supervisor supervisor = new Supervisor();

    private @Nullable SqlEndpoint sql;
    private Runnable drain = () -> {};
    private int port;
    private int httpPort;
    private volatile boolean ready;

    private Server() {}

    /** Starts a server. If it has to make the administrator's password, it prints it. */
    public static Server start(Configuration configuration) {
        return start(configuration, password -> System.out.println("The password of sa, shown only once: " + password));
    }

    /** @throws io.lakeport.config.StartException if it cannot start; nothing is left running */
    public static Server start(Configuration configuration, Consumer<String> showGeneratedPassword) {
        return start(configuration, showGeneratedPassword, UnaryOperator.identity());
    }

    /** @param sync can put itself between the server and its storage, as tests of faults do */
    public static Server start(
            Configuration configuration, Consumer<String> showGeneratedPassword, UnaryOperator<SyncSettings> sync) {
        Server server = new Server();
        try {
            server.assemble(configuration, showGeneratedPassword, sync);
            return server;
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    /** The quick checks come first, so that a mistake costs no wait and no password that is shown only once. */
    private void assemble(
            Configuration configuration, Consumer<String> showGeneratedPassword, UnaryOperator<SyncSettings> sync) {
        LocalFolders.check(configuration);
        int cores = Runtime.getRuntime().availableProcessors();
        Listener sqlListener = new Listener(configuration.host(), configuration.port(), "--port", cores);
        stops.push(sqlListener::close);
        BackgroundJob pings =
                supervisor.every(Duration.ofSeconds(1), "network", Duration.ofMinutes(1), sqlListener::ping);
        stops.push(pings::close);
        Listener httpListener = new Listener(configuration.host(), configuration.httpPort(), "--http-port", 1);
        stops.push(httpListener::close);
        port = sqlListener.address().getPort();
        httpPort = httpListener.address().getPort();
        CertificateRenewal certificate = new CertificateRenewal(configuration, supervisor);
        stops.push(certificate::close);
        SSLContext tls = certificate.sslContext();

        Routes routes = new Routes();
        HealthRoutes.addTo(routes, this::isReady, supervisor::stalled);
        stops.push(new HttpServer(httpListener, routes, tls)::close);

        Metrics metrics = new Metrics();
        stops.push(metrics::close);
        SqlEndpoint endpoint = SqlEndpoint.start(configuration, showGeneratedPassword, sync, metrics, supervisor);
        stops.push(endpoint::close);
        sql = endpoint;
        new RefreshRoutes(endpoint).addTo(routes);
        new PowerBiRoute(endpoint, port).addTo(routes);
        new QueryRoute(endpoint).addTo(routes);
        new MetricsRoute(endpoint, metrics::prometheusText).addTo(routes);
        ConsoleFiles.addTo(routes, port);
        Predicate<InetAddress> mustEncrypt = client -> configuration.tls().required() && !client.isLoopbackAddress();
        TdsServer tds = new TdsServer(
                sqlListener,
                endpoint,
                new TdsServer.Security(tls, mustEncrypt, configuration.oidc()),
                configuration.limits());
        stops.push(tds::close);
        // Once more, so that the pings end before the port that the TDS server closes.
        stops.push(pings::close);
        drain = () -> tds.drain(endpoint::drain);
        ready = true;
    }

    private boolean isReady() {
        return ready && endpoint().ready();
    }

    public SqlEndpoint endpoint() {
        return Objects.requireNonNull(sql);
    }

    public Supervisor supervisor() {
        return supervisor;
    }

    /** Lets the running requests end before it closes. */
    public synchronized void drainAndClose() {
        if (ready) {
            ready = false;
            drain.run();
        }
        close();
    }

    public int port() {
        return port;
    }

    public int httpPort() {
        return httpPort;
    }

    @Override
    public synchronized void close() {
        ready = false;
        while (!stops.isEmpty()) {
            stops.pop().run();
        }
    }
}
