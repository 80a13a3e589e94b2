package io.lakeport.catalog;

import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.State;
import io.lakeport.catalog.state.UserType;
import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.syntax.Parser;
import io.lakeport.tsql.syntax.tree.Definition;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.Node;
import io.lakeport.tsql.syntax.tree.TypeName;
import io.lakeport.tsql.types.Names;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The alias types and table types of one database. As in SQL Server, their names are apart from those of objects. */
public record UserTypes(State state, String database) {
    private static final State.Index<String, UserType> BY_DATABASE =
            new State.Index<>(UserType.class, UserType::database);
    private static final State.Index<String, UserType> BY_NAME =
            new State.Index<>(UserType.class, type -> Module.key(type.database(), "", type.name()));

    public List<UserType> all() {
        return state.find(BY_DATABASE, database);
    }

    /** @param defaultSchema asked only if some type has that name, as nearly all names are of built-in types */
    public Optional<UserType> find(Name name, Supplier<String> defaultSchema) {
        List<UserType> named = state.find(BY_NAME, Module.key(database, "", name.last()));
        if (named.isEmpty() || name.size() > 2) {
            return Optional.empty();
        }
        return (name.size() == 2
                        ? Stream.of(name.fromEnd(1))
                        : Stream.of(defaultSchema.get(), Namespace.DEFAULT_SCHEMA))
                .flatMap(schema -> Names.match(schema, named, UserType::schema).stream())
                .findFirst();
    }

    public TypeName.Lookup lookup(Supplier<String> defaultSchema) {
        return name -> find(name, defaultSchema).map(type -> resolved(name, type));
    }

    /** The types that a text uses, by their names in it. */
    public Map<String, UserType> usedBy(Node text) {
        Map<String, UserType> used = new TreeMap<>();
        text.findAll(TypeName.class).stream()
                .map(TypeName::user)
                .filter(Objects::nonNull)
                .forEach(user -> used.put(
                        user.written(),
                        state.get(UserType.class, Module.key(database, user.schema(), user.name()))
                                .filter(type -> type.id() == user.id())
                                .orElseThrow(() -> DataError.UNKNOWN_TYPE.with(user.written()))));
        return used;
    }

    /** Finds the types that {@link #usedBy} gave. */
    static TypeName.Lookup among(Map<String, UserType> types) {
        return name -> Optional.ofNullable(types.get(name.toString())).map(type -> resolved(name, type));
    }

    public static Definition.CreateType syntax(UserType type) {
        return (Definition.CreateType) Parser.parseBatch("CREATE TYPE t " + type.definition(), true, among(type.uses()))
                .get(0);
    }

    private static TypeName resolved(Name written, UserType type) {
        Definition.CreateType syntax = syntax(type);
        TypeName base = Objects.requireNonNullElse(syntax.base(), new TypeName(type.toString(), List.of()));
        return new TypeName(
                base.name(),
                base.arguments(),
                new TypeName.UserDefined(type.id(), written.toString(), type.schema(), type.name(), syntax.table()));
    }
}
