package io.lakeport.remote.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A real Spark is in this state for only a few milliseconds. */
class ThriftDriverTest {
    @Test
    void waitsForTheCauseOfAFailure() {
        Iterator<SQLException> statuses = List.of(
                        new SQLException(), new SQLException(), new SQLException("Division by zero", "22012"))
                .iterator();
        Statement statement = (Statement) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Statement.class}, (proxy, method, arguments) -> {
                    throw statuses.next();
                });

        SQLException failure =
                catchThrowableOfType(SQLException.class, () -> ThriftDriver.execute(statement, "SELECT 1 / 0"));

        assertThat(failure.getSQLState()).isEqualTo("22012");
    }
}
