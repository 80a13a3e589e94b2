package io.lakeport.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeport.config.Configuration.Lakehouse;
import io.lakeport.testing.CapturedLog;
import io.lakeport.testing.Patience;
import io.lakeport.tsql.types.Collation;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigurationFileTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"UTF-8,false", "UTF-8,true", "UTF-16LE,true", "UTF-16BE,true"})
    void readsFilesAsEditorsSaveThem(String charset, boolean mark) throws IOException {
        String text = """
                port: 1500
                limits: { memory: 1.5GB }
                lakehouses:
                  blå: { location: "${ROOT}/raw", collation: Case-Insensitive, stringLength: 400 }
                  near: data
                tls: { certificate: a.pfx, password: 0123 }
                checks: { webhook: "http://127.0.0.1/hook", authorization: Bearer x }
                """.replace("\n", "\r\n");
        Path file =
                Files.writeString(folder.resolve("a.yaml"), (mark ? "\uFEFF" : "") + text, Charset.forName(charset));

        Configuration read =
                ConfigurationFile.read(file, Map.of("ROOT", "s3://b$1")).build();

        assertThat(read.port()).isEqualTo(1500);
        assertThat(webhook(read).url().get()).hasPath("/hook");
        assertThat(webhook(read).authorization().get()).isEqualTo("Bearer x");
        assertThat(read.limits().space().memory()).isEqualTo(1536L << 20);
        assertThat(read.tls().password().get()).isEqualTo("0123");
        assertThat(read.lakehouses())
                .containsEntry("blå", new Lakehouse("s3://b$1/raw", Collation.CASE_INSENSITIVE, 400))
                .containsEntry("near", Lakehouse.at(folder.resolve("data").toString()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            prot: 1                              | line 1: unknown key 'prot'. Did you mean 'port'?
            lakehouses:;  a: { locaton: /x }     | line 2: unknown key 'locaton'. Did you mean 'location'?
            lakehouses:;  a: { location: /x, timestampType: date } | must be datetime or datetime2
            lakehouses:;  a: { stringLength: 5 } | 'lakehouses.a' needs 'location'
            port: 70000                          | 'port' must be a number from 0 to 65535
            port: 1;port: 2                      | line 2: 'port' is given twice
            host: ${MISSING}                     | environment variable MISSING
            port: 1;host:\u00A0a                 | line 2: a no-break space
            limits: { queryTime: 0 }             | 'limits.queryTime' must be more than 0
            limits: { memory: 1MB }              | 'limits.memory' must be at least 64MB
            timeZone: Mars/Olympus               | 'timeZone' must be a zone
            port: [1;host: a                     | line 2: not valid YAML
            checks: { webhook: 'file:/x' }       | 'checks.webhook' must be an http or https URL
            retention: { audit: 90 }             | 'retention.audit' must be a time such as 30m, 12h or 90d
            retention: { queries: { count: 0 } } | 'retention.queries.count' must be a number from 1
            host: ${file:absent}                 | absent does not exist
            state: { url: /x }                   | 'state.url' must be a JDBC URL
            words                                | must hold keys with values
            """)
    void namesTheFaultInOneLine(String text, String message) throws IOException {
        Path file = Files.writeString(folder.resolve("a.yaml"), text.replace(';', '\n'));

        assertThatThrownBy(() -> ConfigurationFile.read(file, Map.of()))
                .isInstanceOf(StartException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("\n");
    }

    @Test
    void readsRetentionAsATimeOrWithACount() throws IOException {
        Path file = Files.writeString(
                folder.resolve("a.yaml"), "retention: { audit: 90d, checkRuns: { time: 12h, count: 7 } }");

        assertThat(ConfigurationFile.read(file, Map.of()).build().retention())
                .isEqualTo(new Retention(
                        new Retention.Kept(Duration.ofDays(90), 1_000_000),
                        new Retention.Kept(Duration.ofHours(12), 7),
                        Retention.DEFAULT.queries()));
    }

    @Test
    void secretsFollowTheirFileAndOutlastItsAbsence() throws Exception {
        Path secret = Files.writeString(folder.resolve("secret"), "\uFEFF$1 old\r\n", StandardCharsets.UTF_16LE);
        Path file = Files.writeString(folder.resolve("a.yaml"), """
                state: { url: "jdbc:postgresql://127.0.0.1/s", password: "${file:secret}" }
                linkedDatabases: { l: { url: "jdbc:postgresql://127.0.0.1/l", password: "${file:secret}" } }
                checks: { webhook: "http://127.0.0.1/hook", authorization: "${file:secret}" }
                tls: { certificate: a.pfx, password: "${file:secret}" }
                """);
        Configuration read = ConfigurationFile.read(file, Map.of()).build();
        Supplier<Set<String>> secrets = () -> Set.copyOf(List.of(
                read.stateLogin().password().get(),
                read.links().get("l").password(),
                webhook(read).authorization().get(),
                read.tls().password().get()));

        try (CapturedLog log = new CapturedLog()) {
            Files.writeString(secret, "");
            Patience.until(() -> {
                assertThat(secrets.get()).containsExactly("$1 old");
                return log.text().contains("keeps its last value");
            });
        }
        Files.writeString(secret, "new\n");

        Patience.until(() -> secrets.get().equals(Set.of("new")));
    }

    @Test
    void aFlagMovesALakehouseAndKeepsItsCollation() throws IOException {
        Path file = Files.writeString(
                folder.resolve("a.yaml"), "lakehouses: { a: { location: /x, collation: case-insensitive } }");

        assertThat(ConfigurationFile.read(file, Map.of())
                        .lakehouse("a", "/y")
                        .build()
                        .lakehouses())
                .containsExactly(Map.entry("a", new Lakehouse("/y", Collation.CASE_INSENSITIVE, null)));
    }

    @Test
    void theShippedFileHoldsTheDefaults() {
        assertThat(ConfigurationFile.read(Path.of("../conf/lakeport.yaml"), Map.of())
                        .build())
                .isEqualTo(Configuration.builder().build());
    }

    private static AlertDestination.Http webhook(Configuration read) {
        return (AlertDestination.Http)
                read.checks().destinations().get(CheckSettings.WEBHOOK).address();
    }
}
