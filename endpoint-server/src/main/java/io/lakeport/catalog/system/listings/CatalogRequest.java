package io.lakeport.catalog.system.listings;

import io.lakeport.catalog.system.Lookup;
import io.lakeport.catalog.system.SchemaObject;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.plan.operators.Like;
import io.lakeport.tsql.error.CatalogError;
import io.lakeport.tsql.types.Collation.Strength;
import io.lakeport.tsql.types.Names;
import io.lakeport.tsql.types.TsqlType;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A call of a catalog procedure. An argument that is NULL or empty restricts nothing.
 *
 * @param arguments gives a parameter's value, or null if the procedure has no such parameter
 * @param extended whether the procedure is a {@code _100} one, for drivers from SQL Server 2008 on
 */
public record CatalogRequest(VisibleCatalog catalog, Function<String, @Nullable Object> arguments, boolean extended) {
    private static final Pattern WILDCARD = Pattern.compile("[%_\\[]");
    private static final Pattern ESCAPED = Pattern.compile("\\[([%_\\[])]");

    String text(String parameter) {
        return Objects.toString(arguments.apply(parameter), "");
    }

    OdbcType describe(TsqlType type) {
        return new OdbcType(type, text("@ODBCVer").equals("3"), extended);
    }

    /** SQL Server takes only the current database, but mssql-jdbc asks for another's columns without going there. */
    VisibleCatalog database(String parameter) {
        String name = text(parameter);
        return name.isEmpty()
                ? catalog
                : catalog.other(name)
                        .or(() -> Optional.of(catalog)
                                .filter(here -> like(name).test(here.database().name())))
                        .orElseThrow(() -> CatalogError.UNKNOWN_QUALIFIER.with(name));
    }

    /** The tables and views that two parameters name. */
    List<SchemaObject> tables(VisibleCatalog there, String schema, String name) {
        return objects(there, text(schema), text(name)).stream()
                .filter(SchemaObject::isTableOrView)
                .toList();
    }

    /** Tools pass a routine's name back as it was listed, with its number. */
    List<SchemaObject> routines(VisibleCatalog there, String schema, String name) {
        return objects(there, text(schema), text(name).replaceFirst(";[01]$", "")).stream()
                .filter(SchemaObject::isRoutine)
                .toList();
    }

    /** Only a name with a wildcard is compared with all others. */
    List<SchemaObject> objects(VisibleCatalog there, String schema, String name) {
        if (name.isEmpty() || (usesPatterns() && name.equals("%"))) {
            return select(there.objects(), schema, "");
        }
        boolean hasWildcard = usesPatterns()
                && WILDCARD.matcher(ESCAPED.matcher(name).replaceAll("")).find();
        String plain = usesPatterns() ? ESCAPED.matcher(name).replaceAll("$1") : name;
        VisibleCatalog focused =
                hasWildcard ? there.focusedOnNames(like(name)) : there.focusedOn(Set.of(Lookup.fold(plain)));
        return select(focused.objects(), schema, name);
    }

    private boolean usesPatterns() {
        return Boolean.TRUE.equals(arguments.apply("@fUsePattern"));
    }

    /** The objects with this schema and name, in the order of those. */
    List<SchemaObject> select(List<SchemaObject> objects, String schema, String name) {
        return matching(matching(objects, schema, SchemaObject::schema), name, SchemaObject::name).stream()
                .sorted(Comparator.comparing(SchemaObject::schema).thenComparing(SchemaObject::name))
                .toList();
    }

    /** A pattern matches as {@code LIKE} does, and a plain name as it does in a query. */
    <T> List<T> matching(List<T> candidates, String wanted, Function<T, String> nameOf) {
        if (wanted.isEmpty()) {
            return candidates;
        } else if (!usesPatterns()) {
            return Names.match(wanted, candidates, nameOf);
        }
        Predicate<String> fits = like(wanted);
        return candidates.stream()
                .filter(candidate -> fits.test(nameOf.apply(candidate)))
                .toList();
    }

    /** Each piece between two {@code %} keeps its first match, or many of them would take exponential time. */
    Predicate<String> like(String pattern) {
        String[] pieces = Like.toRegex(
                        pattern,
                        null,
                        TsqlType.SYSNAME.collated(catalog.database().collation(), Strength.DEFAULT))
                .split(Pattern.quote(".*"), -1);
        StringBuilder regex = new StringBuilder(pieces[0]);
        for (int i = 1; i < pieces.length; i++) {
            regex.append(i < pieces.length - 1 ? "(?>.*?" + pieces[i] + ")" : ".*" + pieces[i]);
        }
        int flags = catalog.database().collation().ignoresCase() ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : 0;
        return Pattern.compile(regex.toString(), flags).asMatchPredicate();
    }
}
