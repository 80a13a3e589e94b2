package io.lakeport.bind.scope;

import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.security.Disclosure;
import io.lakeport.delta.Snapshot;
import io.lakeport.plan.RowFunction;
import io.lakeport.sync.FilePattern;
import io.lakeport.sync.FilesFolder;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.result.HeldRows;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import java.util.List;
import java.util.function.BooleanSupplier;

/** What only a running session can give the binder. */
public interface SessionObjects {
    /** The {@code #temp} table or table variable of that name. */
    ScratchTable scratch(Name name);

    /** The columns that a scratch table would have. */
    List<Column> columns(String table, TableDefinition definition);

    /**
     * Runs a function's body statement by statement. A table function gives its rows as a JSON array of arrays, with
     * each value as its carrier's text.
     *
     * @param inside the environment of that body
     */
    RowFunction interpret(Environment inside);

    /** Notes that the plan computes something from the session, so that no other statement may share its results. */
    void noteUnrepeatable();

    /** The rows of {@code sys.dm_exec_describe_first_result_set}, for a batch and the declarations of its parameters. */
    Relation firstResult(String sql, String parameters);

    /** Notes a table that the statement reads. If it is restricted for the caller, errors name no files. */
    void noteTable(String database, BooleanSupplier isRestricted);

    /** Notes a table or module that the statement names, or that a security predicate does, before its rights are checked. */
    void noteUse(CatalogObject object, boolean isForFilter);

    void noteVersion(CatalogObject.Table table, Snapshot read);

    /** Notes raw files that the statement reads, by their {@link FilesFolder#fingerprint}. */
    void noteFiles(String database, FilePattern pattern, String fingerprint);

    /** Runs a procedure, adds the rows of its first result and returns their columns, or none if it gives no result. */
    List<Column> call(Statement.Execute call, HeldRows rows);

    Disclosure disclosure();

    /** Notes a comparison, whose caller is then told of the security predicates and masks that limit it. */
    void noteComparison();
}
