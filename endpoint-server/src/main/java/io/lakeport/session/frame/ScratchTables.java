package io.lakeport.session.frame;

import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.execution.duckdb.ScratchStore;
import io.lakeport.tsql.error.DeclarationError;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.ScratchError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import java.util.List;
import java.util.Optional;

/** The scratch tables that one frame sees: the session's {@code #temp} tables and its own table variables. */
public record ScratchTables(Frame frame) {
    private static boolean isVariable(String name) {
        return name.startsWith("@");
    }

    ScratchStore store() {
        return frame.session().services().scratch();
    }

    public Optional<ScratchTable> find(Name name) {
        return isVariable(name.last())
                ? frame.variables().table(name.last())
                : frame.session().scratch().find(name);
    }

    public ScratchTable get(Name name) {
        return find(name)
                .orElseThrow(() -> isVariable(name.last())
                        ? ScratchError.UNKNOWN_TABLE_VARIABLE.with(name)
                        : QueryError.UNKNOWN_OBJECT.with(name, ""));
    }

    public void checkAllowed(Name name) {
        if (!frame.session().services().configuration().scratchTables()) {
            throw ScratchError.SWITCHED_OFF.with();
        } else if (name.last().startsWith("##")) {
            throw ScratchError.GLOBAL_TABLE.with();
        }
    }

    public ScratchTable create(Name name, TableDefinition definition) {
        return create(
                name,
                frame.evaluate(execution -> execution.binder().scratchRows().columns(name.last(), definition)),
                definition);
    }

    public ScratchTable create(Name name, List<Column> columns, TableDefinition definition) {
        checkAllowed(name);
        if (!isVariable(name.last())) {
            frame.session().scratch().checkFree(name);
        }
        ScratchTable table = restarted(new ScratchTable(name.last(), "", columns, definition, List.of(), 0));
        if (isVariable(name.last())) {
            frame.variables().putTable(table);
        } else {
            frame.session().scratch().add(table);
        }
        return table;
    }

    /** The same table without rows, and with its identity at the start. */
    public ScratchTable restarted(ScratchTable table) {
        return table.storedAs(store().create(table.types()))
                .countingFrom(
                        table.identity().map(TableDefinition.Identity::seed).orElse(0L));
    }

    /** A table variable takes no part in transactions. */
    public ScratchTable writable(Name name) {
        if (frame.variables().isReadOnly(name.last())) {
            throw DeclarationError.IS_READONLY.with(name);
        }
        ScratchTable table = get(name);
        return isVariable(table.name()) ? table : frame.session().scratch().writable(table);
    }

    public void replace(ScratchTable table) {
        if (isVariable(table.name())) {
            frame.variables().putTable(table);
        } else {
            frame.session().scratch().replace(table);
        }
    }
}
