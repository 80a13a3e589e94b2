package io.lakeport.session.frame;

import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.Database;
import io.lakeport.catalog.system.Progress;
import io.lakeport.catalog.system.SystemFacts;
import io.lakeport.catalog.system.TemporaryTable;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.plan.functions.AnsiOptions;
import io.lakeport.plan.functions.RandomSequence;
import io.lakeport.session.state.Cursor;
import io.lakeport.session.state.SessionState;
import io.lakeport.session.state.Status;
import io.lakeport.tsql.convert.ConversionOptions;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.Value;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What functions are told of a session, during one statement. */
record Facts(Frame frame, OffsetDateTime now, Optional<OffsetDateTime> asOf, VisibleCatalog catalog)
        implements SystemFacts {
    private SessionState session() {
        return frame.session();
    }

    @Override
    public Progress progress() {
        Status status = session().status();
        return new Progress(
                frame.nesting(),
                frame.module().map(module -> module.id()).orElse(0),
                session().transaction().state(),
                status.fetch,
                status.cursorRows,
                frame.variables().lastIdentity(),
                status.lastIdentity);
    }

    @Override
    public int cursorStatus(boolean global, String name) {
        Cursor cursor = (global ? session().cursors() : frame.cursors()).get(name);
        return cursor == null ? -3 : cursor.isOpen() ? Math.min(cursor.size(), 1) : -1;
    }

    @Override
    public AnsiOptions ansiOptions() {
        return session().options().ansi();
    }

    @Override
    public Map<String, String> options() {
        return session().options().values();
    }

    @Override
    public byte @Nullable [] contextInfo() {
        return session().status().contextInfo();
    }

    @Override
    public List<TemporaryTable> temporaryTables() {
        return new ScratchTables(frame)
                .temporary().stream()
                        .map(table -> new TemporaryTable(
                                table.origin().id(),
                                table.name(),
                                table.origin().created(),
                                table.columns(),
                                table.definition()))
                        .toList();
    }

    @Override
    public SystemFacts in(Database other) {
        return other.name().equals(database())
                ? this
                : new Facts(
                        frame,
                        now,
                        asOf,
                        new VisibleCatalog(
                                catalog.access(),
                                other,
                                session().services().audit(),
                                catalog.checks(),
                                catalog.activity()));
    }

    @Override
    public String originalLogin() {
        return session().identity().loginName();
    }

    @Override
    public Optional<Value> sessionContext(String key) {
        return session().identity().context(key);
    }

    @Override
    public int id() {
        return session().id();
    }

    @Override
    public String database() {
        return catalog.database().name();
    }

    @Override
    public Collation collation() {
        return catalog.database().collation();
    }

    @Override
    public ConversionOptions conversionOptions() {
        return new ConversionOptions(
                null, session().options().dateOrder(), session().options().language());
    }

    @Override
    public int dateFirst() {
        return session().options().dateFirst();
    }

    @Override
    public long rowCount() {
        return session().rowCount();
    }

    @Override
    public int lastError() {
        return session().lastError();
    }

    @Override
    public Optional<SqlException> caughtError() {
        return Optional.ofNullable(session().caughtErrors().peek());
    }

    @Override
    public RandomSequence random() {
        return session().status().random;
    }

    @Override
    public int transactionCount() {
        return session().transaction().count();
    }

    @Override
    public Optional<Long> pinnedVersion(CatalogObject.Table table) {
        return session().collector().flatMap(collector -> collector.pinnedVersion(table));
    }

    @Override
    public void warn(int number, String text) {
        if (!frame.isFunction()) {
            frame.response().message(number, 10, 1, text, 1);
        }
    }
}
