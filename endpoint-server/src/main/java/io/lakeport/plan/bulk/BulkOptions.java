package io.lakeport.plan.bulk;

import io.lakeport.tsql.error.server.FileError;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The options of {@code OPENROWSET}. An empty terminator, quote or escape is none, but an empty row terminator is any
 * line break.
 *
 * @param statesTerminator whether the field terminator is the user's choice, and so beyond doubt
 * @param isLenient whether {@code PARSER_VERSION = '1.0'} asks for the slower reader
 * @param charset that of a file without a byte order mark
 */
public record BulkOptions(
        Format format,
        String fieldTerminator,
        boolean statesTerminator,
        String rowTerminator,
        String quote,
        String escape,
        boolean hasHeader,
        long firstRow,
        long lastRow,
        Charset charset,
        boolean isGzipped,
        boolean isLenient) {
    private static final Set<String> NAMES = Set.of(
            "FORMAT",
            "FIELDTERMINATOR",
            "ROWTERMINATOR",
            "FIELDQUOTE",
            "ESCAPECHAR",
            "ESCAPE_CHAR",
            "HEADER_ROW",
            "FIRSTROW",
            "LASTROW",
            "CODEPAGE",
            "DATAFILETYPE",
            "DATA_COMPRESSION",
            "PARSER_VERSION",
            "MAXERRORS",
            "ROWS_PER_BATCH");
    private static final Set<String> FOR_PARQUET = Set.of("FORMAT", "MAXERRORS", "ROWS_PER_BATCH");
    private static final Set<String> ONLY_FOR_CSV =
            Set.of("FIELDTERMINATOR", "ROWTERMINATOR", "FIELDQUOTE", "ESCAPECHAR", "ESCAPE_CHAR", "HEADER_ROW");
    private static final Map<String, String> BY_EXTENSION = Map.of(
            "csv", "CSV", "tsv", "TSV", "parquet", "PARQUET", "parq", "PARQUET", "jsonl", "JSONL", "ldjson", "JSONL",
            "ndjson", "JSONL");
    private static final Map<String, String> CODE_PAGES = Map.of(
            "65001",
            "UTF-8",
            "RAW",
            "UTF-8",
            "ACP",
            "windows-1252",
            "OEM",
            "IBM437",
            "1200",
            "UTF-16LE",
            "1201",
            "UTF-16BE",
            "28591",
            "ISO-8859-1",
            "28592",
            "ISO-8859-2",
            "28605",
            "ISO-8859-15");
    private static final int LONGEST_TERMINATOR = 10;

    public enum Format {
        CSV,
        PARQUET,
        JSONL
    }

    /** @param paths whose extensions tell the format, unless an option does */
    public static BulkOptions of(Map<String, String> given, List<String> paths) {
        String named = given.containsKey("FORMAT")
                ? choice(given, "FORMAT", "CSV", "TSV", "PARQUET", "JSONL")
                : formatOf(paths);
        Format format = named.equals("TSV") ? Format.CSV : Format.valueOf(named);
        for (String option : given.keySet()) {
            if (!NAMES.contains(option)) {
                throw FileError.UNKNOWN_OPTION.with(option);
            } else if (format == Format.PARQUET
                    ? !FOR_PARQUET.contains(option)
                    : format == Format.JSONL && ONLY_FOR_CSV.contains(option)) {
                throw FileError.BAD_OPTION.with(option, "It does not apply to " + format);
            }
        }
        boolean hasTabs = named.equals("TSV")
                || paths.stream().allMatch(path -> extension(path).equals("tsv"));
        String terminator = format == Format.CSV
                ? characters(given, "FIELDTERMINATOR", hasTabs ? "\t" : ",", LONGEST_TERMINATOR)
                : "";
        String quote = format == Format.CSV ? characters(given, "FIELDQUOTE", "\"", 1) : "";
        String rowEnd = characters(given, "ROWTERMINATOR", "", LONGEST_TERMINATOR);
        long lastRow = number(given, "LASTROW");
        return new BulkOptions(
                format,
                terminator,
                given.containsKey("FIELDTERMINATOR"),
                rowEnd.matches("\r?\n|\r") ? "" : rowEnd,
                quote.equals(terminator) ? "" : quote,
                characters(given, given.containsKey("ESCAPE_CHAR") ? "ESCAPE_CHAR" : "ESCAPECHAR", "", 1),
                choice(given, "HEADER_ROW", "FALSE", "TRUE").equals("TRUE"),
                Math.max(1, number(given, "FIRSTROW")),
                lastRow == 0 ? Long.MAX_VALUE : lastRow,
                choice(given, "DATAFILETYPE", "CHAR", "WIDECHAR").equals("CHAR")
                        ? codePage(given)
                        : StandardCharsets.UTF_16LE,
                choice(given, "DATA_COMPRESSION", "NONE", "GZIP").equals("GZIP"),
                choice(given, "PARSER_VERSION", "2.0", "1.0").equals("1.0"));
    }

    private static String formatOf(List<String> paths) {
        Set<String> formats = paths.stream()
                .map(path -> BY_EXTENSION.getOrDefault(extension(path), ""))
                .collect(Collectors.toSet());
        if (formats.size() != 1 || formats.contains("")) {
            throw FileError.BAD_OPTION.with(
                    "FORMAT",
                    "The names of the files do not tell one format. Add FORMAT = 'CSV', 'TSV', 'PARQUET' or 'JSONL'");
        }
        return formats.iterator().next();
    }

    private static String extension(String path) {
        String name = path.toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
        return name.substring(name.lastIndexOf('.') + 1);
    }

    /** The first choice is the default. */
    private static String choice(Map<String, String> given, String option, String... choices) {
        String value = given.getOrDefault(option, choices[0]).toUpperCase(Locale.ROOT);
        if (!List.of(choices).contains(value)) {
            throw FileError.BAD_OPTION.with(option, "It takes one of " + String.join(", ", choices));
        }
        return value;
    }

    private static long number(Map<String, String> given, String option) {
        String value = given.getOrDefault(option, "0");
        if (!value.matches("\\d{1,18}")) {
            throw FileError.BAD_OPTION.with(option, "It takes a whole number");
        }
        return Long.parseLong(value);
    }

    private static String characters(Map<String, String> given, String option, String usual, int most) {
        String value = given.getOrDefault(option, usual);
        String text = value.matches("0[xX](\\p{XDigit}{2}){1,20}")
                ? new String(HexFormat.of().parseHex(value.substring(2)), StandardCharsets.UTF_8)
                : value.replace("\\t", "\t").replace("\\n", "\n").replace("\\r", "\r");
        if (text.length() > most) {
            throw FileError.BAD_OPTION.with(
                    option, most == 1 ? "It takes one character" : "It takes at most " + most + " characters");
        }
        return text;
    }

    private static Charset codePage(Map<String, String> given) {
        String page = given.getOrDefault("CODEPAGE", "65001").toUpperCase(Locale.ROOT);
        return Stream.of(CODE_PAGES.getOrDefault(page, "windows-" + page), "cp" + page)
                .filter(name -> page.matches("\\w+") && Charset.isSupported(name))
                .findFirst()
                .map(Charset::forName)
                .orElseThrow(
                        () -> FileError.BAD_OPTION.with("CODEPAGE", "It takes a code page such as '65001' or '1252'"));
    }
}
