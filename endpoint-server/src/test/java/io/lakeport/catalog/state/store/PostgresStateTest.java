package io.lakeport.catalog.state.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lakeport.catalog.state.Check;
import io.lakeport.catalog.state.Counter;
import io.lakeport.catalog.state.Draft;
import io.lakeport.catalog.state.Entity;
import io.lakeport.catalog.state.Principal;
import io.lakeport.config.Configuration;
import io.lakeport.config.StartException;
import io.lakeport.testing.Postgres;
import io.lakeport.testing.SharedState;
import io.lakeport.testing.TcpProxy;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresStateTest {
    @TempDir
    Path folder;

    @Test
    void ofServersThatMigrateTogetherOneDoesAndAnOlderOneThenRefusesToWork() throws Exception {
        try (SharedState state = SharedState.create();
                StateDatabase older = StateDatabase.open(state.configuration())) {
            StateStore store = new StateStore(older);
            store.commit(draft -> draft.put(Principal.of(draft.newId(), "", "ann", Principal.Type.ROLE)));
            Configuration configuration = state.configuration();
            StateFormat next = StateFormatTest.next(
                    "UPDATE entity SET body = replace(body, '\"ann', '\"anna')", "SELECT pg_sleep(0.2)");
            assertThatThrownBy(
                            () -> open(configuration, StateFormatTest.next("DELETE FROM entity", "DROP TABLE absent")))
                    .hasMessageContaining("absent");
            assertThat(store.refreshed().all(Principal.class)).hasSize(1);

            List<CompletableFuture<List<Entity>>> starts = Stream.generate(() -> CompletableFuture.supplyAsync(
                            () -> open(configuration, next), task -> new Thread(task).start()))
                    .limit(4)
                    .toList();

            for (CompletableFuture<List<Entity>> start : starts) {
                assertThat(start.get())
                        .filteredOn(Principal.class::isInstance)
                        .extracting("name")
                        .containsExactly("anna");
            }
            try (Stream<Path> backups = Files.list(folder.resolve("backups"))) {
                assertThat(backups).as("of the failed try and of one other").hasSize(2);
            }
            assertThatThrownBy(store::refreshed).hasMessageContaining("not currently available");
            assertThatThrownBy(() -> store.commit(Draft::newId)).hasMessageContaining("Use a newer Lakeport");
        }
    }

    @Test
    void anExportMovesAStateToPostgresAndBackButNotUnderARunningServer() throws Exception {
        Path file = folder.resolve("export.json");
        try (InputStream fixture = getClass().getResourceAsStream("format-2.json");
                SharedState state = SharedState.create()) {
            Files.copy(fixture, file);
            assertThatThrownBy(() -> StateBackup.export(state.configuration(), file))
                    .hasMessageContaining("no server has used");
            StateBackup.restore(file, StateFormatTest.at(folder.resolve("one")));
            StateBackup.export(StateFormatTest.at(folder.resolve("one")), file);
            StateBackup.restore(file, state.configuration());

            try (StateDatabase inUse = StateDatabase.open(state.configuration())) {
                assertThat(new StateStore(inUse).current().all(Check.class)).hasSize(1);
                StateBackup.export(state.configuration(), file);
                assertThatThrownBy(() -> StateBackup.restore(file, state.configuration()))
                        .hasMessageContaining("in use");
            }
            StateBackup.restore(file, StateFormatTest.at(folder.resolve("back")));
        }
        assertThat(StateFormatTest.entities(folder.resolve("back")))
                .isNotEmpty()
                .isEqualTo(StateFormatTest.entities(folder.resolve("one")));
    }

    @Test
    void aRenewedPasswordIsUsedForTheNextConnection() throws Exception {
        try (SharedState state = SharedState.create()) {
            AtomicReference<String> password = new AtomicReference<>(Postgres.PASSWORD);
            try (StateDatabase database = StateDatabase.open(Configuration.builder()
                    .state(state.url())
                    .statePassword(password::get)
                    .build())) {
                StateStore store = new StateStore(database);
                password.set("outdated");
                state.network().set(TcpProxy.Mode.REFUSE);
                state.network().set(TcpProxy.Mode.PASS);
                assertThatThrownBy(store::refreshed).hasMessageContaining("not currently available");

                password.set(Postgres.PASSWORD);

                store.commit(Draft::newId);
                assertThat(store.refreshed().all(Counter.class)).containsExactly(new Counter(20_001));
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://HOST/postgres?user=nobody&password=hush | cannot be opened
            jdbc:postgresql://HOST/postgres?password=hush%zz          | must be a folder, or a URL
            jdbc:postgresql://me:hush@HOST/postgres                   | must be a folder, or a URL
            jdbc:postgresql://HOST:x/postgres?password=hush           | must be a folder, or a URL
            jdbc:mysql://HOST/postgres?password=hush                  | must be a folder, or a URL
            postgres://me:hush@HOST/postgres                          | starts with jdbc:postgresql
            """)
    void aFaultIsNamedWithoutThePassword(String form, String cause) throws Exception {
        String url = form.replace("HOST", Postgres.shared().address());

        Throwable fault = catchThrowable(
                () -> StateDatabase.open(Configuration.builder().state(url).build()));

        StringWriter trace = new StringWriter();
        fault.printStackTrace(new PrintWriter(trace));
        assertThat(fault).isInstanceOf(StartException.class).hasMessageContaining(cause);
        assertThat(trace.toString()).doesNotContain("hush");
    }

    private List<Entity> open(Configuration configuration, StateFormat format) {
        try (StateDatabase database = PostgresState.open(configuration, folder, format);
                Connection connection = database.connect()) {
            return StateStore.read(connection);
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }
}
