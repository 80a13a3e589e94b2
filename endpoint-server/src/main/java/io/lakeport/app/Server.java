package io.lakeport.app;

import io.lakeport.config.Configuration;
import io.lakeport.config.StartException;
import io.lakeport.session.SqlEndpoint;
import io.lakeport.session.state.Services;
import io.lakeport.storage.LakehouseException;
import io.lakeport.sync.SyncSettings;
import java.sql.SQLException;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A running Lakeport. {@link Assembly} puts it together. */
public final class Server implements AutoCloseable {
    private final Assembly assembly;
    private volatile Assembly.@Nullable Running running;
    private volatile boolean isStopping;

    private Server(Configuration configuration) {
        assembly = new Assembly(configuration);
    }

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
        Server server = new Server(configuration);
        try {
            server.running = server.assembly.start(showGeneratedPassword, sync, server::isReady);
            return server;
        } catch (LakehouseException | SQLException e) {
            server.close();
            throw new StartException(String.valueOf(e.getMessage()), e);
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    /** Whether logins and statements work. */
    private boolean isReady() {
        return running != null
                && !isStopping
                && services().pipeline().engine().isReady()
                && services().store().isAvailable();
    }

    public SqlEndpoint endpoint() {
        return running().endpoint();
    }

    public Services services() {
        return endpoint().services();
    }

    public int port() {
        return running().port();
    }

    public int httpPort() {
        return running().httpPort();
    }

    private Assembly.Running running() {
        return Objects.requireNonNull(running);
    }

    /** Lets the running requests end before it closes. */
    public synchronized void drainAndClose() {
        if (!isStopping) {
            isStopping = true;
            running().tds().drain(endpoint()::drain);
        }
        close();
    }

    @Override
    public synchronized void close() {
        isStopping = true;
        assembly.close();
    }
}
