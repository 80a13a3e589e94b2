package io.lakeport.catalog.system;

import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.Database;
import io.lakeport.plan.functions.AnsiOptions;
import io.lakeport.plan.functions.SessionFacts;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.types.Value;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the functions on identity and metadata can know, beyond what all functions can. */
public interface SystemFacts extends SessionFacts {
    /** The facts as the text of a module in another database sees them: its users and roles are that database's. */
    SystemFacts in(Database database);

    VisibleCatalog catalog();

    /** Who signed in, whatever {@code EXECUTE AS} has done since. */
    String originalLogin();

    Optional<Value> sessionContext(String key);

    /** The moment at which the session reads tables, unless that is the present. */
    Optional<OffsetDateTime> asOf();

    /** The version at which a bisection has the table read, in place of the newest. */
    Optional<Long> pinnedVersion(CatalogObject.Table table);

    /** Tells the client something that is no error. */
    void warn(int number, String text);

    Progress progress();

    /** As {@code CURSOR_STATUS}: 1 open with rows, 0 open without, -1 closed, -3 no such cursor. */
    int cursorStatus(boolean global, String name);

    AnsiOptions ansiOptions();

    /** Those that {@code SET} has given a value, by their names in upper case. */
    Map<String, String> options();

    byte @Nullable [] contextInfo();

    /** The temporary tables that the session sees. One that hides another of its name comes later. */
    List<TemporaryTable> temporaryTables();

    /** The one that {@code tempdb..name} means. */
    default Optional<TemporaryTable> temporaryTable(Name name) {
        return temporaryTables().stream()
                .filter(table -> table.name().equalsIgnoreCase(name.last()))
                .reduce((outer, inner) -> inner);
    }
}
