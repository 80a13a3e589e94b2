package io.lakeport.remote.linked;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeport.config.Configuration;
import io.lakeport.config.StartException;
import io.lakeport.testing.Links;
import io.lakeport.testing.ResultText;
import io.lakeport.testing.Sql;
import io.lakeport.testing.TestServer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.duckdb.DuckDBDriver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A source that Lakeport knows nothing about, whose driver only a jar in the drivers folder names. */
class DriverFolderTest {
    private static final String SCHEME = "jdbc:unheard:";

    public static final class UnheardDriver extends DuckDBDriver {
        @Override
        public boolean acceptsURL(String url) {
            return url.startsWith(SCHEME);
        }

        @Override
        public Connection connect(String url, Properties properties) throws SQLException {
            properties.setProperty(DUCKDB_READONLY_PROPERTY, "true");
            return new DuckDBDriver().connect(url.replace(SCHEME, "jdbc:duckdb:"), properties);
        }
    }

    @Test
    void itsTablesAreReadThroughJdbcAlone(@TempDir Path home) throws Exception {
        Path file = home.resolve("old.duckdb");
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + file);
                Statement statement = connection.createStatement()) {
            statement.execute(
                    "CREATE TABLE a_b AS SELECT 1 AS n, 2.50 AS d, 'x' AS s, DATE '2024-02-29' AS day, [1] AS list"
                            + " UNION ALL SELECT 2, NULL, NULL, NULL, NULL; CREATE TABLE axb (other int)");
        }
        Path jar = Files.createDirectory(home.resolve("drivers")).resolve("unheard.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry("META-INF/services/java.sql.Driver"));
            out.write(UnheardDriver.class.getName().getBytes(StandardCharsets.UTF_8));
        }
        try (TestServer server = TestServer.start(
                        (builder, folder) -> Links.add(builder, home, "old", "url: '" + SCHEME + file + "'"));
                Sql sa = Sql.asAdministrator(server)) {
            assertThat(ResultText.results(sa.connection(), "SELECT n, d, s, day FROM old.main.a_b WHERE n < 2")
                            .get(0))
                    .containsExactly("n int | d decimal(3,2) | s varchar(max) | day date", "1 | 2.50 | x | 2024-02-29");
            sa.fails(7354, "SELECT list FROM old.main.a_b");
            sa.fails(207, "SELECT other FROM old.main.a_b");
            sa.run("CREATE SYNONYM kept FOR old.main.a_b");
            server.restart();
            try (Sql again = Sql.asAdministrator(server)) {
                assertThat(again.rows("SELECT COUNT(*) FROM kept")).containsExactly("2");
            }
        }
    }

    @Test
    void aLinkNeedsAJdbcUrlAndANameOfItsOwn(@TempDir Path home) {
        Configuration.Builder builder = Configuration.builder().lakehouse("old", home.toString());
        assertThatThrownBy(() -> Links.add(builder, home, "a", "url: 'postgres://u:secret@h/d'"))
                .isInstanceOf(StartException.class)
                .hasMessageContaining("jdbc:")
                .hasMessageNotContaining("secret");
        Links.add(builder, home, "OLD", "url: 'jdbc:sqlite:old.db'");
        assertThatThrownBy(builder::build).hasMessageContaining("name of another database");
    }
}
