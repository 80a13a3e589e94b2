package io.lakeport.bind.tablefunction;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Range;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.catalog.DeltaColumns;
import io.lakeport.delta.type.Field;
import io.lakeport.plan.Expr;
import io.lakeport.plan.bulk.BulkOptions;
import io.lakeport.plan.bulk.BulkScan;
import io.lakeport.plan.bulk.FileFailures;
import io.lakeport.plan.bulk.TextConversion;
import io.lakeport.plan.functions.library.json.JsonMembers;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.storage.Location;
import io.lakeport.sync.FilePattern;
import io.lakeport.sync.RawFile;
import io.lakeport.tsql.error.HistoryError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.server.FileError;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.TableSource;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;

/** Binds {@code OPENROWSET(BULK …)}. Its last columns are those that {@code filepath} and {@code filename} read. */
public record BulkBinder(BindContext context, Scope scope) {
    private static final TsqlType PATH = TsqlType.nvarchar(1024);

    public Range bind(TableSource.Bulk written) {
        FilePattern pattern = FilePattern.parse(written.path())
                .orElseThrow(
                        () -> FileError.OUTSIDE.with(
                                Location.unsigned(written.path()),
                                "OPENROWSET reads only the lakehouse's own files, by a path such as '/Files/landing/sales.csv'"));
        if (!scope.environment().filtering().isEmpty()) {
            throw ServerError.UNSUPPORTED.with("OPENROWSET in a security predicate");
        } else if (context.moment(scope) != null) {
            throw HistoryError.HAS_NO_PAST.with(pattern);
        }
        List<String> facts = BulkScan.factNames(pattern);
        // A definition that lists its columns needs no file yet.
        Relation rows = context.readsNothing() && !written.schema().isEmpty()
                ? described(written, facts)
                : read(written, pattern);
        List<String> names = written.columns().isEmpty()
                ? List.of()
                : Stream.concat(written.columns().stream(), facts.stream()).toList();
        return new Range(written.alias(), rows.named(written.alias().last(), names), 0, false, facts.size());
    }

    private Relation described(TableSource.Bulk written, List<String> facts) {
        List<Column> columns = Stream.concat(
                        written.schema().stream().map(column -> new Column(column.name(), typeOf(column), true)),
                        facts.stream().map(name -> new Column(name, collated(PATH), true)))
                .toList();
        return new Relation(
                context.plans()
                        .rows(List.of(), columns.stream().map(Column::type).toList()),
                columns);
    }

    private Relation read(TableSource.Bulk written, FilePattern pattern) {
        List<RawFile> files = new BulkAccess(context, scope.environment()).files(pattern);
        BulkOptions options = BulkOptions.of(
                written.options(), files.stream().map(RawFile::path).toList());
        List<BulkColumn> columns = columns(written.schema(), new FileSample(files, options));
        BulkScan scan = new BulkScan(
                pattern,
                options,
                files,
                IntStream.range(0, files.size()).boxed().toList(),
                columns.stream().map(BulkColumn::source).distinct().toList(),
                written.schema().isEmpty());

        List<TsqlType> types = new ArrayList<>(List.of(TsqlType.INT));
        types.addAll(Collections.nCopies(scan.factCount() - 1, collated(PATH)));
        scan.columns().forEach(source -> types.add(collated(DeltaColumns.type(source.field(), OptionalInt.empty()))));
        RelNode leaf = context.plans().leaf(new RowSource.Bulk(scan), types);

        List<Expr> stored = Plans.columns(leaf);
        List<Expr> values = new ArrayList<>();
        for (BulkColumn column : columns) {
            values.add(value(
                    column,
                    stored.get(scan.factCount() + scan.columns().indexOf(column.source())),
                    stored.get(0),
                    scan));
        }
        values.addAll(stored.subList(1, scan.factCount()));
        List<String> names = Stream.concat(columns.stream().map(BulkColumn::name), BulkScan.factNames(pattern).stream())
                .toList();
        return new Relation(
                Plans.project(leaf, values),
                IntStream.range(0, names.size())
                        .mapToObj(i -> new Column(names.get(i), values.get(i).type(), true))
                        .toList());
    }

    private List<BulkColumn> columns(List<TableSource.BulkColumn> schema, FileSample sample) {
        if (schema.isEmpty()) {
            return BulkColumn.inferred(sample, scope.environment().database());
        }
        List<Field> stored =
                sample.options().format() == BulkOptions.Format.PARQUET ? sample.parquetFields() : List.of();
        return IntStream.range(0, schema.size())
                .mapToObj(
                        i -> BulkColumn.declared(schema.get(i), typeOf(schema.get(i)), i + 1, sample.options(), stored))
                .toList();
    }

    private Expr value(BulkColumn column, Expr stored, Expr fileNumber, BulkScan scan) {
        TsqlType type = scan.isInferred() ? collated(column.type()) : column.type();
        if (!column.steps().isEmpty() && !stored.type().isString()) {
            return Expr.constant(type, null);
        }
        boolean isJson = scan.options().format() == BulkOptions.Format.JSONL
                || column.source().field().type().isNested();
        Expr value = column.steps().isEmpty() ? stored : JsonMembers.text(stored, column.steps(), isJson);
        if (!value.type().isString()) {
            // A cast to a shorter string would cut the value without a word.
            value = context.casts().explicit(value, type.isString() ? TsqlType.VARCHAR_MAX : type);
            if (!type.isString()) {
                return value;
            }
        }
        Cancellation cancellation = context.statement().cancellation();
        return new TextConversion(type, scan.isInferred(), (number, text) -> {
                    RawFile file = scan.files().get(number);
                    return FileFailures.naming(
                            file.path(), () -> column.placeOf(text, file, scan.options(), cancellation));
                })
                .apply("file value " + context.nextId(), value, fileNumber);
    }

    private TsqlType typeOf(TableSource.BulkColumn column) {
        String collation = column.collation();
        TsqlType type = column.type().declared();
        return collation == null
                ? collated(type)
                : type.collated(context.expressions(scope).collation(collation), Collation.Strength.IMPLICIT);
    }

    private TsqlType collated(TsqlType type) {
        return type.collated(scope.environment().database().collation(), Collation.Strength.IMPLICIT);
    }
}
