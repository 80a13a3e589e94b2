package io.lakeport.clients;

import io.lakeport.testing.TestServer;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.mssqlclient.MSSQLConnectOptions;
import io.vertx.mssqlclient.MSSQLConnection;
import io.vertx.mssqlclient.MSSQLException;
import io.vertx.sqlclient.Tuple;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

final class VertxClient implements Client {
    private final MSSQLConnectOptions options;
    private final Vertx vertx = Vertx.vertx();
    private final MSSQLConnection connection;

    VertxClient(int port) {
        options = new MSSQLConnectOptions()
                .setHost("127.0.0.1")
                .setPort(port)
                .setDatabase(TestServer.DATABASE)
                .setUser("sa")
                .setPassword(TestServer.PASSWORD);
        connection = MSSQLConnection.connect(vertx, options).await();
    }

    @Override
    public List<List<String>> query(String sql, Object... parameters) throws SQLException {
        try {
            return connection.preparedQuery(Client.withNames(sql)).execute(Tuple.from(parameters)).await().stream()
                    .map(row -> IntStream.range(0, row.size())
                            .mapToObj(i -> text(row.getValue(i)))
                            .toList())
                    .toList();
        } catch (MSSQLException e) {
            throw Client.error(e.getErrorCode(), e.getMessage());
        }
    }

    /** This driver cannot cancel. Its users drop the connection, which must end the request; a second one does that. */
    @Override
    public void cancel(String endless) throws Exception {
        Vertx doomed = Vertx.vertx();
        MSSQLConnection other = MSSQLConnection.connect(doomed, options).await();
        int id =
                other.query("SELECT @@SPID").execute().await().iterator().next().getInteger(0);
        // It reads a whole reply before it shows any row.
        other.query("WAITFOR DELAY '01:00'").execute();
        awaitRequests(id, 1);
        doomed.close().await();
        awaitRequests(id, 0);
    }

    private void awaitRequests(int session, int count) throws Exception {
        while (query("SELECT session_id FROM sys.dm_exec_requests WHERE session_id = ?", session)
                        .size()
                != count) {
            Thread.sleep(20);
        }
    }

    @Override
    public void close() {
        vertx.close().await();
    }

    private static String text(Object value) {
        return value instanceof Buffer bytes
                ? HexFormat.of().formatHex(bytes.getBytes())
                : Objects.toString(value, null);
    }
}
