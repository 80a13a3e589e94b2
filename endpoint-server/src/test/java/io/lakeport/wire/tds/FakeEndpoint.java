package io.lakeport.wire.tds;

import io.lakeport.config.Configuration;
import io.lakeport.config.Limits;
import io.lakeport.session.api.Argument;
import io.lakeport.session.api.BulkRows;
import io.lakeport.session.api.Endpoint;
import io.lakeport.session.api.Login;
import io.lakeport.session.api.Response;
import io.lakeport.session.api.Session;
import io.lakeport.tsql.error.server.WireError;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.result.BoxedVector;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.result.ColumnVector;
import io.lakeport.tsql.result.RowChunk;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.Value;
import io.lakeport.wire.network.Listener;
import io.lakeport.wire.tls.ServerCertificate;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import net.sourceforge.jtds.jdbcx.JtdsDataSource;

/** A real TDS server in front of sessions that do what the test tells them. */
final class FakeEndpoint implements Endpoint, AutoCloseable {
    static final String PASSWORD = "pässword";

    final Map<String, BiConsumer<Response, Cancellation>> batches = new ConcurrentHashMap<>();
    final List<Login> logins = new CopyOnWriteArrayList<>();
    final List<String> events = new CopyOnWriteArrayList<>();
    final Semaphore closedSessions = new Semaphore(0);
    final ServerCertificate certificate;
    volatile BiConsumer<List<Argument>, Response> procedure = (arguments, response) -> {};
    volatile boolean mustEncrypt;

    private final Listener listener = new Listener("127.0.0.1", 0, "--port", 1);
    private final TdsServer server;

    FakeEndpoint(Path state) {
        certificate = ServerCertificate.of(
                Configuration.builder().state(state.toString()).build());
        Configuration.Oidc oidc = new Configuration.Oidc("https://127.0.0.1/tenant/v2.0", "urn:lakeport");
        server = new TdsServer(
                listener,
                this,
                new TdsServer.Security(certificate.sslContext(), client -> mustEncrypt, oidc),
                Limits.DEFAULT);
        batches.put("one", (response, cancellation) -> select(response, List.of(Value.ofInt(1))));
        // jTDS asks this on connecting.
        batches.put("SELECT @@MAX_PRECISION", (response, cancellation) -> select(response, List.of(Value.ofInt(38))));
    }

    static void select(Response response, List<Value> row) {
        response.columns(
                row.stream().map(value -> new Column("c", value.type(), true)).toList());
        response.rows(new RowChunk(
                1,
                row.stream()
                        .<ColumnVector>map(value -> new BoxedVector(Collections.singletonList(value.content())))
                        .toList()));
        response.statementDone(Response.Command.SELECT, OptionalLong.of(1));
    }

    int port() {
        return listener.address().getPort();
    }

    String url() {
        return "jdbc:sqlserver://127.0.0.1:" + port() + ";connectRetryCount=0;socketTimeout=60000;";
    }

    Connection connect(String properties) throws SQLException {
        return DriverManager.getConnection(url() + properties, "sa", PASSWORD);
    }

    Connection connect() throws SQLException {
        return connect("trustServerCertificate=true");
    }

    Connection connectWithJtds() throws SQLException {
        JtdsDataSource source = new JtdsDataSource();
        source.setServerName("127.0.0.1");
        source.setPortNumber(port());
        source.setSocketTimeout(60);
        source.setPrepareSql(2);
        return source.getConnection("sa", PASSWORD);
    }

    @Override
    public Session open(Login login) {
        logins.add(login);
        if (login.credentials() instanceof Login.Password given
                && !given.password().equals(PASSWORD)) {
            throw WireError.LOGIN_REFUSED.with("Wrong password.");
        }
        return new FakeSession();
    }

    @Override
    public void close() {
        server.close();
    }

    private final class FakeSession implements Session {
        @Override
        public int id() {
            return 51;
        }

        @Override
        public String database() {
            return "lake";
        }

        @Override
        public Collation collation() {
            return Collation.BINARY;
        }

        @Override
        public MemoryContext openMemory() {
            return MemoryContext.UNCOUNTED;
        }

        @Override
        public void runBatch(String sql, Response response, Cancellation cancellation) {
            events.add(sql);
            batches.getOrDefault(sql.lines().findFirst().orElse(""), (r, c) -> {})
                    .accept(response, cancellation);
        }

        @Override
        public void call(String name, List<Argument> arguments, Response response, Cancellation cancellation) {
            events.add(name);
            response.procedureBegan();
            procedure.accept(arguments, response);
            List<Response.Output> outputs = IntStream.range(0, arguments.size())
                    .filter(i -> arguments.get(i).output())
                    .mapToObj(i -> new Response.Output(i, arguments.get(i).name(), Value.ofInt(100 + i)))
                    .toList();
            response.procedureEnded(0, outputs);
        }

        @Override
        public void load(BulkRows rows, Response response, Cancellation cancellation) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void showPlansOf(Runnable requests) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void reset(boolean keepsTransaction) {
            events.add("reset");
        }

        @Override
        public void onKill(Runnable disconnect) {
            batches.put("kill", (response, cancellation) -> disconnect.run());
        }

        @Override
        public void close() {
            closedSessions.release();
        }
    }
}
