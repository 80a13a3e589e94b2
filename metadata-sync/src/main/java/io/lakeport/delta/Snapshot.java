package io.lakeport.delta;

import io.lakeport.delta.action.DataFile;
import io.lakeport.delta.action.Metadata;
import io.lakeport.delta.action.Protocol;
import io.lakeport.delta.log.TableState;
import io.lakeport.delta.skipping.FileIndex;
import io.lakeport.delta.skipping.FilePredicate;
import io.lakeport.delta.type.ColumnMapping;
import io.lakeport.delta.type.Field;
import io.lakeport.delta.type.SchemaParser;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.LakehouseException.Kind;
import io.lakeport.storage.Location;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** A table at one version. Immutable, and known to need no feature that Lakeport lacks. */
public final class Snapshot {
    private static final AtomicLong IDENTITIES = new AtomicLong();

    private final long identity = IDENTITIES.incrementAndGet();
    private final TableFiles store;
    private final TableState state;
    private final List<Field> schema;
    private final List<Field> partitionColumns;
    private final FileIndex index;
    private final OptionalLong rowCount;
    private final long sizeInBytes;
    private final boolean isWhole;

    Snapshot(TableFiles store, TableState state) {
        this(store, state, true);
    }

    private Snapshot(TableFiles store, TableState state, boolean isWhole) {
        this.isWhole = isWhole;
        this.store = store;
        this.state = state;
        Metadata metadata = state.metadata();
        state.protocol().checkReadable(metadata);
        if (!metadata.format().equalsIgnoreCase("parquet")) {
            throw Kind.UNSUPPORTED_FEATURE.because("its data files are " + metadata.format() + ", not Parquet");
        }
        if (metadata.columnMapping() != ColumnMapping.NONE && !state.protocol().supportsColumnMapping()) {
            throw Kind.CORRUPT_LOG.because("it uses column mapping, which its protocol does not allow");
        }
        schema = SchemaParser.parse(metadata.schemaString(), metadata.columnMapping());
        partitionColumns =
                metadata.partitionColumns().stream().map(this::partitionColumn).toList();
        index = new FileIndex(schema, partitionColumns, state.files());
        long rows = 0;
        long bytes = 0;
        boolean counted = true;
        for (DataFile file : state.files()) {
            OptionalLong inFile = file.rowCount();
            counted &= inFile.isPresent();
            rows += inFile.orElse(0);
            bytes += file.size();
        }
        rowCount = counted ? OptionalLong.of(rows) : OptionalLong.empty();
        sizeInBytes = bytes;
    }

    private Field partitionColumn(String name) {
        return schema.stream()
                .filter(column ->
                        column.name().equalsIgnoreCase(name) && !column.type().isNested())
                .findFirst()
                .orElseThrow(
                        () -> Kind.CORRUPT_LOG.because("its partition column '" + name + "' is not in its schema"));
    }

    /** A number that no other snapshot in this process has, whatever is dropped and re-created: a key for caches. */
    public long identity() {
        return identity;
    }

    public long version() {
        return state.version();
    }

    /** The three-part name, for messages. */
    public String tableName() {
        return store.tableName();
    }

    public Location location() {
        return store.root();
    }

    public List<Field> schema() {
        return schema;
    }

    public List<Field> partitionColumns() {
        return partitionColumns;
    }

    public Metadata metadata() {
        return state.metadata();
    }

    public Protocol protocol() {
        return state.protocol();
    }

    /** The table features that the protocol names, sorted. */
    public List<String> features() {
        return Stream.concat(protocol().readerFeatures().stream(), protocol().writerFeatures().stream())
                .distinct()
                .sorted()
                .toList();
    }

    public List<DataFile> files() {
        return state.files();
    }

    /** The files that may hold a row for which the predicate is true. The caller still filters their rows. */
    public List<DataFile> files(FilePredicate predicate) {
        try {
            return index.mayMatch(predicate);
        } catch (LakehouseException failure) {
            throw failure.inTable(tableName());
        }
    }

    /** A number that no value of an integer or decimal column exceeds in either direction, if the log gives one. */
    public Optional<BigDecimal> magnitude(int column) {
        return index.magnitude(column);
    }

    /** A later version of the same table. */
    Snapshot followedBy(TableState later) {
        Snapshot next = new Snapshot(store, later);
        next.index.inherit(index);
        return next;
    }

    /** This version's definition over other files of the table. */
    public Snapshot withFiles(List<DataFile> others) {
        return new Snapshot(store, new TableState(version(), protocol(), metadata(), List.copyOf(others)), false);
    }

    /** Whether its files are those that the log gives its version, so that another reader finds the same rows. */
    public boolean isWhole() {
        return isWhole;
    }

    /** What is left when the files that give the same rows in another version are taken out. */
    public Snapshot withoutFilesOf(Snapshot other) {
        if (!store.equals(other.store)
                || !schema.equals(other.schema)
                || !partitionColumns.equals(other.partitionColumns)) {
            return this;
        }
        Map<DataFile.Key, Map<String, String>> theirs = new HashMap<>();
        other.files().forEach(file -> theirs.put(file.key(), file.partitionValues()));
        return withFiles(files().stream()
                .filter(file -> !file.partitionValues().equals(theirs.get(file.key())))
                .toList());
    }

    /** The exact number of rows, if the log counts them for every file. */
    public OptionalLong rowCount() {
        return rowCount;
    }

    /** For planning: the exact count, or a guess from the size. */
    public long estimatedRowCount() {
        return rowCount.orElse(Math.max(files().size(), sizeInBytes / (4L * Math.max(1, schema.size()))));
    }

    public long sizeInBytes() {
        return sizeInBytes;
    }

    /** The way to the contents of this table's files. */
    public TableFiles store() {
        return store;
    }

    TableState state() {
        return state;
    }
}
