package io.lakeport.tsql.convert;

import static java.util.Objects.requireNonNull;

import io.lakeport.tsql.error.BatchError;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * What {@code SET LANGUAGE} chooses. Messages stay in English.
 *
 * @param culture the default of {@code FORMAT} and {@code PARSE}
 * @param days from Monday
 */
public record Language(
        int id,
        String name,
        String alias,
        String culture,
        int lcid,
        DateOrder dateOrder,
        int dateFirst,
        List<String> months,
        List<String> shortMonths,
        List<String> days) {
    public static final List<Language> ALL = read();
    public static final Language ENGLISH = ALL.get(0);

    /** By its own name or its English one. */
    public static Language named(String name) {
        return ALL.stream()
                .filter(language -> language.name.equalsIgnoreCase(name) || language.alias.equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> BatchError.UNKNOWN_LANGUAGE.with(name));
    }

    /** Whether its months and days have the names that DuckDB gives them. */
    public boolean hasEnglishNames() {
        return months.equals(ENGLISH.months);
    }

    @Override
    public String toString() {
        return name;
    }

    private static List<Language> read() {
        try (InputStream file = requireNonNull(Language.class.getResourceAsStream("languages.txt"))) {
            List<Language> languages = new ArrayList<>();
            new String(file.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(line -> line.split("; "))
                    .forEach(fields -> languages.add(new Language(
                            languages.size(),
                            fields[0],
                            fields[1],
                            fields[2],
                            Integer.parseInt(fields[3]),
                            DateOrder.valueOf(fields[4]),
                            Integer.parseInt(fields[5]),
                            List.of(fields[6].split(",")),
                            List.of(fields[7].split(",")),
                            List.of(fields[8].split(",")))));
            return List.copyOf(languages);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
