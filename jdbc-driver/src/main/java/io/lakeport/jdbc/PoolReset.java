package io.lakeport.jdbc;

import com.microsoft.sqlserver.jdbc.SQLServerConnection;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Resets a session when a pool takes its connection back, so that the next borrower gets no session context, temporary
 * table or impersonation of the last.
 *
 * <p>JDBC's signal for that is {@code endRequest}. HikariCP sends it only if a system property says so, but it always
 * clears the connection's warnings at that moment, so its call is told from an application's by the caller.
 */
final class PoolReset {
    private static final StackWalker STACK = StackWalker.getInstance();

    private final SQLServerConnection wire;

    /** HikariCP's {@code connectionInitSql}, which may be what limits the session's rights. */
    private final List<String> setUp = new ArrayList<>();

    private boolean isSetUp;

    PoolReset(SQLServerConnection wire) {
        this.wire = wire;
    }

    /** Whether the statement that is being made is one with which HikariCP sets up a new connection. */
    synchronized boolean noteStatement() {
        isSetUp = isSetUp || !isCalledBy("PoolBase", "executeSql");
        return !isSetUp;
    }

    synchronized void noteSetUp(@Nullable String sql) {
        setUp.add(sql);
    }

    synchronized void noteWarningsCleared() throws SQLException {
        if (isCalledBy("ProxyConnection", "close")) {
            reset();
        }
    }

    /** The reset travels with the next request, so it costs no round trip unless there are settings to restore. */
    synchronized void reset() throws SQLException {

        boolean autoCommit = wire.getAutoCommit();
        int isolation = wire.getTransactionIsolation();
        String catalog = wire.getCatalog();
        // After the reset, their numbers would be those of other statements.
        wire.closeUnreferencedPreparedStatementHandles();
        askForReset();

        if (!wire.getCatalog().equals(catalog)) {
            wire.setCatalog(catalog);
        }
        if (wire.getTransactionIsolation() != isolation) {
            wire.setTransactionIsolation(isolation);
        }
        for (String sql : setUp) {
            try (Statement statement = wire.createStatement()) {
                statement.execute(sql);
            }
        }
        wire.setAutoCommit(autoCommit);
    }

    /** Microsoft's driver keeps this for its own pooled connections. The jar holds the copy that it is called on. */
    private void askForReset() throws SQLException {
        try {
            // Without connection retries the driver has no table of session state, and fails to clear it at the reply.
            Object recovery = open(SQLServerConnection.class.getDeclaredMethod("getSessionRecovery"))
                    .invoke(wire);
            Field table = open(recovery.getClass().getDeclaredField("sessionStateTable"));
            if (table.get(recovery) == null) {
                table.set(
                        recovery, open(table.getType().getDeclaredConstructor()).newInstance());
            }
            open(SQLServerConnection.class.getDeclaredMethod("resetPooledConnection"))
                    .invoke(wire);
        } catch (ReflectiveOperationException e) {
            wire.close();
            throw new SQLNonTransientConnectionException("The connection could not be reset.", "08003", e);
        }
    }

    private static <T extends AccessibleObject> T open(T member) {
        member.setAccessible(true);
        return member;
    }

    /** Applications often relocate HikariCP, so only the end of its package counts. */
    private static boolean isCalledBy(String type, String method) {
        return STACK.walk(frames -> frames.limit(16)
                .anyMatch(frame -> frame.getMethodName().equals(method)
                        && frame.getClassName().endsWith("hikari.pool." + type)));
    }
}
