package io.lakeport.catalog.system;

import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.CRC32;

/** Ids for what Lakeport finds rather than stores. They follow from the names, so a restart keeps them. */
public final class StableIds {
    private StableIds() {}

    /** Distinct ids from {@code first} to {@code last}. Of two names that hash alike, the later takes the next one free. */
    public static Map<String, Integer> of(Collection<String> names, int first, int last) {
        Map<String, Integer> ids = new HashMap<>();
        Set<Integer> taken = new HashSet<>();
        long range = (long) last - first + 1;
        for (String name : new TreeSet<>(names)) {
            CRC32 hash = new CRC32();
            hash.update(name.getBytes(StandardCharsets.UTF_8));
            long offset = hash.getValue() % range;
            while (!taken.add((int) (first + offset))) {
                offset = (offset + 1) % range;
            }
            ids.put(name, (int) (first + offset));
        }
        return ids;
    }
}
