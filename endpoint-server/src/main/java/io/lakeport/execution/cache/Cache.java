package io.lakeport.execution.cache;

import io.lakeport.delta.Snapshot;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Everything that is kept to spare work: plans, results, partial results and copies of files. They share one order of
 * eviction, and a budget each for memory and disk. No key can come to mean other data, so nothing is ever invalidated;
 * an item just stops being asked for.
 */
public final class Cache {
    private final long memoryBudget;
    private final long diskBudget;
    private final Map<Object, List<Entry>> shelves = new HashMap<>();
    private final Set<Entry> leastRecentFirst = new LinkedHashSet<>();
    private long memory;
    private long disk;

    public interface Item {
        /** In bytes, its key included. */
        long memory();

        default long disk() {
            return 0;
        }

        Sources sources();

        /** Frees what it holds off the heap, once it is neither kept nor on loan. */
        default void discard() {}
    }

    public record Usage(int items, long memory, long disk) {}

    private static final class Entry {
        final Object key;
        final Item item;

        /** The loans, and the cache itself while it keeps the item. */
        int holders = 1;

        Entry(Object key, Item item) {
            this.key = key;
            this.item = item;
        }
    }

    public Cache(long memoryBudget, long diskBudget) {
        this.memoryBudget = memoryBudget;
        this.diskBudget = diskBudget;
    }

    public long memoryBudget() {
        return memoryBudget;
    }

    public long diskBudget() {
        return diskBudget;
    }

    public synchronized Usage usage() {
        return new Usage(leastRecentFirst.size(), memory, disk);
    }

    /** For an item that needs no loan, as it is all on the heap. */
    public synchronized <T extends Item> Optional<T> get(Object key, Class<T> type) {
        Optional<Entry> found = shelves.getOrDefault(key, List.of()).stream()
                .filter(entry -> type.isInstance(entry.item))
                .findAny();
        found.ifPresent(this::touch);
        return found.map(entry -> type.cast(entry.item));
    }

    /** All items of a kind, which does not count as their use. */
    public <T extends Item> List<T> all(Class<T> type) {
        return entries().stream()
                .map(entry -> entry.item)
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    /** Keeps the item in place of others of its class under that key. */
    public void put(Object key, Item item) {
        try (Loan loan = borrow(key)) {
            loan.add(item, item.getClass()::isInstance);
        }
    }

    /** All items under the key. None is discarded before the loan is closed. */
    public synchronized Loan borrow(Object key) {
        List<Entry> entries = new ArrayList<>(shelves.getOrDefault(key, List.of()));
        entries.forEach(entry -> entry.holders++);
        return new Loan(key, entries);
    }

    /** Drops what was made from data that no table holds any longer. */
    public void purge(Supplier<Collection<Snapshot>> current) {
        List<Entry> all = entries();
        if (!all.isEmpty()) {
            Predicate<Sources> isCurrent = Sources.among(current.get());
            evict(all.stream()
                    .filter(entry -> !isCurrent.test(entry.item.sources()))
                    .toList());
        }
    }

    /** For one thread. */
    public final class Loan implements AutoCloseable {
        private final Object key;
        private final List<Entry> entries;

        private Loan(Object key, List<Entry> entries) {
            this.key = key;
            this.entries = entries;
        }

        public <T extends Item> List<T> items(Class<T> type) {
            return entries.stream()
                    .map(entry -> entry.item)
                    .filter(type::isInstance)
                    .map(type::cast)
                    .toList();
        }

        public void noteUse(Collection<? extends Item> used) {
            Set<Item> items = Collections.newSetFromMap(new IdentityHashMap<>());
            items.addAll(used);
            entries.stream().filter(entry -> items.contains(entry.item)).forEach(Cache.this::touch);
        }

        /** Keeps one more item, which is part of this loan. */
        public void add(Item item, Predicate<Item> superseded) {
            Entry entry = new Entry(key, item);
            entries.add(entry);
            drop(superseded);
            if (item.memory() <= memoryBudget && item.disk() <= diskBudget) {
                evict(admit(entry));
            }
        }

        /** Takes items under this key out of the cache. */
        public void drop(Predicate<Item> unwanted) {
            evict(shelf(key).stream().filter(entry -> unwanted.test(entry.item)).toList());
        }

        @Override
        public void close() {
            release(entries);
            entries.clear();
        }
    }

    public void clear() {
        evict(entries());
    }

    private synchronized List<Entry> entries() {
        return List.copyOf(leastRecentFirst);
    }

    private synchronized List<Entry> shelf(Object key) {
        return List.copyOf(shelves.getOrDefault(key, List.of()));
    }

    private synchronized void touch(Entry entry) {
        if (leastRecentFirst.remove(entry)) {
            leastRecentFirst.add(entry);
        }
    }

    /** Returns what has to go to make room. */
    private synchronized List<Entry> admit(Entry entry) {
        entry.holders++;
        shelves.computeIfAbsent(entry.key, absent -> new ArrayList<>()).add(entry);
        leastRecentFirst.add(entry);
        memory += entry.item.memory();
        disk += entry.item.disk();
        long excessMemory = memory - memoryBudget;
        long excessDisk = disk - diskBudget;
        List<Entry> victims = new ArrayList<>();
        for (Iterator<Entry> oldest = leastRecentFirst.iterator(); excessMemory > 0 || excessDisk > 0; ) {
            Entry victim = oldest.next();
            if (excessMemory > 0 || victim.item.disk() > 0) {
                victims.add(victim);
                excessMemory -= victim.item.memory();
                excessDisk -= victim.item.disk();
            }
        }
        return victims;
    }

    private void evict(List<Entry> victims) {
        release(victims.stream().filter(this::unlist).toList());
    }

    private synchronized boolean unlist(Entry entry) {
        if (!leastRecentFirst.remove(entry)) {
            return false;
        }
        shelves.computeIfPresent(entry.key, (key, shelf) -> shelf.remove(entry) && shelf.isEmpty() ? null : shelf);
        memory -= entry.item.memory();
        disk -= entry.item.disk();
        return true;
    }

    /** Discarding can take a while, so it is done outside the lock. */
    private void release(List<Entry> entries) {
        entries.stream().filter(this::isLastHolder).forEach(entry -> entry.item.discard());
    }

    private synchronized boolean isLastHolder(Entry entry) {
        return --entry.holders == 0;
    }
}
