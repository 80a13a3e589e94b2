package io.lakeport.bind.scope;

import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.types.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The names that {@code WITH} clauses have defined.  */
public record CommonTables(List<Entry> entries) {
    static final CommonTables NONE = new CommonTables(List.of());
    private static final int MAX_TABLES = 2000;

    public record Entry(String name, Function<BindContext, Relation> rows) {}

    public CommonTables plus(String name, Function<BindContext, Relation> rows) {
        if (entries.size() == MAX_TABLES) {
            throw ServerError.TOO_COMPLEX.with("it has more than 2,000 common tables");
        }
        List<Entry> more = new ArrayList<>(List.of(new Entry(name, rows)));
        more.addAll(entries);
        return new CommonTables(more);
    }

    public Optional<Entry> find(Name name) {
        return name.size() == 1
                ? Names.match(name.last(), entries, Entry::name).stream().findFirst()
                : Optional.empty();
    }
}
