package io.lakeport.catalog.system;

import io.lakeport.tsql.types.Value;
import java.util.AbstractList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one use of a catalog view. They are found when first read, and until then a query's conditions can narrow
 * them to a few objects. Values are given as {@link Lookup} keys.
 */
public final class CatalogRows extends AbstractList<List<Value>> {
    /** Looking up more values than this is no quicker than reading everything. */
    private static final int MOST_VALUES = 500;

    private final CatalogView<?> view;
    private final VisibleCatalog catalog;
    private final Map<Integer, Set<Object>> wanted = new HashMap<>();
    private boolean isImpossible;
    private @Nullable List<List<Value>> rows;

    public CatalogRows(CatalogView<?> view, VisibleCatalog catalog) {
        this.view = view;
        this.catalog = catalog;
    }

    /**
     * Says that only rows with one of these values in the column matter. Others may still come.
     *
     * @return whether that changed anything
     */
    public boolean narrow(int column, Set<Object> values) {
        Set<Object> before = wanted.get(column);
        if (isImpossible || (before != null && values.containsAll(before))) {
            return false;
        }
        Set<Object> left = new HashSet<>(values);
        if (before != null) {
            left.retainAll(before);
        }
        view.fixedValues(column).ifPresent(left::retainAll);
        isImpossible = left.isEmpty();
        if (!isImpossible && !view.findsObjects(column)) {
            return false;
        }
        wanted.put(column, left);
        rows = null;
        return true;
    }

    /** All values of the column but NULL, if they are few and quickly found. */
    public Optional<Set<Object>> values(int column) {
        if (!isImpossible && view.isAboutObjects() && focus().isEmpty()) {
            return view.fixedValues(column);
        } else if (size() > MOST_VALUES) {
            return Optional.empty();
        }
        return Lookup.keys(stream().map(row -> row.get(column)).toList());
    }

    @Override
    public List<Value> get(int index) {
        return rows().get(index);
    }

    @Override
    public int size() {
        return rows().size();
    }

    /** Two uses of a view differ, as they may yet be narrowed differently. */
    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }

    private Optional<Set<Object>> focus() {
        return wanted.entrySet().stream()
                .filter(column -> !view.findsParents(column.getKey())
                        || !column.getValue().contains(0L))
                .map(Map.Entry::getValue)
                .filter(values -> values.size() <= MOST_VALUES)
                .min(Comparator.comparing(Set::size));
    }

    private synchronized List<List<Value>> rows() {
        if (rows == null) {
            rows = isImpossible
                    ? List.of()
                    : view.rows(focus().map(catalog::focusedOn).orElse(catalog), catalog).stream()
                            .filter(this::isWanted)
                            .toList();
        }
        return rows;
    }

    private boolean isWanted(List<Value> row) {
        return wanted.entrySet().stream()
                .allMatch(column -> Lookup.key(row.get(column.getKey()).content())
                        .filter(column.getValue()::contains)
                        .isPresent());
    }
}
