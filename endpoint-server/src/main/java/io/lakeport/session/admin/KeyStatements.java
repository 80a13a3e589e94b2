package io.lakeport.session.admin;

import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.state.ColumnKey;
import io.lakeport.catalog.state.Constraint;
import io.lakeport.catalog.state.Constraint.Kind;
import io.lakeport.catalog.state.ExtendedProperty;
import io.lakeport.catalog.state.Securable;
import io.lakeport.delta.Snapshot;
import io.lakeport.tsql.error.DefinitionError;
import io.lakeport.tsql.error.KeyError;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.SecurityStatement.AddKey;
import io.lakeport.tsql.syntax.tree.SecurityStatement.DropKey;
import io.lakeport.tsql.types.Names;
import io.lakeport.tsql.types.TypeKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Declares and drops the keys of Delta tables. */
record KeyStatements(Editor editor) {
    private static final int MOST_COLUMNS = 32;

    /** The heap is index 0, and 1 would be a clustered one. */
    private static final int FIRST_INDEX = 2;

    private record Reference(int key, List<ColumnKey> columns) {}

    void add(AddKey statement) {
        Target table = Target.object(editor.present(), statement.table());
        Target target = target(statement);
        Kind kind = target != null ? Kind.FOREIGN_KEY : statement.primary() ? Kind.PRIMARY_KEY : Kind.UNIQUE;
        editor.change("ALTER TABLE " + statement.table() + " ADD " + kind + " " + statement.columns(), edit -> {
            table.require(edit.rights().has(Permission.ALTER, table.securable()));
            List<ColumnKey> columns = columns(table, statement.columns());
            List<Constraint> others = edit.state().find(Constraint.BY_TABLE, table.securable());
            for (Constraint other : others) {
                if (kind == Kind.PRIMARY_KEY && other.kind() == kind) {
                    throw KeyError.SECOND_PRIMARY_KEY.with(table.name().last(), other.name());
                }
            }
            int id = edit.draft().newId();
            String name = statement.name() != null ? statement.name() : systemName(kind, table.securable(), id);
            Edit.checkName(name);
            if (ModuleStatements.isTaken(edit, table.securable().schema(), name)) {
                throw DefinitionError.OBJECT_EXISTS.with(name);
            }
            Reference reference =
                    target == null ? new Reference(0, List.of()) : reference(edit, statement, name, table, target);
            int lastIndex = others.stream().mapToInt(Constraint::index).max().orElse(0);
            edit.draft()
                    .put(new Constraint(
                            id,
                            table.securable(),
                            name,
                            statement.name() == null,
                            kind,
                            columns,
                            target == null ? Math.max(FIRST_INDEX, lastIndex + 1) : 0,
                            reference.key(),
                            reference.columns(),
                            System.currentTimeMillis()));
        });
    }

    void drop(DropKey statement) {
        Name written = statement.table();
        Securable table = withKeys(editor.present(), written)
                .orElseGet(() -> Target.object(editor.present(), written).securable());
        editor.change("ALTER TABLE " + written + " DROP CONSTRAINT " + statement.name(), edit -> {
            if (!edit.rights().has(Permission.ALTER, table)) {
                throw AccessError.CANNOT_FIND.with("find", "object", written);
            }
            List<Constraint> found =
                    Names.match(statement.name(), edit.state().find(Constraint.BY_TABLE, table), Constraint::name);
            if (found.isEmpty() && !statement.ifExists()) {
                throw KeyError.NO_CONSTRAINT.with(statement.name());
            }
            found.forEach(key -> checkUnused(edit, key));
            edit.draft().removeAll(found);
            for (Constraint key : found) {
                edit.dropProperties(table, ExtendedProperty.Part.CONSTRAINT, key.name());
                edit.dropProperties(table, ExtendedProperty.Part.INDEX, key.name());
            }
        });
    }

    private @Nullable Target target(AddKey statement) {
        Name name = statement.target();
        if (name == null) {
            return null;
        }
        Edit present = editor.present();
        if (!name.fromEnd(2).isEmpty()
                && !name.fromEnd(2).equalsIgnoreCase(present.database().name())) {
            throw KeyError.OTHER_DATABASE.with(name);
        }
        return Target.object(present, name);
    }

    private static Reference reference(Edit edit, AddKey statement, String name, Target table, Target target) {
        target.require(edit.rights().hasOnAnyColumn(Permission.REFERENCES, target.securable()));
        boolean implied = statement.targetColumns().isEmpty();
        List<ColumnKey> named = columns(target, statement.targetColumns());
        Constraint key = edit.state().find(Constraint.BY_TABLE, target.securable()).stream()
                .filter(candidate -> implied
                        ? candidate.kind() == Kind.PRIMARY_KEY
                        : candidate.kind() != Kind.FOREIGN_KEY
                                && positions(target, candidate.columns()).equals(positions(target, named)))
                .filter(candidate -> !positions(target, candidate.columns()).contains(-1))
                .min(Comparator.comparing(Constraint::index))
                .orElseThrow(() -> KeyError.NO_TARGET_KEY.with(target.name(), name));
        List<ColumnKey> theirs = implied ? key.columns() : named;
        List<ColumnKey> ours = columns(table, statement.columns());
        if (ours.size() != theirs.size()) {
            throw KeyError.COLUMN_COUNT.with(table.name());
        }
        for (int i = 0; i < ours.size(); i++) {
            int position = position(target, theirs.get(i));
            target.require(
                    target.columns().permits(edit.rights(), Permission.REFERENCES, target.securable(), position));
            if (!isSameType(edit, table, ours.get(i), target, theirs.get(i))) {
                throw KeyError.OTHER_TYPE.with(theirs.get(i).name(), ours.get(i).name(), name);
            }
        }
        return new Reference(key.id(), theirs);
    }

    private static List<ColumnKey> columns(Target table, List<String> names) {
        if (table.snapshot().isEmpty()) {
            throw KeyError.NOT_A_TABLE.with(table.name());
        } else if (names.size() > MOST_COLUMNS) {
            throw KeyError.TOO_MANY_COLUMNS.with(names.size());
        }
        List<ColumnKey> columns = new ArrayList<>();
        for (String name : names) {
            ColumnKey column = table.columns().named(name).orElseThrow(() -> KeyError.NO_COLUMN.with(name));
            if (columns.contains(column)) {
                throw KeyError.COLUMN_TWICE.with(name);
            }
            columns.add(column);
        }
        return columns;
    }

    private static Set<Integer> positions(Target table, List<ColumnKey> columns) {
        return columns.stream().map(column -> position(table, column)).collect(Collectors.toSet());
    }

    /** -1 for a column that is gone. */
    private static int position(Target table, ColumnKey column) {
        return table.columns().positionOf(column).orElse(-1);
    }

    /** As stored or as declared, so that a script still runs after only one side's type was declared. */
    private static boolean isSameType(Edit edit, Target table, ColumnKey ours, Target target, ColumnKey theirs) {
        return Stream.of(true, false)
                .anyMatch(declared -> type(edit, table, ours, declared) == type(edit, target, theirs, declared));
    }

    private static TypeKind type(Edit edit, Target table, ColumnKey column, boolean declared) {
        Snapshot snapshot = table.snapshot().orElseThrow();
        return (declared
                        ? edit.types(table.securable()).columns(snapshot)
                        : edit.database().columns(snapshot))
                .get(position(table, column))
                .type()
                .kind();
    }

    private static String systemName(Kind kind, Securable table, int id) {
        String prefix = switch (kind) {
            case PRIMARY_KEY -> "PK";
            case UNIQUE -> "UQ";
            case FOREIGN_KEY -> "FK";
        };
        String start =
                table.name().codePoints().limit(8).mapToObj(Character::toString).collect(Collectors.joining());
        return String.format(Locale.ROOT, "%s__%s__%08X", prefix, start, id);
    }

    /** The table of exactly this name that has keys. It may be away, and its keys can still be dropped. */
    private static Optional<Securable> withKeys(Edit edit, Name name) {
        edit.checkLocal(name, "This statement");
        String defaultSchema = edit.rights().defaultSchema();
        String schema = name.fromEnd(1).isEmpty() ? defaultSchema : name.fromEnd(1);
        return Optional.of(Securable.table(edit.database().name(), schema, name.last()))
                .filter(table -> !edit.state().find(Constraint.BY_TABLE, table).isEmpty());
    }

    private static void checkUnused(Edit edit, Constraint key) {
        List<Constraint> users = edit.state().find(Constraint.BY_TARGET, key.id());
        if (!users.isEmpty()) {
            Constraint foreign = users.get(0);
            Securable table = foreign.table();
            throw KeyError.REFERENCED.with(
                    key.name(),
                    edit.rights().sees(table)
                            ? "table '" + table.schema() + "." + table.name() + "', foreign key constraint '"
                                    + foreign.name() + "'"
                            : "a foreign key constraint");
        }
    }
}
