package io.lakeport.catalog.state;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A state that is being changed. Nothing shows outside until its store commits it. */
public final class Draft {
    /** Where an entity is stored, or was. */
    public record Slot(Class<? extends Entity> type, String key) {}

    private final State base;
    private final Set<Slot> touched = new LinkedHashSet<>();
    private State state;

    public Draft(State base) {
        this.base = base;
        state = base;
    }

    public State state() {
        return state;
    }

    public int newId() {
        int id = state.get(Counter.class, Counter.START.key())
                        .orElse(Counter.START)
                        .last()
                + 1;
        put(new Counter(id));
        return id;
    }

    public void put(Entity entity) {
        set(entity, entity);
    }

    public void remove(Entity entity) {
        set(entity, null);
    }

    public void putAll(Collection<? extends Entity> entities) {
        entities.forEach(this::put);
    }

    public void removeAll(Collection<? extends Entity> entities) {
        entities.forEach(this::remove);
    }

    /** Where this differs from the state that it began with. */
    public List<Slot> changes() {
        return touched.stream()
                .filter(slot -> !state.get(slot.type(), slot.key()).equals(base.get(slot.type(), slot.key())))
                .toList();
    }

    private void set(Entity place, @Nullable Entity content) {
        Slot slot = new Slot(place.getClass(), place.key());
        touched.add(slot);
        state = state.with(slot.type(), slot.key(), content);
    }
}
