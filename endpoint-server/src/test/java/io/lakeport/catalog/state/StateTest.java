package io.lakeport.catalog.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** States take over each other's indexes, which must stay what a search of all entities finds. */
class StateTest {
    private static final State.Index<Boolean, Schema> BY_FLAG =
            new State.Index<>(Schema.class, schema -> schema.equals(new Schema("d", schema.name(), true)));

    @Test
    void indexesAndChangesFollowRandomEditsAndLeaveEarlierStatesAlone() {
        Random random = new Random(17);
        State state = State.EMPTY;
        Map<String, Schema> expected = new HashMap<>();
        for (int round = 0; round < 300; round++) {
            Map<String, Schema> before = new HashMap<>(expected);
            Draft draft = new Draft(state);
            for (int edit = 0; edit < 4; edit++) {
                Schema schema = new Schema("d", "s" + random.nextInt(12), random.nextBoolean());
                if (random.nextInt(3) == 0) {
                    draft.remove(schema);
                    expected.remove(schema.key());
                } else {
                    draft.put(schema);
                    expected.put(schema.key(), schema);
                }
            }
            assertHolds(state, before);
            state = draft.state();
            assertHolds(state, expected);
            assertThat(draft.changes().stream().map(Draft.Slot::key))
                    .containsExactlyInAnyOrderElementsOf(
                            Stream.concat(before.keySet().stream(), expected.keySet().stream())
                                    .distinct()
                                    .filter(key -> !Objects.equals(before.get(key), expected.get(key)))
                                    .toList());
        }
    }

    private static void assertHolds(State state, Map<String, Schema> expected) {
        assertThat(state.all(Schema.class)).containsExactlyInAnyOrderElementsOf(expected.values());
        expected.values().stream()
                .collect(Collectors.partitioningBy(BY_FLAG.by()::apply))
                .forEach((flag, schemas) ->
                        assertThat(state.find(BY_FLAG, flag)).containsExactlyInAnyOrderElementsOf(schemas));
    }
}
