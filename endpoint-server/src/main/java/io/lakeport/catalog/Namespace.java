package io.lakeport.catalog;

import io.lakeport.catalog.state.Entity;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.Policy;
import io.lakeport.catalog.state.Schema;
import io.lakeport.catalog.state.State;
import io.lakeport.catalog.state.State.Index;
import io.lakeport.remote.linked.LinkedDatabase;
import io.lakeport.schema.LakehouseSchema;
import io.lakeport.sync.TableName;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.types.Names;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The schemas and objects of one database, whoever may see them. A module hides a Delta table that later takes its
 * name: the other way round, every view over the module would start to publish the table.
 */
public record Namespace(Database database, State state) {
    public static final String DEFAULT_SCHEMA = "dbo";

    private static final Index<String, Module> MODULES_BY_NAME =
            new Index<>(Module.class, module -> Entity.key(module.database(), lower(module.name())));
    private static final Index<String, Module> MODULES = new Index<>(Module.class, Module::database);
    private static final Index<String, Schema> SCHEMAS = new Index<>(Schema.class, Schema::database);
    private static final Index<String, Policy> POLICIES = new Index<>(Policy.class, Policy::database);

    /** Resolves the last two parts of a name. Without a schema it is looked for in the default one, then in dbo, then in a linked source's own default. */
    public Optional<CatalogObject> find(Name name, String defaultSchema) {
        return inSchemas(name, defaultSchema, schema -> find(schema, name.last()));
    }

    public Optional<Module> module(Name name, String defaultSchema) {
        return inSchemas(name, defaultSchema, schema -> module(schema, name.last()));
    }

    public Optional<Policy> policy(Name name, String defaultSchema) {
        return inSchemas(
                name,
                defaultSchema,
                written -> schema(written)
                        .flatMap(schema -> state.get(Policy.class, Module.key(database.name(), schema, name.last()))));
    }

    public Optional<CatalogObject> find(String schema, String name) {
        return module(schema, name)
                .<CatalogObject>map(module -> new CatalogObject.Defined(database, module))
                .or(() -> database.table(schema, name).map(table -> new CatalogObject.Table(database, table)))
                .or(() -> database.link()
                        .flatMap(link -> link.table(schema, name))
                        .map(table -> new CatalogObject.Linked(database, table)));
    }

    public Optional<Module> module(String schema, String name) {
        List<Module> named = state.find(MODULES_BY_NAME, Entity.key(database.name(), lower(name)));
        return only(Names.match(schema, named, Module::schema));
    }

    public List<Module> modules() {
        return state.find(MODULES, database.name());
    }

    public UserTypes types() {
        return new UserTypes(state, database.name());
    }

    public List<Policy> policies() {
        return state.find(POLICIES, database.name());
    }

    public Set<String> schemas() {
        Set<String> schemas = storedSchemas();
        folders().forEach(table -> schemas.add(table.schema()));
        return schemas;
    }

    /** The schemas that exist without any folder. */
    public Set<String> storedSchemas() {
        Set<String> schemas = new TreeSet<>(List.of(DEFAULT_SCHEMA));
        state.find(SCHEMAS, database.name()).forEach(schema -> schemas.add(schema.name()));
        return schemas;
    }

    /** The schema's name as it is spelled here. */
    public Optional<String> schema(String written) {
        if (written.equals(DEFAULT_SCHEMA) || storedSchema(written).isPresent()) {
            return Optional.of(written);
        }
        return only(Names.match(written, schemas(), Function.identity()));
    }

    public Optional<Schema> storedSchema(String name) {
        return state.get(Schema.class, Entity.key(database.name(), name));
    }

    public List<TableName> folders() {
        return database.schema()
                .map(LakehouseSchema::tableNames)
                .or(() -> database.link().map(LinkedDatabase::tableNames))
                .orElse(List.of());
    }

    private <T> Optional<T> inSchemas(Name name, String defaultSchema, Function<String, Optional<T>> lookUp) {
        if (!name.fromEnd(1).isEmpty()) {
            return lookUp.apply(name.fromEnd(1));
        }
        String sourceDefault =
                database.link().map(LinkedDatabase::defaultSchema).orElse(DEFAULT_SCHEMA);
        return Stream.of(defaultSchema, DEFAULT_SCHEMA, sourceDefault)
                .distinct()
                .map(lookUp)
                .flatMap(Optional::stream)
                .findFirst();
    }

    private static <T> Optional<T> only(List<T> matches) {
        return matches.size() == 1 ? Optional.of(matches.get(0)) : Optional.empty();
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
