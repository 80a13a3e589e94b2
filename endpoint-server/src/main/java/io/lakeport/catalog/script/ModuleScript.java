package io.lakeport.catalog.script;

import static io.lakeport.catalog.script.Quoting.name;
import static io.lakeport.catalog.script.Quoting.text;

import io.lakeport.catalog.ModuleText;
import io.lakeport.catalog.Modules;
import io.lakeport.catalog.Namespace;
import io.lakeport.catalog.Synonyms;
import io.lakeport.catalog.security.Principals;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.UserType;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.tsql.syntax.tree.Definition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Schemas, types, views, functions, procedures and synonyms. */
record ModuleScript(VisibleCatalog catalog) {
    private static final Comparator<Module> BY_NAME =
            Comparator.comparing(Module::schema).thenComparing(Module::name);

    /** Nobody may read the text of a module that was made {@code WITH ENCRYPTION}. */
    static boolean isHidden(Module module) {
        return Modules.options(module).encryption();
    }

    /** A schema that has a folder is there without us. */
    private Stream<String> ownSchemas() {
        Set<String> schemas = catalog.names().storedSchemas();
        schemas.remove(Namespace.DEFAULT_SCHEMA);
        catalog.names().folders().forEach(table -> schemas.remove(table.schema()));
        return schemas.stream();
    }

    List<String> schemas() {
        return ownSchemas()
                .map(schema -> "IF SCHEMA_ID(" + text(schema) + ") IS NULL "
                        + Quoting.dynamic("CREATE SCHEMA " + name(schema)))
                .toList();
    }

    /** Whoever runs the script controls the database, and would otherwise lift this limit. */
    List<String> limitedSchemas() {
        return catalog.names().storedSchemas().stream()
                .flatMap(schema -> catalog.names().storedSchema(schema).stream())
                .filter(schema -> !schema.holdsTables())
                .map(schema -> "EXEC sys.sp_limit_schema " + text(schema.name()) + ";")
                .toList();
    }

    /** One batch each, with the alias types before the table types that use them. */
    List<String> types() {
        return catalog.names().types().all().stream()
                .sorted(Comparator.comparing((UserType type) -> !type.uses().isEmpty())
                        .thenComparing(UserType::toString))
                .map(type -> "IF TYPE_ID(" + text(name(type.schema(), type.name())) + ") IS NULL CREATE TYPE "
                        + name(type.schema(), type.name()) + " " + type.definition() + ";")
                .toList();
    }

    List<String> definitions() {
        return inOrder().stream().flatMap(module -> batches(module).stream()).toList();
    }

    Stream<Item> items() {
        List<Module> modules = inOrder();
        Collections.reverse(modules);
        return Stream.of(
                        modules.stream()
                                .filter(module -> !isHidden(module))
                                .map(module -> new Item(
                                        Item.Kind.MODULE,
                                        name(module.schema(), module.name()),
                                        batches(module).stream()
                                                .map(String::strip)
                                                .collect(Collectors.joining("\n")),
                                        "DROP " + keyword(module) + " " + name(module.schema(), module.name()))),
                        catalog.names().types().all().stream()
                                .sorted(Comparator.comparing(type -> type.uses().isEmpty()))
                                .map(type -> new Item(
                                        Item.Kind.TYPE,
                                        name(type.schema(), type.name()),
                                        type.definition(),
                                        "DROP TYPE " + name(type.schema(), type.name()))),
                        ownSchemas()
                                .map(schema ->
                                        new Item(Item.Kind.SCHEMA, name(schema), "", "DROP SCHEMA " + name(schema))))
                .flatMap(items -> items);
    }

    /** Each after those that it uses. */
    private List<Module> inOrder() {
        List<Module> ordered = new ArrayList<>();
        Set<Integer> seen = new HashSet<>();
        catalog.names().modules().stream()
                .sorted(Comparator.comparing(ModuleScript::compares).thenComparing(BY_NAME))
                .forEach(module -> add(module, seen, ordered));
        return ordered;
    }

    /** What {@code sys.compare} reads is named inside strings. */
    private static boolean compares(Module module) {
        return Modules.references(module).stream()
                .anyMatch(name -> name.toString().equalsIgnoreCase("sys.compare"));
    }

    private void add(Module module, Set<Integer> seen, List<Module> ordered) {
        if (!seen.add(module.id())) {
            return;
        }
        Modules.references(module).stream()
                .filter(name -> name.fromEnd(2).isEmpty() || name.fromEnd(2).equalsIgnoreCase(module.database()))
                .flatMap(name -> catalog.names().module(name, module.schema()).stream())
                .sorted(BY_NAME)
                .forEach(used -> add(used, seen, ordered));
        ordered.add(module);
    }

    private List<String> batches(Module module) {
        List<String> batches = new ArrayList<>();
        String name = name(module.schema(), module.name());
        if (isHidden(module)) {
            batches.add(
                    "PRINT " + text(name + " is encrypted, so it and the rights on it are not in this script.") + ";");
            return batches;
        }
        if (module.kind() == Module.Kind.SYNONYM) {
            batches.add(synonym(name, Synonyms.base(module).orElseThrow().bracketed()));
        } else {
            List<String> off = new ArrayList<>(module.ansiNulls() ? List.of() : List.of("ANSI_NULLS"));
            if (!module.quotedIdentifier()) {
                off.add("QUOTED_IDENTIFIER");
            }
            off.forEach(option -> batches.add("SET " + option + " OFF;"));
            batches.add(definition(module, name));
            off.forEach(option -> batches.add("SET " + option + " ON;"));
        }
        // Defined anew by whoever controls the database, it would read all that its owner may.
        Definition.ExecuteAs as = Modules.options(module).executeAs();
        String self = as != null && as.self() ? ", " + user(module.bindings().executeAs()) : "";
        if (module.author() != Principals.DBO || !self.isEmpty()) {
            batches.add("EXEC sys.sp_set_author " + text(name) + ", " + user(module.author()) + self + ";");
        }
        return batches;
    }

    private String user(int id) {
        return catalog.rights()
                .principals()
                .byId(id)
                .map(user -> text(user.name()))
                .orElse("NULL");
    }

    private static String keyword(Module module) {
        return switch (module.kind()) {
            case VIEW, PROCEDURE, SYNONYM -> module.kind().name();
            case INLINE_FUNCTION, SCALAR_FUNCTION, TABLE_FUNCTION -> "FUNCTION";
        };
    }

    private static String definition(Module module, String name) {
        ModuleText text = ModuleText.of(module);
        return text.lead() + "CREATE OR ALTER " + keyword(module) + " " + name + text.body();
    }

    /** Dropping it takes its rights along, so one that is right stays. */
    private static String synonym(String name, String base) {
        return "IF NOT EXISTS (SELECT 1 FROM sys.synonyms WHERE object_id = OBJECT_ID(" + text(name)
                + ") AND base_object_name = " + text(base) + ")\nBEGIN\nDROP SYNONYM IF EXISTS " + name
                + ";\nCREATE SYNONYM " + name + " FOR " + base + ";\nEND;";
    }
}
