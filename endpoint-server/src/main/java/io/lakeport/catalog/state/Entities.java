package io.lakeport.catalog.state;

import io.lakeport.catalog.state.State.Index;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePMap;

/**
 * The entities of one class, with the indexes that have been asked for. Immutable: a changed copy shares nearly all with
 * the original, indexes included, so a change takes time only for what it changes.
 */
final class Entities {
    private final TreePMap<String, Entity> byKey;
    private final Map<Index<?, ?>, PMap<Object, Group>> indexes;

    /** The entities that have one value of an index. */
    private static final class Group {
        private final TreePMap<String, Entity> byKey;
        private volatile @Nullable List<Entity> list;

        Group(TreePMap<String, Entity> byKey) {
            this.byKey = byKey;
        }

        List<Entity> list() {
            List<Entity> known = list;
            if (known == null) {
                known = List.copyOf(byKey.values());
                list = known;
            }
            return known;
        }
    }

    Entities() {
        this(TreePMap.empty(), new ConcurrentHashMap<>());
    }

    private Entities(TreePMap<String, Entity> byKey, Map<Index<?, ?>, PMap<Object, Group>> indexes) {
        this.byKey = byKey;
        this.indexes = indexes;
    }

    @Nullable
    Entity get(String key) {
        return byKey.get(key);
    }

    Collection<Entity> all() {
        return byKey.values();
    }

    List<Entity> find(Index<?, ?> index, @Nullable Object value) {
        Group group = indexes.computeIfAbsent(index, this::build).get(value);
        return group == null ? List.of() : group.list();
    }

    /** @param entity null to remove the one of that key */
    Entities with(String key, @Nullable Entity entity) {
        Entity old = byKey.get(key);
        Map<Index<?, ?>, PMap<Object, Group>> changed = new ConcurrentHashMap<>();
        indexes.forEach((index, groups) -> {
            PMap<Object, Group> rest =
                    old == null ? groups : regrouped(groups, index.valueOf(old), all -> all.minus(key));
            changed.put(
                    index,
                    entity == null ? rest : regrouped(rest, index.valueOf(entity), all -> all.plus(key, entity)));
        });
        return new Entities(entity == null ? byKey.minus(key) : byKey.plus(key, entity), changed);
    }

    private PMap<Object, Group> build(Index<?, ?> index) {
        PMap<Object, Group> groups = HashTreePMap.empty();
        for (Map.Entry<String, Entity> entry : byKey.entrySet()) {
            groups = regrouped(
                    groups, index.valueOf(entry.getValue()), all -> all.plus(entry.getKey(), entry.getValue()));
        }
        return groups;
    }

    private static PMap<Object, Group> regrouped(
            PMap<Object, Group> groups, Object value, UnaryOperator<TreePMap<String, Entity>> change) {
        Group group = groups.get(value);
        TreePMap<String, Entity> members = change.apply(group == null ? TreePMap.empty() : group.byKey);
        return members.isEmpty() ? groups.minus(value) : groups.plus(value, new Group(members));
    }
}
