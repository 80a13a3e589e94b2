package io.lakeport.session.admin;

import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.security.Protections;
import io.lakeport.catalog.state.ColumnKey;
import io.lakeport.catalog.state.DeclaredType;
import io.lakeport.delta.Snapshot;
import io.lakeport.plan.operators.DeclaredCast;
import io.lakeport.tsql.error.DeclarationError;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.ColumnType;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.TypeName;
import io.lakeport.tsql.types.TsqlType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** {@code sp_declare_types}. */
public record ColumnTypeStatements(Editor editor) {
    /**
     * @param like the columns of another table, whose types go to the columns of the same names
     * @param listed these win over those
     */
    public void declare(Name name, List<Column> like, List<ColumnType> listed) {
        Target table = Target.object(editor.present(), name);
        editor.change("sp_declare_types " + name, edit -> {
            table.require(edit.rights().has(Permission.ALTER, table.securable()));
            Snapshot snapshot = table.snapshot().orElseThrow(() -> DeclarationError.NOT_A_DELTA_TABLE.with(name));
            // An error in a module that runs as another user would tell whether the hidden values fit.
            table.require(edit.rights().controlsDatabase() || !hidesValues(edit, table));
            Map<ColumnKey, Optional<TsqlType>> wanted = new LinkedHashMap<>();
            like.forEach(column ->
                    table.columns().named(column.name()).ifPresent(key -> wanted.put(key, Optional.of(column.type()))));
            for (ColumnType column : listed) {
                wanted.put(
                        table.columns()
                                .named(column.column())
                                .orElseThrow(() -> QueryError.UNKNOWN_COLUMN.with(column.column())),
                        Optional.ofNullable(column.type()).map(TypeName::declared));
            }
            if (wanted.isEmpty()) {
                throw DeclarationError.NO_COLUMNS.with(name);
            }
            List<Column> stored = edit.database().columns(snapshot);
            wanted.forEach((key, type) -> declare(
                    edit,
                    table,
                    key,
                    stored.get(table.columns().keys().indexOf(key)).type(),
                    type));
            edit.keepSchema(table.securable().schema());
        });
    }

    private static boolean hidesValues(Edit edit, Target table) {
        return new Protections(edit.state()).restrict(edit.rights(), table.securable());
    }

    private static void declare(Edit edit, Target table, ColumnKey column, TsqlType stored, Optional<TsqlType> wanted) {
        OptionalInt position = table.columns().positionOf(column);
        // Otherwise trying narrower and narrower types would tell the values behind a view.
        table.require(
                table.columns().permits(edit.rights(), Permission.SELECT, table.securable(), position.orElseThrow()));
        edit.draft()
                .removeAll(edit.state().find(DeclaredType.BY_TABLE, table.securable()).stream()
                        .filter(earlier ->
                                table.columns().positionOf(earlier.column()).equals(position))
                        .toList());
        wanted.ifPresent(type -> {
            if (!new DeclaredCast(stored, type).isAllowed()) {
                throw DeclarationError.CANNOT_DECLARE.with(column.name(), stored, type);
            }
            edit.draft().put(new DeclaredType(table.securable(), column, type.toString()));
        });
    }
}
