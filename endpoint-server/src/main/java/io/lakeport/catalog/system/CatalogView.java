package io.lakeport.catalog.system;

import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.Collation.Strength;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A view of {@code sys} or {@code INFORMATION_SCHEMA}. A column's name, type and value share one line. */
public final class CatalogView<T> {
    private static final Pattern CODE_NAMES =
            Pattern.compile("(?i).*_desc|(.*_)?type|is_.*|state|status|permission_name|parameter_mode");

    private final String schema;
    private final String name;
    private final Function<VisibleCatalog, List<T>> source;
    private final List<Column> columns = new ArrayList<>();
    private final List<BiFunction<VisibleCatalog, T, @Nullable Object>> getters = new ArrayList<>();
    private final Set<Integer> objectColumns = new HashSet<>();
    private final Set<Integer> parentColumns = new HashSet<>();
    private final Map<Integer, Value> fixed = new HashMap<>();

    private CatalogView(String schema, String name, Function<VisibleCatalog, List<T>> source) {
        this.schema = schema;
        this.name = name;
        this.source = source;
    }

    /** Rows come from the caller's view of the catalog, so no view can forget what the caller may see. */
    public static <T> CatalogView<T> over(String schema, String name, Function<VisibleCatalog, List<T>> source) {
        return new CatalogView<>(schema, name, source);
    }

    public static CatalogView<?> empty(String schema, String name, String declarations) {
        return over(schema, name, catalog -> List.of()).fixedColumns(declarations);
    }

    /** A procedure's result, from rows that were read from the caller's view of the catalog. */
    public static <T> CatalogView<T> result(List<T> rows) {
        return over("", "", catalog -> rows);
    }

    /** The start of a text, for a column of this length. It never ends in half a character. */
    public static String cut(String text, int length) {
        return text.length() <= length
                ? text
                : text.substring(0, Character.isLowSurrogate(text.charAt(length)) ? length - 1 : length);
    }

    public CatalogView<T> column(String column, TsqlType type, Function<T, Object> getter) {
        return add(new Column(column, type, false), (catalog, row) -> getter.apply(row));
    }

    public CatalogView<T> nullableColumn(String column, TsqlType type, Function<T, @Nullable Object> getter) {
        return computedColumn(column, type, (catalog, row) -> getter.apply(row));
    }

    /** A nullable column whose value takes more than the row to find. */
    public CatalogView<T> computedColumn(
            String column, TsqlType type, BiFunction<VisibleCatalog, T, @Nullable Object> getter) {
        return add(new Column(column, type, true), getter);
    }

    /** As {@link #computedColumn}, for one that is never NULL. */
    public CatalogView<T> requiredColumn(String column, TsqlType type, BiFunction<VisibleCatalog, T, Object> getter) {
        return add(new Column(column, type, false), getter);
    }

    /** A column for something that Lakeport does not have. */
    public CatalogView<T> nullColumn(String column, TsqlType type) {
        return nullableColumn(column, type, row -> null);
    }

    /** Columns with one value in all rows, written as {@link FixedColumn#parse} says. */
    public CatalogView<T> fixedColumns(String declarations) {
        for (FixedColumn declared : FixedColumn.parse(declarations)) {
            fixed.put(columns.size(), new Value(declared.column().type(), declared.value()));
            add(declared.column(), (catalog, row) -> declared.value());
        }
        return this;
    }

    /**
     * Says that the last column is the id or name of an object, and that the source gives all rows with that value from
     * a catalog that is {@linkplain VisibleCatalog#focusedOn focused} on it.
     */
    public CatalogView<T> findsObjects() {
        objectColumns.add(columns.size() - 1);
        return this;
    }

    /** As {@link #findsObjects}, for a column in which 0 stands for none. */
    public CatalogView<T> findsParents() {
        parentColumns.add(columns.size() - 1);
        return findsObjects();
    }

    boolean findsParents(int column) {
        return parentColumns.contains(column);
    }

    boolean findsObjects(int column) {
        return objectColumns.contains(column);
    }

    boolean isAboutObjects() {
        return !objectColumns.isEmpty();
    }

    /** The {@link Lookup} key of a column that has one value; none for NULL. */
    Optional<Set<Object>> fixedValues(int column) {
        return Optional.ofNullable(fixed.get(column)).flatMap(value -> Lookup.keys(List.of(value)));
    }

    /** Another view with the same columns, and no rows. */
    public CatalogView<T> emptied(String otherName) {
        CatalogView<T> empty = over(schema, otherName, catalog -> List.of());
        empty.columns.addAll(columns);
        empty.getters.addAll(getters);
        return empty;
    }

    /** The same columns, over other rows. */
    public CatalogView<T> listing(List<T> rows) {
        CatalogView<T> other = over(schema, name, catalog -> rows);
        other.columns.addAll(columns);
        other.getters.addAll(getters);
        return other;
    }

    /** Gives a column of a {@link #listing} other values. */
    public CatalogView<T> replacing(String column, Function<T, Object> getter) {
        getters.set(columns.stream().map(Column::name).toList().indexOf(column), (catalog, row) -> getter.apply(row));
        return this;
    }

    /** Adds columns that several views share. */
    public CatalogView<T> with(UnaryOperator<CatalogView<T>> shared) {
        return shared.apply(this);
    }

    private CatalogView<T> add(Column column, BiFunction<VisibleCatalog, T, @Nullable Object> getter) {
        columns.add(column);
        getters.add(getter);
        return this;
    }

    public String schema() {
        return schema;
    }

    public String name() {
        return name;
    }

    public List<Column> columns(VisibleCatalog catalog) {
        return columns.stream()
                .map(column -> new Column(
                        column.name(),
                        isCode(column)
                                ? column.type().collated(Collation.CODES, Strength.CATALOG)
                                : column.type().collated(catalog.database().collation(), Strength.DEFAULT),
                        column.nullable()))
                .toList();
    }

    private boolean isCode(Column column) {
        return !schema.isEmpty()
                && column.type().isString()
                && (column.type().isFixedLength()
                        || CODE_NAMES.matcher(column.name()).matches());
    }

    public List<List<Value>> rows(VisibleCatalog catalog) {
        return rows(catalog, catalog);
    }

    /** A cell is computed when it is read, as most queries read few of a view's columns. */
    List<List<Value>> rows(VisibleCatalog focused, VisibleCatalog whole) {
        return source.apply(focused).stream()
                .<List<Value>>map(item -> new AbstractList<>() {
                    @Override
                    public Value get(int index) {
                        Object value = getters.get(index).apply(whole, item);
                        return new Value(
                                columns.get(index).type(),
                                value instanceof Integer number ? Long.valueOf(number) : value);
                    }

                    @Override
                    public int size() {
                        return columns.size();
                    }
                })
                .toList();
    }
}
