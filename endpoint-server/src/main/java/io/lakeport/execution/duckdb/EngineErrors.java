package io.lakeport.execution.duckdb;

import io.lakeport.delta.action.DataFile;
import io.lakeport.execution.duckdb.StatementResources.Scan;
import io.lakeport.execution.duckdb.scan.BulkSql;
import io.lakeport.execution.duckdb.scan.DeltaScanSql;
import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.error.ErrorCode.Reach;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.LakehouseError;
import io.lakeport.tsql.error.server.LimitError;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Gives DuckDB's errors SQL Server's numbers. Its own messages quote values and generated SQL, and go no further. */
final class EngineErrors {
    private static final Pattern PARTS = Pattern.compile("(?s)(?:Query failed: )?([A-Za-z ]+) Error: (.*)");
    private static final Pattern NUMBERED = Pattern.compile("(?s)LP(\\d+):(.*)");
    private static final Pattern INTEGER_TYPE = Pattern.compile("(?s).*\\b(U?INT\\d+)\\b.*");
    private static final Pattern OF_FILES =
            Pattern.compile("(?i)parquet|thrift|TProtocol|snappy|zstd|gzip|\\bfile\\b|\\bpage\\b");
    private static final Map<String, String> INTEGERS =
            Map.of("UINT8", "tinyint", "INT16", "smallint", "INT32", "int", "INT64", "bigint");

    private EngineErrors() {}

    /** A {@link SqlException}, unless the fault is Lakeport's own. */
    static RuntimeException translate(SQLException failure, StatementResources statement) {
        String message = String.valueOf(failure.getMessage());
        return statement
                .markedIn(message)
                .or(() -> classify(message, statement)
                        .map(error -> error.getCause() == null ? error.causedBy(failure) : error))
                .orElseGet(() -> new IllegalStateException("DuckDB failed", failure));
    }

    static boolean tellsOfInvalidation(SQLException failure) {
        return String.valueOf(failure.getMessage()).matches("(?s)(Query failed: )?FATAL Error: .*");
    }

    private static Optional<SqlException> classify(String message, StatementResources statement) {
        Matcher parts = PARTS.matcher(message);
        String kind = parts.matches() ? parts.group(1) : "";
        String text = parts.matches() ? parts.group(2) : message;
        Matcher numbered = NUMBERED.matcher(text);
        if (numbered.matches()) {
            return Optional.of(
                    new SqlException(Integer.parseInt(numbered.group(1)), 16, 1, numbered.group(2), Reach.STATEMENT));
        } else if (text.startsWith("Division by zero")) {
            return Optional.of(DataError.DIVIDE_BY_ZERO.with());
        } else if (text.startsWith("More than one row returned")) {
            return Optional.of(DataError.SUBQUERY_RETURNED_MANY.with());
        } else if (kind.equals("FATAL")) {
            return Optional.of(ServerError.ENGINE_RESTARTED.with());
        } else if (kind.equals("Catalog") && text.startsWith("Table with name scratch")) {
            return Optional.of(ServerError.SCRATCH_LOST.with());
        } else if ((kind.equals("Out of Memory") && text.startsWith("failed to offload"))
                || (kind.equals("IO") && text.startsWith("Could not write"))) {
            return Optional.of(LimitError.SPILL.with());
        } else if (kind.equals("Out of Memory")) {
            return Optional.of(LimitError.MEMORY.with());
        } else if (text.startsWith("Max expression depth") || text.contains("pattern too large")) {
            return Optional.of(ServerError.TOO_COMPLEX.with("an expression is too large, or nests too deeply"));
        } else if (kind.equals("Out of Range")
                && (text.startsWith("cannot take")
                        || text.contains("numeric function")
                        || text.contains("undefined"))) {
            return Optional.of(DataError.INVALID_FLOAT_OPERATION.with());
        } else if (!statement.bulkScans().isEmpty() && isOfRawFiles(kind, text, statement)) {
            return Optional.of(BulkSql.diagnose(statement.bulkScans(), text));
        } else if (!statement.scans().isEmpty() && isOfFiles(kind, text)) {
            return Optional.of(unreadable(kind, text, statement.scans()));
        } else if (kind.equals("Out of Range") || kind.equals("Conversion")) {
            // What follows quotes the SQL, which can name any type.
            String cause = text.split("\nLINE | when casting from source column ", 2)[0];
            Matcher integer = INTEGER_TYPE.matcher(cause);
            String type = integer.matches() && !cause.contains("DECIMAL")
                    ? INTEGERS.getOrDefault(integer.group(1), "numeric")
                    : "numeric";
            return Optional.of(DataError.ARITHMETIC_OVERFLOW.with("expression", type));
        } else if (kind.equals("Not implemented")) {
            return Optional.of(ServerError.UNSUPPORTED.with("This combination of joins and sub-queries"));
        }
        return Optional.empty();
    }

    private static boolean isOfRawFiles(String kind, String text, StatementResources statement) {
        String cause = text.split("\nLINE ", 2)[0];
        return cause.contains("CSV")
                || (isOfFiles(kind, text)
                        && (statement.scans().isEmpty()
                                || statement.bulkScans().stream().anyMatch(scan -> scan.isNamedIn(cause))));
    }

    private static boolean isOfFiles(String kind, String text) {
        return kind.equals("IO")
                || kind.equals("Permission")
                || kind.equals("Invalid")
                || kind.isEmpty()
                || (!kind.equals("Binder")
                        && !kind.equals("Parser")
                        && OF_FILES.matcher(text.split("\nLINE ", 2)[0]).find());
    }

    /** DuckDB does not always name the file, and seldom the cause, so the suspects are looked at again. */
    private static SqlException unreadable(String kind, String text, List<Scan> scans) {
        for (Scan scan : scans) {
            Optional<DataFile> named = scan.files().stream()
                    .filter(file -> text.contains(
                            scan.table().location().resolve(file.path()).toString()))
                    .findAny();
            if (named.isPresent()) {
                String subject = "Table '" + scan.table().tableName() + "' cannot be read: its data file '"
                        + named.get().path() + "'";
                return DeltaScanSql.diagnose(scan.table(), List.of(named.get()))
                        .orElseGet(() -> unreadable(kind, text, subject));
            }
        }
        String names =
                scans.stream().map(scan -> scan.table().tableName()).distinct().collect(Collectors.joining("' or '"));
        return scans.stream()
                .flatMap(scan -> DeltaScanSql.diagnose(scan.table(), scan.files()).stream())
                .findFirst()
                .orElseGet(() -> unreadable(kind, text, "Table '" + names + "' cannot be read: a data file"));
    }

    private static SqlException unreadable(String kind, String text, String subject) {
        if (text.contains("No files found") || text.contains("No such file")) {
            return LakehouseError.MISSING_FILE.with(subject + " does not exist.");
        } else if (kind.equals("Permission")) {
            return LakehouseError.OUTSIDE_ALLOWED_LOCATIONS.with(
                    subject + " lies outside the lakehouses and the allowedLocations.");
        }
        return text.contains("Cannot open file") || text.contains("Could not read from")
                ? LakehouseError.UNAVAILABLE.with(subject + " could not be opened or read.")
                : LakehouseError.CORRUPT_DATA.with(subject + " is damaged, or does not match the table's schema.");
    }
}
