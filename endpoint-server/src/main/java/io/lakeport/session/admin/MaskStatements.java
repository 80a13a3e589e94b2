package io.lakeport.session.admin;

import io.lakeport.catalog.security.MaskFunction;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.security.Protections;
import io.lakeport.catalog.state.ColumnKey;
import io.lakeport.catalog.state.Mask;
import io.lakeport.tsql.error.DefinitionError;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.SecurityStatement;
import io.lakeport.tsql.types.TsqlType;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;

/** Adds and drops column masks. */
record MaskStatements(Editor editor) {
    void run(SecurityStatement.Mask statement) {
        String name = statement.column();
        String function = statement.function();
        Edit present = editor.present();
        Target table = DroppedColumns.including(
                present, Target.object(present, statement.table()), function == null ? List.of() : List.of(name));
        String what = function == null ? " DROP MASKED" : " ADD MASKED " + function;
        editor.change("ALTER TABLE " + statement.table() + " ALTER COLUMN " + name + what, edit -> {
            table.require(edit.rights().has(Permission.ALTER, table.securable()));
            edit.rights().require(Permission.ALTER_ANY_MASK);
            OptionalInt position =
                    table.columns().named(name).map(table.columns()::positionOf).orElse(OptionalInt.empty());
            List<Mask> earlier = new Protections(edit.state())
                    .masks(table.securable()).stream()
                            .filter(mask -> position.isPresent()
                                    ? table.columns().covers(mask.column(), position.getAsInt())
                                    : mask.column().name().equalsIgnoreCase(name))
                            .toList();
            if (function == null && earlier.isEmpty()) {
                throw DefinitionError.NO_MASK.with(name);
            }
            edit.draft().removeAll(earlier);
            if (function != null) {
                add(edit, table, name, function);
            }
        });
    }

    private void add(Edit edit, Target table, String name, String function) {
        List<Column> columns = table.snapshot()
                .map(edit.types(table.securable())::columns)
                .or(() -> table.linked().map(linked -> linked.table().columns()))
                .orElseThrow(() -> DefinitionError.NOT_A_TABLE.with(table.name()));
        ColumnKey column = table.columns().named(name).orElseThrow(() -> QueryError.UNKNOWN_COLUMN.with(name));
        TsqlType type = Objects.requireNonNullElseGet(
                table.dropped().get(column),
                () -> columns.get(table.columns().keys().indexOf(column)).type());
        MaskFunction.check(function, name, type);
        table.keep(edit);
        DroppedColumns.note(edit, table, column);
        edit.draft().put(new Mask(table.securable(), column, function));
    }
}
