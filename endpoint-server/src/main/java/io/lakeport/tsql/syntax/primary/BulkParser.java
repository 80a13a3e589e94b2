package io.lakeport.tsql.syntax.primary;

import io.lakeport.tsql.error.server.FileError;
import io.lakeport.tsql.syntax.lexer.Tokens;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.TableSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Reads {@code OPENROWSET(BULK …)}. */
public record BulkParser(Tokens tokens, NameParser names) {
    private static final Set<String> UNSUPPORTED = Set.of(
            "SINGLE_BLOB",
            "SINGLE_CLOB",
            "SINGLE_NCLOB",
            "ORDER",
            "DATA_SOURCE",
            "FORMATFILE",
            "FORMATFILE_DATA_SOURCE",
            "ERRORFILE",
            "ERRORFILE_DATA_SOURCE");

    public TableSource rowset() {
        int line = tokens.line();
        tokens.expect("OPENROWSET", "(", "BULK");
        String path = tokens.string();
        Map<String, String> options = new TreeMap<>();
        while (tokens.accept(",")) {
            String option = tokens.word();
            if (UNSUPPORTED.contains(option)) {
                throw tokens.unsupported("The option " + option + " of OPENROWSET");
            }
            tokens.expect("=");
            if (options.put(option, value()) != null) {
                throw tokens.fail(FileError.BAD_OPTION, option, "It is given twice");
            }
        }
        tokens.expect(")");
        List<TableSource.BulkColumn> schema =
                tokens.accept("WITH") ? tokens.parenthesizedList(this::column) : List.of();
        String alias = names.optionalAlias();
        return new TableSource.Bulk(
                path,
                options,
                schema,
                Name.of(alias == null ? "OPENROWSET" : alias, line),
                alias == null ? List.of() : tokens.optionalColumns());
    }

    private String value() {
        if (tokens.peek().isString()) {
            return tokens.string();
        }
        return tokens.peek().isWord() ? tokens.word() : String.valueOf(tokens.integer());
    }

    private TableSource.BulkColumn column() {
        return new TableSource.BulkColumn(
                tokens.identifier(),
                names.type(),
                names.optionalCollation(),
                tokens.peek().isString() ? tokens.string() : null,
                tokens.is(",") || tokens.is(")") ? 0 : ordinal());
    }

    private int ordinal() {
        long ordinal = tokens.integer();
        if (ordinal < 1 || ordinal > Integer.MAX_VALUE) {
            throw tokens.fail(FileError.BAD_OPTION, "WITH", "Columns are numbered from 1");
        }
        return (int) ordinal;
    }
}
