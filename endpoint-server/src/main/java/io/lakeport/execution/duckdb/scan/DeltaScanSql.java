package io.lakeport.execution.duckdb.scan;

import io.lakeport.catalog.DeltaColumns;
import io.lakeport.delta.ChangeFeed;
import io.lakeport.delta.ChangeFeed.Change;
import io.lakeport.delta.Snapshot;
import io.lakeport.delta.action.DataFile;
import io.lakeport.delta.type.Field;
import io.lakeport.plan.node.FieldRead;
import io.lakeport.storage.LakehouseException;
import io.lakeport.tsql.error.SqlException;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Writes the DuckDB queries that read Delta tables. Each gives the wanted columns as c0, c1, and so on; if none is
 * wanted, it has one column of no meaning. It may be a UNION ALL, so it goes in parentheses. DuckDB's time zone must be
 * UTC. Failures are {@link SqlException}s.
 */
public final class DeltaScanSql {
    private final ScanFunctions functions;
    private final Path workFolder;

    /** @param workFolder for the copies of files that DuckDB cannot read as they are */
    public DeltaScanSql(ScanFunctions functions, Path workFolder) {
        this.workFolder = workFolder;
        this.functions = functions;
    }

    public Path workFolder() {
        return workFolder;
    }

    /** The rows of some of a snapshot's files, and of copies that stand for others. */
    public String select(
            Snapshot snapshot,
            List<DataFile> files,
            List<LocalCopy> copies,
            List<Field> wanted,
            OptionalInt stringLength,
            ScanContext context) {
        return select(
                new FileScan(snapshot, wanted, List.of(), stringLength, functions, workFolder, context), files, copies);
    }

    /** The wanted columns of some files, and then fields of structs. */
    public String selectFields(
            Snapshot snapshot,
            List<DataFile> files,
            List<Field> wanted,
            List<FieldRead> fields,
            OptionalInt stringLength,
            ScanContext context) {
        return select(
                new FileScan(snapshot, wanted, fields, stringLength, functions, workFolder, context), files, List.of());
    }

    private static String select(FileScan scan, List<DataFile> files, List<LocalCopy> copies) {
        try {
            List<String> selects = new ArrayList<>(scan.selectsOfCopies(copies));
            selects.addAll(scan.selects(files.stream().map(ScanFile::of).toList()));
            return scan.union(selects);
        } catch (LakehouseException failure) {
            throw translate(failure, scan.snapshot());
        }
    }

    /** The rows of a change data feed. Columns and length are those of {@link DeltaColumns#ofChanges}. */
    public String selectChanges(ChangeFeed feed, List<Integer> columns, OptionalInt stringLength, ScanContext context) {
        List<Field> wanted =
                columns.stream().map(DeltaColumns.changeFields(feed)::get).toList();
        FileScan scan = new FileScan(feed.end(), wanted, List.of(), stringLength, functions, workFolder, context);
        List<ScanFile> recorded = new ArrayList<>();
        List<ScanFile> derived = new ArrayList<>();
        for (Change change : feed.changes()) {
            (change.type() == ChangeFeed.Type.RECORDED ? recorded : derived).add(scanFile(change));
        }
        try {
            List<String> selects = new ArrayList<>(scan.selects(recorded));
            selects.addAll(scan.selects(derived));
            return scan.union(selects);
        } catch (LakehouseException failure) {
            throw translate(failure, feed.end());
        }
    }

    /** After DuckDB failed to read a scan's files: the error that names table, file and cause, if one can be found. */
    public static Optional<SqlException> diagnose(Snapshot snapshot, List<DataFile> files) {
        try {
            files.forEach(snapshot.store()::verify);
            return Optional.empty();
        } catch (LakehouseException failure) {
            return Optional.of(translate(failure, snapshot));
        }
    }

    private static ScanFile scanFile(Change change) {
        Map<Field, Object> values = new HashMap<>();
        values.put(DeltaColumns.COMMIT_VERSION, change.version());
        values.put(DeltaColumns.COMMIT_TIMESTAMP, LocalDateTime.ofInstant(change.timestamp(), ZoneOffset.UTC));
        if (change.type() != ChangeFeed.Type.RECORDED) {
            values.put(DeltaColumns.CHANGE_TYPE, change.type() == ChangeFeed.Type.INSERT ? "insert" : "delete");
        }
        return new ScanFile(change.file(), change.within(), values);
    }

    private static SqlException translate(LakehouseException failure, Snapshot snapshot) {
        return LakehouseErrors.translate(failure.inTable(snapshot.tableName()));
    }
}
