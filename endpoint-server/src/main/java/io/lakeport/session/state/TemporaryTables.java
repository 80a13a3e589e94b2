package io.lakeport.session.state;

import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.syntax.tree.Name;
import java.util.List;
import java.util.Optional;

/** The temporary tables of one kind, as a session sees them. */
public interface TemporaryTables {
    Optional<ScratchTable> find(Name name);

    List<ScratchTable> all();

    /** Call before a table of this name is created or changed. */
    void lock(Name name, Cancellation cancellation);

    void checkFree(Name name);

    void add(ScratchTable table);

    /** The table, in a form whose rows may be changed. */
    ScratchTable writable(ScratchTable table);

    void replace(ScratchTable table);

    void drop(ScratchTable table);
}
