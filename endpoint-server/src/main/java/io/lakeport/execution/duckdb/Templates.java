package io.lakeport.execution.duckdb;

import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.memory.MemoryContext;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts operands into the places of a template. */
final class Templates {
    static final int MAX_SQL_LENGTH = 64 << 20;

    /** SQL is copied into the text around it, and once more for DuckDB. */
    static final long BYTES_PER_CHARACTER = 6;

    private static final Pattern PLACE = Pattern.compile("\\{(\\d+)}");

    private Templates() {}

    static String fill(String template, List<String> operands) {
        StringBuilder sql = new StringBuilder();
        int done = 0;
        for (Matcher place = PLACE.matcher(template); place.find(); done = place.end()) {
            checkLength(
                    sql.append(template, done, place.start()).append(operands.get(Integer.parseInt(place.group(1)))));
        }
        return sql.append(template, done, template.length()).toString();
    }

    /** How often the template names each of its operands. */
    static int[] uses(String template, int operands) {
        int[] uses = new int[operands];
        for (Matcher place = PLACE.matcher(template); place.find(); ) {
            uses[Integer.parseInt(place.group(1))]++;
        }
        return uses;
    }

    /** SQL that stands for a value, and is written out again at each use. */
    static String repeated(String sql) {
        MemoryContext.current().add(BYTES_PER_CHARACTER * sql.length());
        return sql;
    }

    static void checkLength(CharSequence sql) {
        if (sql.length() > MAX_SQL_LENGTH) {
            throw ServerError.TOO_COMPLEX.with("its plan is larger than 64 MB");
        }
        MemoryContext.current().needWorkspace(BYTES_PER_CHARACTER * sql.length());
    }
}
