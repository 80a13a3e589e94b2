package io.lakeport.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.config.Configuration;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import io.lakeport.tsql.collation.Collations;
import io.lakeport.tsql.types.Collation;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A lakehouse whose collation has another code page than UTF-8. */
class LakehouseCollationTest {
    private static TestServer server;
    private static Sql sa;

    @BeforeAll
    static void start() throws Exception {
        server = TestServer.start((builder, folder) -> builder.lakehouse(
                TestServer.DATABASE,
                new Configuration.Lakehouse(
                        folder.resolve(TestServer.DATABASE).toString(),
                        Collations.named("Cyrillic_General_CI_AS"),
                        null)));
        sa = new Sql(server.connect());
    }

    @AfterAll
    static void stop() throws Exception {
        sa.close();
        server.close();
    }

    @Test
    void literalsAndVariablesHaveTheCodePagesBytes() throws SQLException {
        assertThat(sa.rows("DECLARE @v varchar(9) = 'Да';"
                        + " SELECT DATALENGTH(@v), CAST(@v AS varbinary(9)), CAST(0xC4E0 AS varchar(9)), CHAR(192)"))
                .containsExactly("2 | 0xC4E0 | Да | А");
    }

    @Test
    void aVarcharParameterKeepsCharactersBeyondTheCodePage() throws SQLException {
        String url = server.url() + ";databaseName=" + TestServer.DATABASE + ";sendStringParametersAsUnicode=false";
        try (Connection connection = DriverManager.getConnection(url, "sa", TestServer.PASSWORD);
                PreparedStatement echo = connection.prepareStatement("SELECT ?")) {
            echo.setString(1, "Да ü 日本");
            try (ResultSet row = echo.executeQuery()) {
                row.next();
                assertThat(row.getString(1)).isEqualTo("Да ü 日本");
            }
        }
    }

    @Test
    void theDriverReadsTextUnderEveryLanguageAndSortOrder() throws SQLException {
        var names = Collations.all().stream()
                .collect(Collectors.toMap(
                        collation -> collation.lcid() + " " + collation.sortId(),
                        Collation::name,
                        (first, next) -> first))
                .values();
        String columns = names.stream()
                .map(name -> "'üД' COLLATE %1$s, N'üД' COLLATE %1$s".formatted(name))
                .collect(Collectors.joining(", "));
        assertThat(sa.rows("SELECT " + columns))
                .containsExactly(names.stream().map(name -> "üД | üД").collect(Collectors.joining(" | ")));
    }

    @Test
    void everyLanguageHasItsCodePageAndItsOrder() throws SQLException {
        for (String name : Collations.all().stream()
                .map(Collation::name)
                .filter(name -> name.matches(".*_CI_AS"))
                .toList()) {
            assertThat(sa.rows("SELECT SIGN(DATALENGTH('ü' COLLATE %1$s)), IIF('b' COLLATE %1$s > 'A', 1, 0)"
                            .formatted(name)))
                    .as(name)
                    .containsExactly("1 | 1");
        }
    }
}
