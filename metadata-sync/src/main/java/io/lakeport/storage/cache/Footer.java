package io.lakeport.storage.cache;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/** Where the columns of a Parquet file lie. */
final class Footer {
    /** The footer's length, and the magic number. */
    private static final int TRAILER = 8;

    private static final int MAGIC = 0x31524150;
    private static final int LONGEST = 256 << 20;

    private final Map<String, List<ByteRange>> stated = new HashMap<>();
    private final NavigableSet<Long> starts = new TreeSet<>();

    private Footer() {}

    /** Readers match names in any letter case. */
    static String key(String column) {
        return column.toLowerCase(Locale.ROOT).intern();
    }

    /** Where the footer starts, from the file's last bytes; -1 if they are not Parquet's. */
    static long start(byte[] tail, long fileSize) {
        if (tail.length < TRAILER) {
            return -1;
        }
        ByteBuffer trailer =
                ByteBuffer.wrap(tail, tail.length - TRAILER, TRAILER).order(ByteOrder.LITTLE_ENDIAN);
        int length = trailer.getInt();
        return trailer.getInt() == MAGIC && length > 0 && length <= LONGEST
                ? Math.max(-1, fileSize - TRAILER - length)
                : -1;
    }

    static Footer read(Path file, long start) throws IOException {
        Footer footer = new Footer();
        footer.starts.add(start);
        try (FileChannel channel = FileChannel.open(file)) {
            for (RowGroup group : Util.readFileMetaData(
                            new BufferedInputStream(Channels.newInputStream(channel.position(start))))
                    .getRow_groups()) {
                group.getColumns().forEach(chunk -> footer.add(chunk, start));
            }
        }
        return footer;
    }

    private void add(ColumnChunk chunk, long end) {
        ColumnMetaData column = chunk.getMeta_data();
        List<ByteRange> ranges =
                stated.computeIfAbsent(key(column.getPath_in_schema().get(0)), absent -> new ArrayList<>());
        long dictionary = column.getDictionary_page_offset();
        long data = column.getData_page_offset();
        long first = dictionary > 0 && (dictionary < data || data <= 0) ? dictionary : data;
        long[][] parts = {
            {first, column.getTotal_compressed_size()},
            {column.getBloom_filter_offset(), 1},
            {chunk.getColumn_index_offset(), chunk.getColumn_index_length()},
            {chunk.getOffset_index_offset(), chunk.getOffset_index_length()}
        };
        for (long[] part : parts) {
            if (part[0] > 0 && part[0] < end && part[1] > 0) {
                starts.add(part[0]);
                ranges.add(new ByteRange(part[0], part[0] + Math.min(part[1], end - part[0])));
            }
        }
    }

    /**
     * All that a reader may touch for a top-level column: its chunks, bloom filters and page indexes. Each runs on to
     * the next thing in the file, as writers leave a bloom filter's length out, and some understate a chunk's.
     */
    List<ByteRange> ranges(String key) {
        return stated.getOrDefault(key, List.of()).stream()
                .map(range -> new ByteRange(range.start(), Objects.requireNonNull(starts.ceiling(range.end()))))
                .toList();
    }
}
