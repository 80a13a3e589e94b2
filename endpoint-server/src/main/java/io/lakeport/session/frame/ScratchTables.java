package io.lakeport.session.frame;

import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.catalog.system.functions.SystemFunctions;
import io.lakeport.execution.duckdb.ScratchStore;
import io.lakeport.session.state.SetOption;
import io.lakeport.session.state.TemporaryTables;
import io.lakeport.tsql.error.DeclarationError;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.ScratchError;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** The scratch tables that one frame sees: the session's temporary tables and its own table variables. */
public record ScratchTables(Frame frame) {
    private static final AtomicInteger LAST_ID = new AtomicInteger();

    private static boolean isVariable(String name) {
        return name.startsWith("@");
    }

    public static boolean isGlobal(String name) {
        return name.startsWith("##");
    }

    public ScratchStore store() {
        return frame.session().services().scratch();
    }

    public Optional<ScratchTable> find(Name name) {
        return isVariable(name.last())
                ? frame.variables().table(name.last())
                : space(name.last()).find(name);
    }

    /** The temporary tables, of which one that hides another of its name comes later. */
    public List<ScratchTable> temporary() {
        return Stream.concat(frame.session().scratch().all().stream(), frame.session().globalTables().all().stream())
                .toList();
    }

    /** The table, with all its rows in the engine. */
    public ScratchTable get(Name name) {
        ScratchTable table = defined(name);
        store().flush(table.storage());
        return table;
    }

    /** The table, for one who does not read its rows. */
    public ScratchTable defined(Name name) {
        return find(name)
                .orElseThrow(() -> isVariable(name.last())
                        ? ScratchError.UNKNOWN_TABLE_VARIABLE.with(name)
                        : QueryError.UNKNOWN_OBJECT.with(name, ""));
    }

    /** Call before a table of this name is created or changed. */
    public void lock(Name name) {
        if (!frame.session().services().configuration().scratchTables()) {
            throw ScratchError.SWITCHED_OFF.with();
        } else if (!isVariable(name.last())) {
            space(name.last()).lock(name, frame.cancellation());
        }
    }

    public void checkFree(Name name) {
        lock(name);
        if (!isVariable(name.last())) {
            space(name.last()).checkFree(name);
        }
    }

    public ScratchTable create(Name name, TableDefinition definition) {
        return create(
                name,
                frame.evaluate(execution -> execution.binder().scratchRows().columns(name.last(), definition)),
                definition);
    }

    /** A table without constraints, other than that some columns allow no NULL. */
    public ScratchTable create(Name name, List<Column> columns) {
        return create(name, columns, plain(columns).settled());
    }

    /** A definition to add to. */
    public static TableDefinition plain(List<Column> columns) {
        TableDefinition definition = TableDefinition.EMPTY.mutableCopy();
        columns.forEach(column -> definition
                .columns()
                .add(new TableDefinition.Column(column.name(), null, null, column.nullable(), null, null)));
        return definition;
    }

    public ScratchTable create(Name name, List<Column> columns, TableDefinition definition) {
        checkFree(name);
        ScratchTable.Origin origin = new ScratchTable.Origin(
                name.last(),
                Integer.MIN_VALUE | (LAST_ID.incrementAndGet() & (Integer.MAX_VALUE >> 1)),
                System.currentTimeMillis(),
                !isVariable(name.last()) && frame.session().options().isOff(SetOption.ANSI_PADDING));
        ScratchTable table = emptied(new ScratchTable(origin, columns, definition));
        if (isVariable(name.last())) {
            frame.variables().putTable(table);
        } else {
            space(name.last()).add(table);
        }
        return table;
    }

    /** The same table, with a new place for its rows. */
    public ScratchTable emptied(ScratchTable table) {
        return table.storedAs(store().create(table.types()));
    }

    /** A table variable takes no part in transactions. */
    public ScratchTable writable(Name name) {
        if (frame.variables().isReadOnly(name.last())) {
            throw DeclarationError.IS_READONLY.with(name);
        }

        ScratchTable table = defined(name);
        if (isVariable(table.name())) {
            return table;
        }
        checkSafeToChange(table);
        return space(table.name()).writable(table);
    }

    /** A module's caller may have made the table, and its expressions would look things up as the module's user. */
    public void checkSafeToChange(ScratchTable table) {
        if (frame.session().identity().current().isForModule() && SystemFunctions.asksTheCatalog(table.definition())) {
            throw AccessError.NOT_PERMITTED.with();
        }
    }

    /** Puts a new version in the place of a temporary table. */
    public void replace(ScratchTable table) {
        space(table.name()).replace(table);
    }

    public void drop(ScratchTable table) {
        space(table.name()).drop(table);
    }

    private TemporaryTables space(String name) {
        return isGlobal(name) ? frame.session().globalTables() : frame.session().scratch();
    }
}
