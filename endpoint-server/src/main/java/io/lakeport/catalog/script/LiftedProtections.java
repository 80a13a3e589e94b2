package io.lakeport.catalog.script;

import io.lakeport.catalog.Database;
import io.lakeport.catalog.ModuleText;
import io.lakeport.catalog.ModuleUses;
import io.lakeport.catalog.Modules;
import io.lakeport.catalog.Namespace;
import io.lakeport.catalog.Synonyms;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.security.Principals;
import io.lakeport.catalog.security.Protections;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.state.DroppedColumn;
import io.lakeport.catalog.state.Grant;
import io.lakeport.catalog.state.Mask;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.Policy;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.state.State;
import io.lakeport.tsql.error.DefinitionError;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Names what one state protects in a database, and a later one no longer does. */
public record LiftedProtections(Database database, State before, State after) {
    public void refuseAny() {
        List<String> lifted = Stream.of(denials(), predicates(), masks(), closedTables(), widenedViews())
                .flatMap(found -> found)
                .distinct()
                .sorted()
                .toList();
        if (!lifted.isEmpty()) {
            throw DefinitionError.LIFTS_PROTECTION.with(String.join("; ", lifted));
        }
    }

    /** A DENY is also lifted for whoever becomes the owner. */
    private Stream<String> denials() {
        Principals users = new Principals(before, database.name());
        List<Grant> denials = before.all(Grant.class).stream()
                .filter(grant -> grant.denies() && grant.on().database().equals(database.name()))
                .toList();
        return users.all().stream().flatMap(user -> {
            Rights earlier = new Rights(users, List.of(user));
            Principals later = new Principals(after, database.name());
            Optional<Rights> now = later.byId(user.id()).map(same -> new Rights(later, List.of(same)));
            return denials.stream()
                    .filter(denial -> earlier.isMemberOf(denial.grantee()) && binds(earlier, denial))
                    .filter(denial ->
                            now.filter(rights -> !binds(rights, denial)).isPresent())
                    .map(denial -> "DENY "
                            + Permission.valueOf(denial.permission()).sqlName() + " ON " + name(denial.on())
                            + (denial.isOnColumn() ? " (" + denial.column().name() + ")" : "") + " TO "
                            + users.byId(denial.grantee()).orElseThrow());
        });
    }

    private static boolean binds(Rights rights, Grant denial) {
        return rights.denials(Permission.valueOf(denial.permission()), denial.on())
                .anyMatch(other -> !other.isOnColumn()
                        || (denial.isOnColumn() && other.column().mayBe(denial.column())));
    }

    /** Nothing tells which of two predicates or masks is the stricter, so a change counts too. */
    private Stream<String> predicates() {
        return before.all(Policy.class).stream()
                .filter(policy -> policy.database().equals(database.name()) && policy.enabled())
                .flatMap(policy -> policy.filters().stream()
                        .filter(filter -> new Protections(after)
                                .activeFilter(filter.table())
                                .filter(now -> now.function() == filter.function()
                                        && now.arguments().equals(filter.arguments())
                                        && logic(now, after).equals(logic(filter, before)))
                                .isEmpty())
                        .map(filter -> "the security predicate of " + policy + " on " + name(filter.table())));
    }

    /** The text of a predicate's function and of the modules that it uses, whatever line ends a checkout gave it. */
    private List<List<String>> logic(Policy.Filter filter, State state) {
        return new ModuleUses(new Namespace(database, state))
                .reachedFrom(Modules.byId(state, filter.function()).stream().toList()).stream()
                        .map(module -> module.kind() == Module.Kind.SYNONYM
                                ? List.of(Synonyms.base(module).orElseThrow().bracketed())
                                : body(module).lines().toList())
                        .toList();
    }

    private Stream<String> masks() {
        return before.all(Mask.class).stream()
                .filter(mask -> mask.table().database().equals(database.name()))
                .filter(mask -> new Protections(after)
                        .masks(mask.table()).stream()
                                .noneMatch(now -> now.column().mayBe(mask.column())
                                        && now.function().equals(mask.function())))
                .map(mask -> "the mask on " + name(mask.table()) + " ("
                        + mask.column().name() + ")");
    }

    /** A table stays closed while a protected column is missing, as that may have got another name. */
    private Stream<String> closedTables() {
        Protections earlier = new Protections(before);
        return after.all(DroppedColumn.class).stream()
                .filter(dropped -> !earlier.isDropped(dropped.table(), dropped.column()))
                .filter(dropped -> Stream.concat(
                                earlier.masks(dropped.table()).stream().map(Mask::column),
                                before.find(Rights.GRANTS, dropped.table()).stream()
                                        .filter(Grant::denies)
                                        .map(Grant::column))
                        .anyMatch(dropped.column()::equals))
                .map(dropped -> "the refusal of " + name(dropped.table()) + ", which has lost its protected column "
                        + dropped.column().name());
    }

    /** Restating a view lets its star take the columns that have come since. */
    private Stream<String> widenedViews() {
        return before.all(Module.class).stream()
                .filter(old -> old.database().equals(database.name())
                        && !old.shape().stars().isEmpty())
                .flatMap(old -> Modules.byId(after, old.id())
                        .filter(now ->
                                body(now).equals(body(old)) && !columns(old).containsAll(columns(now)))
                        .map(now -> "the list of columns that * stands for in " + old)
                        .stream());
    }

    private static String body(Module module) {
        return ModuleText.of(module).body().strip();
    }

    private static List<String> columns(Module module) {
        return module.shape().columns().stream().map(Module.Output::name).toList();
    }

    private String name(Securable on) {
        return switch (on.kind()) {
            case SERVER, DATABASE -> "DATABASE::" + database.name();
            case SCHEMA -> "SCHEMA::" + on.schema();
            case TABLE -> on.schema() + "." + on.name();
            case MODULE -> Modules.byId(before, on.id()).orElseThrow().toString();
            case PRINCIPAL ->
                new Principals(before, database.name())
                        .byId(on.id())
                        .orElseThrow()
                        .toString();
        };
    }
}
