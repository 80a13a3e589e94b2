package io.lakeport.bind.tablefunction;

import io.lakeport.delta.type.Field;
import io.lakeport.plan.bulk.BulkOptions;
import io.lakeport.plan.bulk.FileFailures;
import io.lakeport.plan.bulk.InferredType;
import io.lakeport.plan.bulk.ParquetTypes;
import io.lakeport.plan.bulk.TextRows;
import io.lakeport.plan.functions.library.json.JsonMembers;
import io.lakeport.sync.RawFile;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.FileError;
import io.lakeport.tsql.error.server.LakehouseError;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Finds the columns of raw files, and their types, from some of them. */
record FileSample(List<RawFile> files, BulkOptions options) {
    private static final int MOST_FILES = 16;
    private static final int MOST_CHARACTERS = 2 << 20;
    private static final int MOST_COLUMNS = 16_384;

    /** @param type empty for text */
    record TextColumn(String name, Optional<TsqlType> type) {}

    List<Field> parquetFields() {
        return each(file -> ParquetTypes.fields(file.layout().columns())).stream()
                .reduce(ParquetTypes::merged)
                .orElseThrow();
    }

    List<TextColumn> textColumns() {
        Map<String, InferredType> types = new LinkedHashMap<>();
        each(file -> read(file, types));
        if (types.isEmpty() || types.size() > MOST_COLUMNS) {
            throw FileError.MALFORMED.with(
                    files.get(0).path(),
                    (types.isEmpty() ? "it is empty" : "it has more than 16,384 columns")
                            + ". List the columns in WITH");
        }
        return types.entrySet().stream()
                .map(column -> new TextColumn(column.getKey(), column.getValue().type()))
                .toList();
    }

    private RawFile read(RawFile file, Map<String, InferredType> types) {
        boolean isJson = options.format() == BulkOptions.Format.JSONL;
        try (TextRows rows = TextRows.open(file, options)) {
            List<String> names = rows.names();
            if (Set.copyOf(names).size() < names.size()) {
                throw FileError.MALFORMED.with(
                        file.path(), "its header has a name twice. Use WITH to pick columns by their numbers");
            }
            // The first CSV file names the columns, and the scan holds the others to them.
            if (!isJson && types.isEmpty()) {
                names.forEach(name -> types.put(name, new InferredType()));
            }
            List<InferredType> columns = names.stream()
                    .map(name -> types.getOrDefault(name, new InferredType()))
                    .toList();
            long share = MOST_CHARACTERS / Math.min(files.size(), MOST_FILES);
            for (var row = rows.next(); row != null; row = rows.position() < share ? rows.next() : null) {
                if (isJson) {
                    JsonMembers.forEach(
                            Objects.requireNonNull(row.get(0)),
                            (key, json) -> types.computeIfAbsent(key, absent -> new InferredType())
                                    .add(JsonMembers.plain(json), json.startsWith("\"")));
                } else {
                    for (int i = 0; i < row.size(); i++) {
                        columns.get(i).add(row.get(i), false);
                    }
                }
            }
        }
        return file;
    }

    /** Files from the first to the last. A damaged one is left to the scan, which a condition may spare it. */
    private <T> List<T> each(Function<RawFile, T> reader) {
        int count = Math.min(files.size(), MOST_FILES);
        List<T> results = new ArrayList<>();
        List<SqlException> failures = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            RawFile file = files.get(i * (files.size() - 1) / Math.max(1, count - 1));
            try {
                results.add(FileFailures.naming(file.path(), () -> reader.apply(file)));
            } catch (SqlException failure) {
                if (!failure.is(FileError.MALFORMED) && !failure.is(LakehouseError.CORRUPT_DATA)) {
                    throw failure;
                }
                failures.add(failure);
            }
        }
        if (results.isEmpty()) {
            throw failures.get(0);
        }
        return results;
    }
}
