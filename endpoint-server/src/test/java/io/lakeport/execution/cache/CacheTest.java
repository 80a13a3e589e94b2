package io.lakeport.execution.cache;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CacheTest {
    private final Cache cache = new Cache(100, 1000);
    private final List<String> discarded = new ArrayList<>();

    private record Thing(String name, long memory, long disk, List<String> discarded) implements Cache.Item {
        @Override
        public Sources sources() {
            return new Sources(List.of(-1L), List.of());
        }

        @Override
        public void discard() {
            discarded.add(name);
        }
    }

    @Test
    void theLeastRecentlyUsedMakesRoomInTheBudgetThatIsShort() {
        put("heap", 30, 0);
        put("first", 1, 600);
        put("second", 30, 300);
        put("third", 1, 600);
        assertThat(discarded).containsExactly("first");
        cache.get("heap", Thing.class);
        put("fourth", 50, 0);
        assertThat(discarded).containsExactly("first", "second");
        assertThat(cache.usage()).isEqualTo(new Cache.Usage(3, 81, 600));
    }

    @Test
    void whatIsOnLoanIsDiscardedOnlyAfterwards() {
        put("lent", 60, 0);
        try (Cache.Loan loan = cache.borrow("lent")) {
            put("next", 60, 0);
            assertThat(loan.items(Thing.class)).hasSize(1);
            assertThat(cache.get("lent", Thing.class)).isEmpty();
            assertThat(discarded).isEmpty();
        }
        assertThat(discarded).containsExactly("lent");
    }

    @Test
    void anItemLargerThanTheBudgetPushesNothingOut() {
        put("kept", 60, 0);
        put("huge", 101, 0);
        assertThat(discarded).containsExactly("huge");
    }

    @Test
    void itemsOfVersionsThatAreGoneArePurged() {
        put("old", 1, 1);
        cache.purge(List::of);
        assertThat(discarded).containsExactly("old");
        assertThat(cache.usage()).isEqualTo(new Cache.Usage(0, 0, 0));
    }

    private void put(String name, long memory, long disk) {
        cache.put(name, new Thing(name, memory, disk, discarded));
    }
}
