package io.lakeport.tsql.syntax.tree;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query with the clauses that apply to its whole result. */
public record Query(
        List<CommonTable> with,
        QueryBody body,
        List<SortKey> orderBy,
        @Nullable Expression offset,
        @Nullable Expression fetch,
        @Nullable Serialization serialization,
        Hints hints)
        implements Node {
    public static Query of(QueryBody body) {
        return new Query(List.of(), body, List.of(), null, null, null, Hints.NONE);
    }

    public Query withBody(QueryBody other) {
        return new Query(with, other, orderBy, offset, fetch, serialization, hints);
    }

    /** An entry of {@code WITH}; {@code columns} is empty unless they are listed. */
    public record CommonTable(Name name, List<String> columns, Query query) implements Node {}

    /**
     * {@code FOR JSON} or {@code FOR XML}.
     *
     * @param element the name of a row's XML element: {@code row} unless given, and empty for none
     * @param root the name that {@code ROOT} gives, {@code root} by default
     * @param includeNulls {@code INCLUDE_NULL_VALUES}, or {@code XSINIL}
     * @param typed XML's {@code TYPE}
     */
    public record Serialization(
            Format format,
            String element,
            @Nullable String root,
            boolean includeNulls,
            boolean withoutArrayWrapper,
            boolean typed,
            boolean elements,
            List<Namespace> namespaces)
            implements Node {}

    /** An entry of {@code WITH XMLNAMESPACES}. The default namespace has an empty prefix. */
    public record Namespace(String prefix, String uri) implements Node {}

    public enum Format {
        JSON_PATH,
        JSON_AUTO,
        XML_PATH,
        XML_RAW,
        XML_AUTO,
        XML_EXPLICIT
    }

    /**
     * The hints of {@code OPTION} that mean something here; those that only tune SQL Server's plan leave no trace.
     *
     * @param useHints the names in {@code USE HINT}, in upper case
     * @param timestamp from {@code FOR TIMESTAMP AS OF}
     */
    public record Hints(
            List<String> useHints,
            @Nullable Integer maxRecursion,
            @Nullable Expression timestamp,
            @Nullable String label)
            implements Node {
        public static final Hints NONE = new Hints(List.of(), null, null, null);

        /** These hints, and the others where these say nothing. */
        public Hints within(Hints outer) {
            return new Hints(
                    Stream.concat(outer.useHints.stream(), useHints.stream()).toList(),
                    maxRecursion == null ? outer.maxRecursion : maxRecursion,
                    timestamp == null ? outer.timestamp : timestamp,
                    label == null ? outer.label : label);
        }
    }
}
