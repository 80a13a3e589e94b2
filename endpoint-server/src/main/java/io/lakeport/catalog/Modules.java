package io.lakeport.catalog;

import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.State;
import io.lakeport.catalog.state.State.Index;
import io.lakeport.tsql.collation.Collations;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.Parser;
import io.lakeport.tsql.syntax.tree.Definition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.Statement;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import io.lakeport.tsql.syntax.tree.TableSource;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.Collation.Strength;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Stream;

/** Reads stored modules: their syntax, their columns and the names that they use. */
public final class Modules {
    private static final Index<Integer, Module> BY_ID = new Index<>(Module.class, Module::id);
    private static final Map<Module, Definition> PARSED = Collections.synchronizedMap(new WeakHashMap<>());

    private Modules() {}

    public static Optional<Module> byId(State state, int id) {
        return state.find(BY_ID, id).stream().findFirst();
    }

    public static Definition syntax(Module module) {
        Definition known = PARSED.get(module);
        if (known == null) {
            known = (Definition) Parser.parseBatch(
                            module.text(),
                            module.quotedIdentifier(),
                            UserTypes.among(module.bindings().types()))
                    .get(0);
            PARSED.put(module, known);
        }
        return known;
    }

    public static Definition.Options options(Module module) {
        return syntax(module).findAll(Definition.Options.class, node -> false).stream()
                .findFirst()
                .orElse(new Definition.Options(false, false, false, null));
    }

    /** The tables, views, functions and procedures that its text names, as written. */
    public static Set<Name> references(Module module) {
        Definition syntax = syntax(module);
        Set<Name> names = new LinkedHashSet<>();
        List<Name> rowsets = syntax.findAll(TableSource.Bulk.class).stream()
                .map(TableSource.Bulk::alias)
                .toList();
        Stream.of(
                        syntax.findAll(TableSource.Table.class).stream().map(TableSource.Table::name),
                        syntax.findAll(TableSource.Function.class).stream().map(TableSource.Function::name),
                        syntax.findAll(Expression.Call.class).stream()
                                .filter(call -> !call.mayNameFile()
                                        || !rowsets.contains(call.name().qualifier()))
                                .map(Expression.Call::name)
                                .filter(name -> name.size() > 1),
                        syntax.findAll(Statement.Execute.class).stream()
                                .map(Statement.Execute::procedure)
                                .filter(Objects::nonNull))
                .forEach(found -> found.filter(name -> !name.isScratch()).forEach(names::add));
        Synonyms.base(module).ifPresent(names::add);
        syntax.findAll(Query.CommonTable.class).forEach(common -> names.remove(common.name()));
        return names;
    }

    /** The columns of a table variable that its text declares, takes or returns. */
    public static Optional<TableDefinition> tableVariable(Module module, String name) {
        Definition syntax = syntax(module);
        if (syntax instanceof Definition.TableFunction function
                && function.variable().equalsIgnoreCase(name)) {
            return Optional.of(function.table());
        }
        return Stream.concat(
                        syntax.parameters().stream()
                                .filter(parameter -> parameter.name().equalsIgnoreCase(name))
                                .flatMap(parameter -> parameter.type().table().stream()),
                        syntax.findAll(Statement.DeclareTable.class).stream()
                                .filter(table -> table.name().equalsIgnoreCase(name))
                                .map(Statement.DeclareTable::definition))
                .findFirst();
    }

    public static List<Column> columns(Module module) {
        return module.shape().columns().stream()
                .map(output -> new Column(output.name(), type(output), output.nullable()))
                .toList();
    }

    public static Module.Output output(Column column) {
        TsqlType type = column.type();
        return new Module.Output(
                column.name(),
                type.kind().name(),
                type.length(),
                type.precision(),
                type.scale(),
                type.isString() ? type.collation().name() : "",
                column.nullable());
    }

    private static TsqlType type(Module.Output output) {
        boolean isString = !output.collation().isEmpty();
        return new TsqlType(
                TypeKind.valueOf(output.type()),
                output.length(),
                output.precision(),
                output.scale(),
                isString ? Collations.named(output.collation()) : Collation.BINARY,
                isString ? Strength.IMPLICIT : Strength.DEFAULT);
    }
}
