package io.lakeport.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A connection, with the steps that tests of rights take again and again. */
public record Sql(Connection connection) implements AutoCloseable {
    public static Sql asAdministrator(TestServer server) throws SQLException {
        return new Sql(server.connect());
    }

    public static Sql as(String login, TestServer server) throws SQLException {
        return new Sql(server.connect(login, TestServer.PASSWORD, TestServer.DATABASE));
    }

    public static SQLException refusal(int number, ThrowingCallable attempt) {
        SQLException error = catchThrowableOfType(SQLException.class, attempt);
        assertThat((Throwable) error).as("error " + number).isNotNull();
        assertThat(error.getErrorCode()).as(error.getMessage()).isEqualTo(number);
        return error;
    }

    /** Runs each as a batch of its own. */
    public void run(String... batches) throws SQLException {
        for (String batch : batches) {
            ResultText.results(connection, batch);
        }
    }

    public void addLogin(String name) throws SQLException {
        run("CREATE LOGIN " + name + " WITH PASSWORD = '" + TestServer.PASSWORD + "'; CREATE USER " + name);
    }

    public List<String> rows(String query) throws SQLException {
        return ResultText.rows(connection, query);
    }

    public SQLException fails(int number, String batch) {
        return refusal(number, () -> run(batch));
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
