package io.lakeport.delta.parquet;

import io.lakeport.delta.parquet.StoredType.Group;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.schema.MessageType;

/** What a data file's footer says about reading it. The files of a table that can be read alike share one object. */
public final class FileLayout {
    private final FileForm form;
    private final MessageType schema;
    private final Group columns;
    private final boolean hasPlainSchema;

    FileLayout(FileForm form) {
        this.form = form;
        try {
            schema = new ParquetMetadataConverter()
                    .fromParquetMetadata(new FileMetaData(1, form.schema(), 0, List.of()))
                    .getFileMetaData()
                    .getSchema();
        } catch (IOException malformed) {
            throw new UncheckedIOException(malformed);
        }
        columns = StoredTypes.group(schema);
        hasPlainSchema = PlainCopy.isPlain(schema, form.schema());
    }

    public Group columns() {
        return columns;
    }

    /** Whether dates and 64-bit timestamps are in the hybrid Julian calendar of Spark 2. */
    public boolean julianDates() {
        return form.julianDates();
    }

    /** The same for INT96 timestamps. */
    public boolean julianInt96() {
        return form.julianInt96();
    }

    /** The time zone in which Julian timestamps were counted. */
    public String writerZone() {
        return form.writerZone();
    }

    /** Whether a query engine can read these columns from the file itself, and needs no {@link PlainCopy}. */
    public boolean isPlain(Collection<String> names) {
        return hasPlainSchema && Collections.disjoint(names, form.splitColumns());
    }

    public boolean usesLzo(String column) {
        return form.lzoColumns().contains(column);
    }

    MessageType schema() {
        return schema;
    }
}
