package io.lakeport.session.admin;

import static java.util.Objects.requireNonNull;

import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.Modules;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.security.Protections;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.state.ColumnKey;
import io.lakeport.catalog.state.ExtendedProperty;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.Policy;
import io.lakeport.catalog.state.Securable;
import io.lakeport.tsql.error.DefinitionError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.SecurityStatement;
import io.lakeport.tsql.syntax.tree.SecurityStatement.Change;
import io.lakeport.tsql.syntax.tree.SecurityStatement.PredicateChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Creates, alters and drops security policies. */
record PolicyStatements(Editor editor) {
    /** @param filter the table's new filter, or none to drop it */
    private record Step(Change change, Target table, Optional<Policy.Filter> filter) {}

    void define(SecurityStatement.Policy statement) {
        editor.present().rights().require(Permission.ALTER_ANY_SECURITY_POLICY);
        List<Step> steps = statement.changes().stream().map(this::resolve).toList();
        Boolean enabled = statement.enabled();
        String what = Descriptions.list(steps.stream()
                        .map(step ->
                                step.change() + " FILTER ON " + step.table().name())
                        .toList())
                + (enabled == null ? "" : enabled ? " STATE = ON" : " STATE = OFF");
        editor.change(
                (statement.create() ? "CREATE" : "ALTER") + " SECURITY POLICY " + statement.name() + " " + what.strip(),
                edit -> {
                    edit.rights().require(Permission.ALTER_ANY_SECURITY_POLICY);
                    Policy policy =
                            statement.create() ? create(edit, statement) : find(edit, statement.name(), "alter");
                    for (Step step : steps) {
                        policy = apply(edit, policy, step);
                        edit.draft().put(policy);
                    }
                    edit.draft().put(enabled == null ? policy : policy.with(enabled, policy.filters()));
                });
    }

    void drop(SecurityStatement.DropPolicy drop) {
        editor.change("DROP SECURITY POLICY " + drop.name(), edit -> {
            if (!drop.ifExists()
                    || edit.names()
                            .policy(drop.name(), edit.rights().defaultSchema())
                            .isPresent()) {
                Policy policy = find(edit, drop.name(), "drop");
                edit.draft().remove(policy);
                edit.dropProperties(edit.schema(policy.schema()), ExtendedProperty.Part.SECURITY_POLICY, policy.name());
            }
        });
    }

    private Step resolve(PredicateChange change) {
        Edit edit = editor.present();
        Target table = Target.object(edit, change.table());
        if (change.change() == Change.DROP) {
            return new Step(change.change(), table, Optional.empty());
        } else if (table.snapshot().isEmpty() && table.linked().isEmpty()) {
            throw DefinitionError.NOT_A_TABLE.with(change.table());
        }
        Expression.Call call = requireNonNull(change.function());
        edit.checkLocal(call.name(), "CREATE/ALTER SECURITY POLICY");
        // The arguments are bound unchecked for each reader, so they must mean the same for all.
        if (!call.findAll(Query.class).isEmpty()
                || !call.findAll(Expression.Variable.class).isEmpty()
                || call.arguments().stream()
                        .flatMap(argument -> argument.findAll(Expression.Call.class).stream())
                        .anyMatch(inner -> inner.name().size() > 1)) {
            throw ServerError.UNSUPPORTED.with(
                    "A sub-query, a variable or a user's function among a filter's arguments");
        }
        Module function = edit.names()
                .module(call.name(), edit.rights().defaultSchema())
                .filter(module -> module.kind() == Module.Kind.INLINE_FUNCTION)
                .orElseThrow(() -> DefinitionError.NOT_A_PREDICATE.with(call.name()));
        List<ColumnKey> columns = call.findAll(Expression.ColumnReference.class).stream()
                .flatMap(column -> table.columns().named(column.name().last()).stream())
                .distinct()
                .toList();
        Policy.Filter filter = new Policy.Filter(table.securable(), function.id(), change.arguments(), columns);
        CatalogObject object =
                edit.names().find(change.table(), edit.rights().defaultSchema()).orElseThrow(table::notFound);
        if (object instanceof CatalogObject.Linked linked) {
            editor.binder().check(filter, linked);
        } else {
            editor.binder()
                    .check(
                            filter,
                            (CatalogObject.Table) object,
                            table.snapshot().orElseThrow());
        }
        return new Step(change.change(), table, Optional.of(filter));
    }

    private static Policy apply(Edit edit, Policy policy, Step step) {
        Securable table = step.table().securable();
        Optional<Policy> holder = new Protections(edit.state()).policy(table);
        if (step.change() == Change.ADD && holder.isPresent()) {
            throw DefinitionError.FILTER_EXISTS.with(step.table().name(), holder.get());
        } else if (step.change() != Change.ADD
                && holder.filter(found -> found.id() == policy.id()).isEmpty()) {
            throw DefinitionError.NO_FILTER.with(policy, step.table().name());
        }
        List<Policy.Filter> filters = new ArrayList<>(policy.filters());
        filters.removeIf(filter -> filter.table().equals(table));
        step.filter().ifPresent(filter -> {
            Rights rights = edit.rights();
            Module function = Modules.byId(edit.state(), filter.function()).orElseThrow(step.table()::notFound);
            step.table()
                    .require(rights.has(Permission.REFERENCES, table)
                            && rights.has(Permission.SELECT, Securable.of(function))
                            && rights.has(Permission.REFERENCES, Securable.of(function)));
            step.table().keep(edit);
            filters.add(filter);
        });
        return policy.with(policy.enabled(), filters);
    }

    private static Policy create(Edit edit, SecurityStatement.Policy statement) {
        Name name = statement.name();
        String schema = edit.schemaFor(name, "CREATE SECURITY POLICY");
        if (ModuleStatements.isTaken(edit, schema, name.last())) {
            throw DefinitionError.OBJECT_EXISTS.with(name.last());
        }
        edit.keepSchema(schema);
        return new Policy(
                edit.draft().newId(),
                edit.database().name(),
                schema,
                name.last(),
                true,
                statement.schemaBinding(),
                List.of(),
                System.currentTimeMillis());
    }

    private static Policy find(Edit edit, Name name, String verb) {
        Rights rights = edit.rights();
        return edit.names()
                .policy(name, rights.defaultSchema())
                .filter(policy -> rights.has(Permission.ALTER_ANY_SECURITY_POLICY)
                        && rights.has(Permission.ALTER, edit.schema(policy.schema())))
                .orElseThrow(() -> AccessError.CANNOT_CHANGE.with(verb, "security policy", name));
    }
}
