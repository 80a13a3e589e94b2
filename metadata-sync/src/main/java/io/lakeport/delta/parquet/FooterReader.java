package io.lakeport.delta.parquet;

import io.lakeport.delta.action.FileStatistics;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.LakehouseException.Kind;
import io.lakeport.storage.Location;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/** Reads the footers of one table's data files. It stays with Thrift's structures, as a table has many files. */
public final class FooterReader {
    /** The footer's length, and the magic number. */
    private static final int TRAILER = 8;

    private static final int LONGEST = 256 << 20;

    private final Map<FileForm, FileLayout> layouts = new ConcurrentHashMap<>();
    private final Map<CheckedFile, CheckedFile> distinct = new ConcurrentHashMap<>();

    /** @param name the file's name for messages, as the source may be a cached copy */
    public CheckedFile read(ParquetSource source, Location name, FileStatistics logged) {
        try (SeekableByteChannel file = source.storage().open(source.file())) {
            FileMetaData footer = footer(file, source, name);
            FileLayout layout = layouts.computeIfAbsent(FileForm.of(footer), FileLayout::new);
            long rows = footer.getRow_groups().stream()
                    .mapToLong(RowGroup::getNum_rows)
                    .sum();
            CheckedFile checked = new CheckedFile(
                    layout,
                    rows == logged.rowCount(),
                    FooterStatistics.confirmed(logged, layout, footer.getRow_groups()));
            return distinct.computeIfAbsent(checked, first -> first);
        } catch (IOException | RuntimeException malformed) {
            throw LakehouseException.within(malformed)
                    .orElseGet(() -> Kind.CORRUPT_DATA.because(
                            "the data file " + name + " is damaged or is not Parquet", malformed));
        }
    }

    private static FileMetaData footer(SeekableByteChannel file, ParquetSource source, Location name)
            throws IOException {
        ByteBuffer trailer = ByteBuffer.wrap(before(file, source, 0, TRAILER)).order(ByteOrder.LITTLE_ENDIAN);
        int length = trailer.getInt();
        String magic = StandardCharsets.US_ASCII.decode(trailer).toString();
        if (magic.equals("PARE")) {
            throw encrypted(name);
        } else if (!magic.equals("PAR1") || length <= 0 || length > LONGEST) {
            throw new IOException("no footer");
        }
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(before(file, source, TRAILER, length)));
        if (footer.isSetEncryption_algorithm()) {
            throw encrypted(name);
        }
        return footer;
    }

    /** The bytes that end this far before the file's end. A read that fails must not pass for a damaged file. */
    private static byte[] before(SeekableByteChannel file, ParquetSource source, int gap, int length) {
        try {
            file.position(file.size() - gap - length);
            ByteBuffer bytes = ByteBuffer.allocate(length);
            while (bytes.hasRemaining()) {
                if (file.read(bytes) < 0) {
                    throw new IllegalArgumentException("the file ends early");
                }
            }
            return bytes.array();
        } catch (IOException failure) {
            throw LakehouseException.reading(source.file(), failure);
        }
    }

    private static LakehouseException encrypted(Location name) {
        return Kind.UNSUPPORTED_FILE.because(
                "the data file " + name + " uses Parquet modular encryption, which Lakeport does not support");
    }
}
