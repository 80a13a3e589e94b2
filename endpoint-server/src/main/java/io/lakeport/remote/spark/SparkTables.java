package io.lakeport.remote.spark;

import io.lakeport.delta.Snapshot;
import io.lakeport.delta.type.DeltaType;
import io.lakeport.delta.type.DeltaType.Primitive;
import io.lakeport.delta.type.Field;
import io.lakeport.remote.Term;
import io.lakeport.storage.Location;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind.Family;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Names a Delta table's version for Spark, if Spark reads the same rows and values from it as Lakeport does. */
final class SparkTables {
    /** Without quotes, variables, wildcards, escapes, and the {@code @} by which a path can name a version. */
    private static final Pattern PLAIN_PATH = Pattern.compile("[\\p{L}\\p{M}\\p{N} _.,=+()&~/-]+");

    private static final Pattern STORE = Pattern.compile("(s3|abfss)://([\\w.@ -]+)");

    /** Spark would follow a log or a link anywhere, so each version's files are checked here, once. */
    private final Map<Snapshot, Boolean> allowed = Collections.synchronizedMap(new WeakHashMap<>());

    static Optional<String> url(Location location) {
        Matcher store = STORE.matcher(location.store());
        if (!PLAIN_PATH.matcher(location.path()).matches() || !(location.isLocal() || store.matches())) {
            return Optional.empty();
        }
        return Optional.of(
                location.isLocal()
                        ? "file:" + location.path()
                        : location.toString().replaceFirst("^s3:", "s3a:"));
    }

    /** The columns go by their positions, so none of their names is sent. */
    Optional<String> from(Snapshot table, String alias) {
        String columns =
                IntStream.range(0, table.schema().size()).mapToObj(i -> "c" + i).collect(Collectors.joining(", "));
        return url(table.location())
                .filter(url -> table.isWhole() && hasPlainSchema(table) && isAllowed(table))
                .map(url ->
                        "delta.`" + url + "` VERSION AS OF " + table.version() + " AS " + alias + "(" + columns + ")");
    }

    /** Spark writes nested values as other JSON, so they are not {@link Term#faithful faithful}. */
    static Term column(Snapshot table, int index, TsqlType type, String alias) {
        Field field = table.schema().get(index);
        String sql = alias + ".c" + index;
        if (field.type() == Primitive.BYTE) {
            sql = "CAST(" + sql + " AS SMALLINT)";
        } else if (type.family() == Family.FLOAT) {
            // Spark would skip files by their minima and maxima, which leave NaN out. Times one keeps even -0.
            sql = "(" + sql + " * 1F)";
        }
        String label = "table '" + table.tableName() + "', column '" + field.name() + "'";
        return new Term(label, sql, type, !field.type().isNested());
    }

    /** Spark leaves void columns out, and compares a collated one by its collation. */
    private static boolean hasPlainSchema(Snapshot table) {
        return table.schema().stream()
                        .noneMatch(field -> field.type()
                                .contains(type -> type == Primitive.VOID || type instanceof DeltaType.Unsupported))
                && !table.metadata().schemaString().contains("__COLLATIONS");
    }

    private boolean isAllowed(Snapshot table) {
        Boolean known = allowed.get(table);
        if (known == null) {
            known = table.files().stream().allMatch(table.store()::isAllowed);
            allowed.put(table, known);
        }
        return known;
    }
}
