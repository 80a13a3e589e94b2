package io.lakeport.execution.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

/** The fault itself depends on where memory lies, so this checks that DuckDB gets no vector that can cause it. */
class FlatKeysTest {
    /** Without the random number, DuckDB would ask for the type of the dictionary's own entries. */
    private static final String VECTOR_TYPES = """
            SELECT string_agg(DISTINCT vector_type(CASE WHEN random() < 2 THEN k END))
            FROM (SELECT %s AS k FROM (
                SELECT CASE WHEN n // 8192 %% 2 = 0 THEN town ELSE 'other' END AS town
                FROM sold JOIN towns ON id = shop))""";

    @Test
    void aKeyThatAlternatesBetweenDictionaryAndConstantComesFlat() throws SQLException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute("""
                    CREATE TABLE towns AS SELECT i AS id, 't' || i AS town FROM range(40) r(i);
                    CREATE TABLE sold AS SELECT n, n % 40 AS shop FROM range(65536) r(n)""");

            assertThat(vectorTypes(statement, "town")).contains("DICTIONARY_VECTOR", "CONSTANT_VECTOR");
            assertThat(vectorTypes(statement, FlatKeys.flat("town"))).isEqualTo("FLAT_VECTOR");
        }
    }

    private static String vectorTypes(Statement statement, String key) throws SQLException {
        try (ResultSet rows = statement.executeQuery(VECTOR_TYPES.formatted(key))) {
            rows.next();
            return rows.getString(1);
        }
    }
}
