package io.lakeport.execution.partial;

import io.lakeport.delta.Snapshot;
import io.lakeport.delta.action.DataFile;
import io.lakeport.plan.AggregateKind;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.PlanTypes;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.tsql.types.TsqlType;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * A rollup's definition as it is written to disk. Tables and files are known by digests here, as their objects do not
 * outlast the server.
 *
 * @param release the one that wrote it, as another may compute or store values otherwise
 */
record SavedRollup(
        String release,
        String settings,
        Table facts,
        List<Integer> columns,
        List<Join> dimensions,
        List<Total> measures,
        List<Part> parts) {
    static final String RELEASE = String.valueOf(SavedRollup.class.getPackage().getImplementationVersion());

    /** @param digest of its definition, and for a dimension of its files too */
    record Table(String name, String digest, List<Integer> stringLength, List<TsqlType> types) {
        OptionalInt length() {
            return stringLength.stream().mapToInt(Integer::intValue).findAny();
        }
    }

    record Join(int column, Term foreignKey, Table table, Term key, List<Integer> attributes) {}

    record Total(AggregateKind kind, TsqlType type, List<Term> arguments) {}

    /** @param data the digest of its Parquet file, which is that file's name */
    record Part(String data, List<String> files) {}

    /** A column, or an operation of DuckDB's own on others. */
    record Term(TsqlType type, int column, Operation.@Nullable Native operation, List<Term> operands) {
        static boolean canHold(RexNode node) {
            return node instanceof RexInputRef
                    || (PlanOperator.of(node).orElse(null) instanceof Operation.Native
                            && ((RexCall) node).getOperands().stream().allMatch(Term::canHold));
        }

        static Term of(RexNode node) {
            TsqlType type = PlanTypes.tsql(node.getType());
            return node instanceof RexInputRef column
                    ? new Term(type, column.getIndex(), null, List.of())
                    : new Term(
                            type,
                            -1,
                            (Operation.Native) PlanOperator.of(node).orElseThrow(),
                            ((RexCall) node)
                                    .getOperands().stream().map(Term::of).toList());
        }

        Expr expression() {
            return operation == null
                    ? Expr.column(column, type, true)
                    : Expr.call(
                            operation,
                            type,
                            operands.stream().map(Term::expression).toList());
        }
    }

    /** A measure with a constant or a Java function in it cannot be written. */
    static boolean canHold(Rollup rollup) {
        return rollup.measures().stream()
                .flatMap(measure -> measure.arguments().stream())
                .allMatch(Term::canHold);
    }

    static SavedRollup of(Rollups.Built built, List<Part> parts) {
        Grain grain = built.rollup().grain();
        RowSource.Delta facts = (RowSource.Delta) built.table().source();
        List<Join> joins = new ArrayList<>();
        grain.dimensions()
                .forEach((join, attributes) -> joins.add(new Join(
                        join.column(),
                        Term.of(join.foreignKey()),
                        table(join.table(), join.table().files(), join.stringLength(), join.types()),
                        Term.of(join.key()),
                        attributes.asList())));
        return new SavedRollup(
                RELEASE,
                built.settings(),
                table(
                        facts.snapshot(),
                        List.of(),
                        facts.stringLength(),
                        PlanTypes.columns(built.table().getRowType())),
                grain.columns().asList(),
                joins,
                built.rollup().measures().stream()
                        .map(measure -> new Total(
                                measure.kind(),
                                measure.type(),
                                measure.arguments().stream().map(Term::of).toList()))
                        .toList(),
                parts);
    }

    /** The fact table's latest version, unless it has been defined anew. */
    Optional<Leaf> factTable(Function<String, Optional<Snapshot>> latest) {
        return latest.apply(facts.name())
                .filter(snapshot ->
                        release.equals(RELEASE) && digest(snapshot, List.of()).equals(facts.digest()))
                .map(snapshot -> (Leaf) new Plans().leaf(new RowSource.Delta(snapshot, facts.length()), facts.types()));
    }

    /** Empty if a dimension has changed. */
    Optional<Rollup> rollup(Function<String, Optional<Snapshot>> latest) {
        Map<Dimension, ImmutableBitSet> joins = new LinkedHashMap<>();
        for (Join join : dimensions) {
            Table saved = join.table();
            Snapshot table = latest.apply(saved.name()).orElse(null);
            if (table == null || !digest(table, table.files()).equals(saved.digest())) {
                return Optional.empty();
            }
            joins.put(
                    new Dimension(
                            join.column(),
                            join.foreignKey().expression().node(),
                            table,
                            saved.length(),
                            saved.types(),
                            join.key().expression().node()),
                    ImmutableBitSet.of(join.attributes()));
        }
        List<Measure> totals = measures.stream()
                .map(total -> new Measure(
                        total.kind(),
                        total.type(),
                        total.arguments().stream()
                                .map(term -> term.expression().node())
                                .toList()))
                .toList();
        return Optional.of(new Rollup(new Grain(ImmutableBitSet.of(columns), joins), totals));
    }

    private static Table table(Snapshot table, List<DataFile> files, OptionalInt stringLength, List<TsqlType> types) {
        return new Table(
                table.tableName(),
                digest(table, files),
                stringLength.stream().boxed().toList(),
                types);
    }

    private static String digest(Snapshot table, List<DataFile> files) {
        List<String> sorted = files.stream().map(SavedRollup::digest).sorted().toList();
        return digestOf(
                List.of(table.location(), table.metadata().id(), table.schema(), table.partitionColumns(), sorted));
    }

    static String digest(DataFile file) {
        return digestOf(
                List.of(file.key(), file.size(), file.modificationTime(), new TreeMap<>(file.partitionValues())));
    }

    private static String digestOf(List<?> parts) {
        return digest(parts.toString().getBytes(StandardCharsets.UTF_8));
    }

    static String digest(byte[] bytes) {
        return DigestUtils.sha256Hex(bytes);
    }
}
