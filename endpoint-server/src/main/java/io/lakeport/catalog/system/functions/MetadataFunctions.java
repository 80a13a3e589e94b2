package io.lakeport.catalog.system.functions;

import static io.lakeport.catalog.system.functions.SystemFunctions.catalog;
import static io.lakeport.catalog.system.functions.SystemFunctions.lookUp;
import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.NVARCHAR_MAX;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;

import io.lakeport.catalog.system.SchemaObject;
import io.lakeport.catalog.system.TemporaryTable;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.views.SystemViews;
import io.lakeport.plan.Arguments;
import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.syntax.Parser;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.types.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns the names of databases, schemas and objects into ids, and back. What the caller may not see is NULL. */
final class MetadataFunctions {
    static final BuiltIn DB_NAME = BuiltIn.scalar("DB_NAME")
            .takes(0, 1)
            .is(call -> call.size() == 0
                    ? Expr.constant(SYSNAME, call.session().database())
                    : name(call, catalog(call).databaseIds()));

    static final BuiltIn DB_ID = BuiltIn.scalar("DB_ID")
            .takes(0, 1)
            .is(call -> id(call, catalog(call).databaseIds(), call.session().database()));

    static final BuiltIn SCHEMA_NAME = BuiltIn.scalar("SCHEMA_NAME")
            .takes(0, 1)
            .is(call -> call.size() == 0
                    ? Expr.constant(SYSNAME, catalog(call).rights().defaultSchema())
                    : name(call, catalog(call).schemaIds()));

    static final BuiltIn SCHEMA_ID = BuiltIn.scalar("SCHEMA_ID")
            .takes(0, 1)
            .is(call ->
                    id(call, catalog(call).schemaIds(), catalog(call).rights().defaultSchema()));

    static final BuiltIn OBJECT_ID = BuiltIn.scalar("OBJECT_ID")
            .takes(1, 2)
            .is(call -> lookUp(
                    call,
                    INT,
                    List.of(NVARCHAR_MAX, NVARCHAR_MAX),
                    row -> objectId(
                            call, row.text(0), row.size() > 1 ? row.text(1).strip() : "")));

    static final BuiltIn OBJECT_NAME =
            BuiltIn.scalar("OBJECT_NAME").takes(1, 2).is(call -> ofObject(call, SchemaObject::name));

    static final BuiltIn OBJECT_SCHEMA_NAME =
            BuiltIn.scalar("OBJECT_SCHEMA_NAME").takes(1, 2).is(call -> ofObject(call, SchemaObject::schema));

    static final BuiltIn OBJECT_DEFINITION = BuiltIn.scalar("OBJECT_DEFINITION")
            .takes(1)
            .is(call -> lookUp(
                    call,
                    NVARCHAR_MAX,
                    List.of(INT),
                    row -> catalog(call)
                            .object(row.integer(0))
                            .flatMap(catalog(call)::definition)
                            .orElse(null)));

    private MetadataFunctions() {}

    private static @Nullable Long objectId(Call call, String text, String type) {
        Name name = parse(text).orElse(null);
        if (name == null) {
            return null;
        } else if (TemporaryTable.isInTempdb(name)) {
            return SystemFunctions.facts(call)
                    .temporaryTable(name)
                    .map(table -> (long) table.id())
                    .filter(id -> type.isEmpty() || type.equalsIgnoreCase("U"))
                    .orElse(null);
        }
        return catalog(call)
                .of(name)
                .flatMap(there -> SystemViews.object(there, name))
                .filter(object -> type.isEmpty() || object.type().code().strip().equalsIgnoreCase(type))
                .map(object -> (long) object.id())
                .orElse(null);
    }

    static Optional<Name> parse(String text) {
        try {
            return Optional.of(Parser.parseName(text));
        } catch (SqlException malformed) {
            return Optional.empty();
        }
    }

    private static Expr ofObject(Call call, Function<SchemaObject, String> fact) {
        return lookUp(
                call,
                SYSNAME,
                List.of(INT, INT),
                row -> catalogOf(call, row)
                        .flatMap(there -> SystemViews.object(there, row.integer(0)))
                        .map(fact)
                        .orElse(null));
    }

    private static Optional<VisibleCatalog> catalogOf(Call call, Arguments row) {
        VisibleCatalog here = catalog(call);
        return row.size() == 1
                ? Optional.of(here)
                : nameOf(here.databaseIds(), row.integer(1)).flatMap(here::other);
    }

    private static Expr name(Call call, Map<String, Integer> ids) {
        return lookUp(
                call, SYSNAME, List.of(INT), row -> nameOf(ids, row.integer(0)).orElse(null));
    }

    private static Expr id(Call call, Map<String, Integer> ids, String own) {
        return call.size() == 0
                ? Expr.constant(INT, idOf(ids, own))
                : lookUp(call, INT, List.of(NVARCHAR_MAX), row -> idOf(ids, row.text(0)));
    }

    private static Optional<String> nameOf(Map<String, Integer> ids, long id) {
        return ids.entrySet().stream()
                .filter(entry -> entry.getValue() == id)
                .map(Map.Entry::getKey)
                .findFirst();
    }

    private static @Nullable Long idOf(Map<String, Integer> ids, String name) {
        List<Map.Entry<String, Integer>> found = Names.match(name, ids.entrySet(), Map.Entry::getKey);
        return found.size() == 1 ? Long.valueOf(found.get(0).getValue()) : null;
    }
}
