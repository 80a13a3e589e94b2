package io.lakeport.remote;

import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.RemoteScan;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.result.RowFeed;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.JoinRelType;

/**
 * The part of a plan that one source computes, as one {@code SELECT}.
 *
 * @param tail the clauses after {@code WHERE}, or empty
 * @param tables the scans of Delta tables that it stands for
 * @param isDerived whether it reads the rows of an inner query
 */
public record RemoteQuery(
        RemoteSource source,
        String from,
        List<Term> columns,
        List<String> conditions,
        String tail,
        List<Leaf> tables,
        boolean isDerived)
        implements RemoteScan {
    public static RemoteQuery of(RemoteSource source, String table, List<Term> columns, List<Leaf> tables) {
        return new RemoteQuery(source, table, columns, List.of(), "", tables, false);
    }

    public List<TsqlType> types() {
        return columns.stream().map(Term::type).toList();
    }

    /** Whether the source does more than hand over rows as they come. */
    public boolean narrows() {
        return isDerived || !conditions.isEmpty() || !(tail.isEmpty() || tail.startsWith(" LIMIT "));
    }

    /** @param read the scans that the condition's subqueries stand for */
    RemoteQuery where(String condition, List<Leaf> read) {
        return new RemoteQuery(
                source, from, columns, both(conditions, List.of(condition)), tail, both(tables, read), isDerived);
    }

    /** The totals follow the columns. After a {@code GROUP BY}, only the grouped ones can still be asked for. */
    RemoteQuery endedBy(String clauses, List<Term> totals) {
        return new RemoteQuery(source, from, both(columns, totals), conditions, clauses, tables, isDerived);
    }

    /** The conditions of a side that may be missing decide on the match; those of any other, on the joined row. */
    RemoteQuery join(RemoteQuery right, JoinRelType type, String condition) {
        List<String> on = new ArrayList<>(List.of(condition));
        List<String> where = new ArrayList<>();
        (type.generatesNullsOnLeft() ? on : where).addAll(conditions);
        (type.generatesNullsOnRight() ? on : where).addAll(right.conditions);
        return new RemoteQuery(
                source,
                "(" + from + " " + type.name() + " JOIN " + right.from + " ON " + String.join(" AND ", on) + ")",
                both(columns, right.columns),
                where,
                "",
                both(tables, right.tables),
                isDerived || right.isDerived);
    }

    /** A query that reads this one's rows, which are given these columns. */
    RemoteQuery derived(List<Term> list, String alias) {
        List<String> items = new ArrayList<>();
        List<Term> named = new ArrayList<>();
        for (Term term : list) {
            String name = "c" + items.size();
            items.add(term.sql() + " AS " + name);
            named.add(new Term(term.label(), alias + "." + name, term.type(), term.faithful()));
        }
        return new RemoteQuery(source, "(" + select(items) + ") " + alias, named, List.of(), "", tables, true);
    }

    String select(List<String> list) {
        return "SELECT " + (list.isEmpty() ? "1" : String.join(", ", list)) + " FROM " + from
                + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions)) + tail;
    }

    public List<Term> columns(List<Integer> wanted) {
        return wanted.stream().map(columns::get).toList();
    }

    public String sql(List<Integer> wanted) {
        return select(columns(wanted).stream().map(source.dialect()::fetched).toList());
    }

    @Override
    public String describe(List<Integer> wanted) {
        return source.name() + ": " + sql(wanted);
    }

    @Override
    public RowFeed open(List<Integer> wanted, Cancellation cancellation) {
        return source.run(this, wanted, cancellation);
    }

    private static <T> List<T> both(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
