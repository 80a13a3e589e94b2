package io.lakeport.bind.scope;

import io.lakeport.catalog.state.Module.StarColumn;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.Node;
import io.lakeport.tsql.syntax.tree.QueryBody;
import io.lakeport.tsql.syntax.tree.SelectItem;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;

/**
 * What each {@code *} of a module's text stands for. It is noted when the module is defined and kept from then on, so
 * that a column that is added to a table is not published by accident.
 */
public final class Stars {
    /** For text that is not stored: every star means the columns of the moment. */
    public static final Stars LIVE = new Stars(List.of(), List.of());

    private final IdentityHashMap<SelectItem.Star, Integer> positions = new IdentityHashMap<>();
    private final List<List<StarColumn>> columns;

    private Stars(List<SelectItem.Star> stars, List<List<StarColumn>> known) {
        stars.forEach(star -> positions.put(star, positions.size()));
        columns = new ArrayList<>(known.isEmpty() ? Collections.nCopies(stars.size(), List.of()) : known);
    }

    /** @param known what was noted earlier; if nothing, binding the text notes it */
    public static Stars of(Node text, List<List<StarColumn>> known) {
        Stars stars = new Stars(text.findAll(SelectItem.Star.class), known);
        // EXISTS publishes no column, and should not fail for one that is gone.
        for (Condition.Exists exists : text.findAll(Condition.Exists.class)) {
            if (exists.query().body() instanceof QueryBody.Select select) {
                select.items().forEach(stars.positions::remove);
            }
        }
        return stars;
    }

    public Optional<List<StarColumn>> known(SelectItem.Star star) {
        return Optional.ofNullable(positions.get(star)).map(columns::get).filter(noted -> !noted.isEmpty());
    }

    public void note(SelectItem.Star star, List<StarColumn> meaning) {
        Integer position = positions.get(star);
        if (position != null) {
            columns.set(position, List.copyOf(meaning));
        }
    }

    public List<List<StarColumn>> noted() {
        return List.copyOf(columns);
    }
}
