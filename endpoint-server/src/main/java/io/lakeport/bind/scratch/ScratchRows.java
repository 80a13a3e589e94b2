package io.lakeport.bind.scratch;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.ExpressionBinding;
import io.lakeport.bind.scope.Range;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.bind.scope.ScratchTable;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.operators.Keys;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.ScratchError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Node;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import io.lakeport.tsql.types.Collation.Strength;
import io.lakeport.tsql.types.Names;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;

/** Makes values fit to be stored in a scratch table: converted, computed, and checked against its constraints. */
public final class ScratchRows {

    private final BindContext context;
    private final Scope root;

    public ScratchRows(BindContext context) {
        this.context = context;
        root = context.root();
    }

    /** The columns that a definition gives. */
    public List<Column> columns(String table, TableDefinition definition) {
        return columns(table, definition, List.of());
    }

    /** @param known those that have their type already */
    public List<Column> columns(String table, TableDefinition definition, List<Column> known) {
        // These expressions run in whichever statement stores a row, perhaps by the rights of a procedure's owner.
        if (!definition.findAll(Query.class).isEmpty()
                || !definition.findAll(Expression.Variable.class).isEmpty()
                || definition.findAll(Expression.Call.class).stream()
                        .anyMatch(call -> call.name().size() > 1)) {
            throw ScratchError.NOT_SELF_CONTAINED.with();
        }
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (TableDefinition.Column column : definition.columns()) {
            if (!names.add(column.name())) {
                throw ScratchError.DUPLICATE_COLUMN.with(column.name(), table);
            }
        }
        List<Column> stored = definition.columns().stream()
                .filter(column -> column.computed() == null)
                .map(column -> declared(column, known))
                .toList();
        Scope scope = over(
                table,
                new Relation(
                        context.plans()
                                .rows(
                                        List.of(),
                                        stored.stream().map(Column::type).toList()),
                        stored));
        List<Column> columns = new ArrayList<>();
        for (TableDefinition.Column column : definition.columns()) {
            Expression computed = column.computed();

            columns.add(
                    computed == null
                            ? declared(column, known)
                            : new Column(
                                    column.name(),
                                    context.expressions(scope).bind(computed).type(),
                                    true));
        }
        checkRules(table, definition, columns);
        return columns;
    }

    public ScratchKeys keys(ScratchTable table) {
        return new ScratchKeys(context, table);
    }

    private static void checkRules(String table, TableDefinition definition, List<Column> columns) {
        List<Column> identities = IntStream.range(0, columns.size())
                .filter(i -> definition.columns().get(i).identity() != null)
                .mapToObj(columns::get)
                .toList();
        if (identities.size() > 1) {
            throw ScratchError.SECOND_IDENTITY.with(table);
        } else if (identities.stream()
                .anyMatch(column ->
                        !column.type().isExactNumber() || column.type().scale() > 0)) {
            throw ScratchError.IDENTITY_TYPE.with(identities.get(0).name());
        } else if (definition.keys().stream()
                        .filter(TableDefinition.Key::primary)
                        .count()
                > 1) {
            throw ScratchError.SECOND_PRIMARY_KEY.with(table);
        }
        Stream.concat(
                        definition.keys().stream().flatMap(key -> key.columns().stream()),
                        definition.defaults().stream().map(TableDefinition.Default::column))
                .filter(name -> Names.match(name, columns, Column::name).isEmpty())
                .findFirst()
                .ifPresent(name -> {
                    throw QueryError.UNKNOWN_COLUMN.with(name);
                });
    }

    /**
     * The rows as they are to be stored.
     *
     * @param values one for each of the table's columns, over the input; those of computed columns are not used
     * @param leading what stands before them in the result
     */
    RelNode stored(ScratchTable table, RelNode input, List<Expr> leading, List<Expr> values) {
        List<Expr> converted = new ArrayList<>(fitted(table, values));
        converted.addAll(leading);
        RelNode rows = Plans.project(input, converted);
        Scope scope = over(table.name(), new Relation(rows, table.columns()));
        List<Expr> all = Plans.columns(rows);
        List<Expr> result = new ArrayList<>(all.subList(values.size(), all.size()));
        for (int i = 0; i < values.size(); i++) {
            Column column = table.columns().get(i);
            Expression computed = table.definition().columns().get(i).computed();
            Expr value = computed == null
                    ? all.get(i)
                    : context.expressions(scope).bind(computed).retyped(column.type());
            Expr refusal = Expr.failure(column.type(), ScratchError.NULL_NOT_ALLOWED.with(column.name(), table.name()));
            result.add(column.nullable() ? value : Expr.sql(column.type(), "coalesce({0}, {1})", value, refusal));
        }
        for (TableDefinition.Check check : table.definition().checks()) {
            Expr last = result.get(result.size() - 1);
            Expr refusal = Expr.failure(last.type(), ScratchError.CHECK_FAILED.with(table.name()));
            result.set(
                    result.size() - 1,
                    Logic.choose(Logic.not(context.expressions(scope).bind(check.condition())), refusal, last));
        }
        return Plans.project(rows, result);
    }

    /** As {@link #stored}, for one row of constants. Empty if it takes the engine to compute the row, or to say what is wrong with it. */
    Optional<List<Value>> known(ScratchTable table, List<Expr> values) {
        try {
            return computed(table, values);
        } finally {
            context.know(new IdentityHashMap<>(0));
        }
    }

    private Optional<List<Value>> computed(ScratchTable table, List<Expr> values) {
        List<Value> row = new ArrayList<>();
        fitted(table, values).forEach(value -> value.value().ifPresent(row::add));
        for (int i = 0; i < values.size() && row.size() == values.size(); i++) {
            Column column = table.columns().get(i);
            Expression computed = table.definition().columns().get(i).computed();
            Optional<Value> value = computed == null
                    ? Optional.of(row.get(i))
                    : knowing(table, row, computed)
                            .bind(computed)
                            .retyped(column.type())
                            .value();
            if (value.isEmpty() || (value.get().isNull() && !column.nullable())) {
                return Optional.empty();
            }
            row.set(i, value.get());
        }
        boolean isValid = row.size() == values.size()
                && table.definition().checks().stream()
                        .allMatch(check -> knowing(table, row, check)
                                .bind(check.condition())
                                .value()
                                .filter(holds -> !Boolean.FALSE.equals(holds.content()))
                                .isPresent());

        return isValid ? Optional.of(row) : Optional.empty();
    }

    /** Binds a part of the definition, with the row's values for its columns. */
    private ExpressionBinding knowing(ScratchTable table, List<Value> row, Node part) {
        IdentityHashMap<Expression, Value> known = new IdentityHashMap<>();
        for (Expression.ColumnReference reference : part.findAll(Expression.ColumnReference.class)) {
            Names.match(reference.name().last(), table.columns(), Column::name)
                    .forEach(column ->
                            known.put(reference, row.get(table.columns().indexOf(column))));
        }
        context.know(known);
        return context.expressions(root);
    }

    List<Expr> fitted(ScratchTable table, List<Expr> values) {
        return IntStream.range(0, values.size())
                .mapToObj(i -> table.origin().trims()
                        ? trimmed(table.columns().get(i), fitted(table, i, values.get(i)))
                        : fitted(table, i, values.get(i)))
                .toList();
    }

    /** Unlike a cast, storing never cuts a value short by more than trailing spaces, unless {@code ANSI_WARNINGS} is off. */
    private Expr fitted(ScratchTable table, int position, Expr value) {
        Column column = table.columns().get(position);
        TsqlType type = column.type();
        Expr converted = context.casts().implicit(value, type);
        boolean mayBeCut = !type.isMax()
                && ((type.isString() && value.type().isString())
                        || (type.isBytes() && value.type().isBytes()));
        if (!mayBeCut
                || value.type().equals(type)
                || isWhole(value, converted)
                || !context.ansi(root).warnings()) {
            return converted;
        }
        Expr refusal = Expr.failure(type, ScratchError.TRUNCATED.with(table.name(), column.name()));
        String isCut =
                type.isString() ? "strlen({0}) < strlen(rtrim({1}, ' '))" : "octet_length({0}) < octet_length({1})";
        return Expr.sql(type, "CASE WHEN " + isCut + " THEN {2} ELSE {0} END", converted, value, refusal);
    }

    /** Under {@code ANSI_PADDING OFF}, a column keeps no trailing spaces or zeros, unless it has a fixed length and no NULL. */
    private static Expr trimmed(Column column, Expr value) {
        TsqlType type = column.type();
        if (!(type.isString() || type.isBytes())
                || type.isUnicode()
                || type.isMax()
                || (type.isFixedLength() && !column.nullable())) {
            return value;
        }
        return Expr.java("unpadded", type, List.of(value), row -> {
            if (type.isString()) {
                return Keys.trim(row.text(0));
            }
            int end = row.bytes(0).length;
            while (end > 0 && row.bytes(0)[end - 1] == 0) {
                end--;
            }
            return Arrays.copyOf(row.bytes(0), end);
        });
    }

    private static boolean isWhole(Expr value, Expr converted) {
        Object before = value.value().map(Value::content).orElse(null);
        Object after = converted.value().map(Value::content).orElse(null);
        return value.isNullConstant()
                || (before instanceof String text
                        && after instanceof String stored
                        && stored.length() >= Keys.trim(text).length())
                || (before instanceof byte[] bytes && after instanceof byte[] kept && kept.length >= bytes.length);
    }

    /** @param known those that have their type already */
    public Column declared(TableDefinition.Column column, List<Column> known) {
        for (Column same : known) {
            if (same.name().equals(column.name())) {
                return new Column(column.name(), same.type(), column.nullable());
            }
        }
        var written = Objects.requireNonNull(column.type());
        String collation = column.collation();
        TsqlType type = written.declared()
                .collated(
                        context.expressions(root).collation(collation == null ? "DATABASE_DEFAULT" : collation),
                        Strength.IMPLICIT);
        return new Column(column.name(), type, column.nullable() && column.identity() == null);
    }

    Scope over(String table, Relation rows) {
        return root.over(List.of(new Range(Name.of(table, 0), rows, 0, false)));
    }
}
