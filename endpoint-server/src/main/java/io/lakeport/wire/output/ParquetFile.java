package io.lakeport.wire.output;

import io.lakeport.tsql.result.Column;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/** A Parquet file, which holds one result. */
final class ParquetFile implements ResultFile {
    private static final long ROW_GROUP_BYTES = 16 << 20;

    private final OutputStream out;
    private @Nullable ParquetWriter<Group> writer;

    ParquetFile(OutputStream out) {
        this.out = out;
    }

    @Override
    public RowPrinter add(List<Column> result) {
        List<ParquetColumn> columns = Column.withDistinctNames(result).stream()
                .map(column -> new ParquetColumn(column.name(), column.type()))
                .toList();
        MessageType schema = new MessageType(
                "result", columns.stream().map(ParquetColumn::field).toList());
        ParquetWriter<Group> rows = open(schema);
        writer = rows;
        return new RowPrinter() {
            @Override
            public void row(List<Cell> cells) {
                try {
                    Group row = new SimpleGroup(schema);
                    for (int i = 0; i < cells.size(); i++) {
                        if (cells.get(i).kind() != Cell.Kind.NULL) {
                            columns.get(i).add(row, i, cells.get(i).text());
                        }
                    }
                    rows.write(row);
                } catch (IOException e) {
                    throw new UncheckedIOException(e.getMessage(), e);
                }
            }

            @Override
            public void end() {}
        };
    }

    @Override
    public void finish() {
        try {
            Objects.requireNonNull(writer).close();
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    private ParquetWriter<Group> open(MessageType schema) {
        try {
            if (writer != null) {
                throw new IOException("A Parquet file holds one result, and the SQL gives several.");
            }
            return ExampleParquetWriter.builder(new Target(out))
                    .withConf(new PlainParquetConfiguration())
                    .withType(schema)
                    .withCodecFactory(new SnappyPages())
                    .withCompressionCodec(CompressionCodecName.SNAPPY)
                    .withRowGroupSize(ROW_GROUP_BYTES)
                    .withMinRowCountForPageSizeCheck(1)
                    .build();
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    /** The library's own codecs need Hadoop's runtime. */
    private static final class SnappyPages
            implements CompressionCodecFactory, CompressionCodecFactory.BytesInputCompressor {
        @Override
        public BytesInputCompressor getCompressor(CompressionCodecName name) {
            return this;
        }

        @Override
        public BytesInputDecompressor getDecompressor(CompressionCodecName name) {
            throw new UnsupportedOperationException();
        }

        @Override
        public BytesInput compress(BytesInput page) throws IOException {
            return BytesInput.from(Snappy.compress(page.toInputStream().readAllBytes()));
        }

        @Override
        public CompressionCodecName getCodecName() {
            return CompressionCodecName.SNAPPY;
        }

        @Override
        public void release() {}
    }

    private static final class Target extends PositionOutputStream implements OutputFile {
        private final OutputStream out;
        private long position;

        Target(OutputStream out) {
            this.out = out;
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void write(int value) throws IOException {
            out.write(value);
            position++;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
            position += length;
        }

        @Override
        public void close() throws IOException {
            out.flush();
        }

        @Override
        public PositionOutputStream create(long blockSize) {
            return this;
        }

        @Override
        public PositionOutputStream createOrOverwrite(long blockSize) {
            return this;
        }

        @Override
        public boolean supportsBlockSize() {
            return false;
        }

        @Override
        public long defaultBlockSize() {
            return 0;
        }
    }
}
