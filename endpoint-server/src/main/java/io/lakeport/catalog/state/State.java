package io.lakeport.catalog.state;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All definitions, principals and rights at one moment. Immutable, so a statement reads it without a lock. */
public final class State {
    public static final State EMPTY = new State(Map.of());

    /** A way to look entities up other than by key. It is built on first use, and later states take it over. */
    public record Index<K, T extends Entity>(Class<T> type, Function<T, K> by) {
        Object valueOf(Entity entity) {
            return Objects.requireNonNull(by.apply(type.cast(entity)));
        }
    }

    private static final Entities NONE = new Entities();

    private final Map<Class<?>, Entities> entities;

    private State(Map<Class<?>, Entities> entities) {
        this.entities = entities;
    }

    public <T extends Entity> Optional<T> get(Class<T> type, String key) {
        return Optional.ofNullable(ofType(type).get(key)).map(type::cast);
    }

    @SuppressWarnings("unchecked") // Each map holds the entities of its class alone.
    public <T extends Entity> Collection<T> all(Class<T> type) {
        return (Collection<T>) Collections.unmodifiableCollection(ofType(type).all());
    }

    @SuppressWarnings("unchecked") // An index holds the entities of its class alone.
    public <K, T extends Entity> List<T> find(Index<K, T> index, K key) {
        Entities all = entities.get(index.type());
        return all == null ? List.of() : (List<T>) all.find(index, key);
    }

    /** @param entity null to remove the one of that key */
    State with(Class<?> type, String key, @Nullable Entity entity) {
        Map<Class<?>, Entities> changed = new HashMap<>(entities);
        changed.put(type, ofType(type).with(key, entity));
        return new State(changed);
    }

    private Entities ofType(Class<?> type) {
        return entities.getOrDefault(type, NONE);
    }
}
