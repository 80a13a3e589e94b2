package io.lakeport.catalog.system.functions;

import static io.lakeport.catalog.system.functions.SystemFunctions.catalog;
import static io.lakeport.catalog.system.functions.SystemFunctions.lookUp;
import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.NVARCHAR_MAX;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;

import io.lakeport.catalog.security.ColumnSet;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells callers what they may do. */
public final class PermissionFunctions {
    public static final List<Column> MY_PERMISSIONS = List.of(
            new Column("entity_name", SYSNAME, true),
            new Column("subentity_name", SYSNAME, true),
            new Column("permission_name", SYSNAME, false));

    static final BuiltIn HAS_PERMS_BY_NAME = BuiltIn.scalar("HAS_PERMS_BY_NAME")
            .takes(3, 5)
            .is(call -> {
                List<Expr> arguments = IntStream.range(0, call.size())
                        .mapToObj(i -> call.as(i, NVARCHAR_MAX))
                        .toList();
                return Expr.javaOnNulls("HAS_PERMS_BY_NAME in " + call.session().database(), INT, arguments, row -> {
                    String[] texts = new String[5];
                    for (int i = 0; i < texts.length; i++) {
                        texts[i] = i < row.size() && !row.isNull(i) ? row.text(i) : "";
                    }
                    return hasPermission(call, texts[0], texts[1], texts[2], texts[3]);
                });
            });

    static final BuiltIn HAS_DBACCESS = BuiltIn.scalar("HAS_DBACCESS")
            .takes(1)
            .is(call -> lookUp(
                    call,
                    INT,
                    List.of(NVARCHAR_MAX),
                    row -> catalog(call)
                            .access()
                            .catalog()
                            .database(row.text(0))
                            .map(database -> catalog(call).access().mayEnter(database) ? 1L : 0L)
                            .orElse(null)));

    /** Something that the caller can ask about, with their rights where it is. */
    private record Subject(Rights rights, Securable securable, VisibleCatalog catalog) {
        ColumnSet columns() {
            return catalog.columns().stream()
                    .filter(row -> row.object().securable().equals(securable))
                    .findFirst()
                    .map(VisibleCatalog.ObjectColumn::all)
                    .orElse(new ColumnSet(List.of()));
        }
    }

    private PermissionFunctions() {}

    /** The rows of {@code fn_my_permissions}; an empty name or class stands for NULL. */
    public static List<List<Value>> myPermissions(VisibleCatalog catalog, String name, String kind) {
        List<List<Value>> rows = new ArrayList<>();
        subject(catalog, name, kind).ifPresent(subject -> {
            Securable on = subject.securable();
            String entity = name.isEmpty() ? on.kind().name().toLowerCase(Locale.ROOT) : name;
            ColumnSet columns = subject.columns();
            for (Permission permission : Permission.values()) {
                if (permission.appliesTo(on.kind()) && subject.rights().has(permission, on)) {
                    rows.add(row(entity, "", permission));
                }
                for (int i = 0; i < columns.keys().size() && permission.appliesToColumns(); i++) {
                    if (columns.permits(subject.rights(), permission, on, i)) {
                        rows.add(row(entity, columns.keys().get(i).name(), permission));
                    }
                }
            }
        });
        return rows;
    }

    private static List<Value> row(String entity, String column, Permission permission) {
        return List.of(
                new Value(SYSNAME, entity), new Value(SYSNAME, column), new Value(SYSNAME, permission.sqlName()));
    }

    private static @Nullable Long hasPermission(
            Call call, String name, String kind, String permissionName, String column) {
        Optional<Subject> found = subject(catalog(call), name, kind);
        Optional<Permission> permission = Permission.named(permissionName);
        if (permissionName.isEmpty()) {
            return null;
        } else if (found.isEmpty()) {
            return 0L;
        }
        Subject subject = found.get();
        Rights rights = subject.rights();
        boolean holds;
        if (permission.isEmpty()) {
            // Of the permissions that Lakeport has no use for, whoever has control has all.
            holds = permissionName.equalsIgnoreCase("ANY")
                    ? rights.sees(subject.securable())
                    : rights.has(Permission.CONTROL, subject.securable());
        } else if (column.isEmpty()) {
            holds = rights.has(permission.get(), subject.securable());
        } else {
            ColumnSet columns = subject.columns();
            holds = columns.named(column)
                    .filter(key -> columns.permits(
                            rights,
                            permission.get(),
                            subject.securable(),
                            columns.keys().indexOf(key)))
                    .isPresent();
        }
        return holds ? 1L : 0L;
    }

    private static Optional<Subject> subject(VisibleCatalog catalog, String text, String kind) {
        String name = text.isEmpty()
                ? ""
                : MetadataFunctions.parse(text).map(Name::last).orElse(text);
        Rights server = catalog.access().onServer();
        return switch (kind.toUpperCase(Locale.ROOT)) {
            case "", "SERVER" -> Optional.of(new Subject(server, Securable.SERVER, catalog));
            case "LOGIN" ->
                server.principals().named(name).map(login -> new Subject(server, Securable.of(login), catalog));
            case "DATABASE" ->
                catalog.other(name.isEmpty() ? catalog.database().name() : name)
                        .map(there ->
                                in(there, Securable.database(there.database().name())));
            case "SCHEMA" ->
                catalog.names()
                        .schema(name)
                        .map(schema ->
                                in(catalog, Securable.schema(catalog.database().name(), schema)));
            case "USER", "ROLE" ->
                catalog.rights().principals().named(name).map(user -> in(catalog, Securable.of(user)));
            case "OBJECT" ->
                MetadataFunctions.parse(text)
                        .flatMap(parts -> catalog.of(parts)
                                .flatMap(there -> there.object(parts).map(object -> in(there, object.securable()))));
            default -> throw ServerError.UNSUPPORTED.with("The securable class " + kind);
        };
    }

    private static Subject in(VisibleCatalog catalog, Securable securable) {
        return new Subject(catalog.rights(), securable, catalog);
    }
}
