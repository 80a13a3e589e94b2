package io.lakeport.execution.duckdb.scan;

import io.lakeport.plan.bulk.BulkOptions;
import io.lakeport.plan.bulk.RawText;
import io.lakeport.plan.bulk.TextRows;
import io.lakeport.sync.RawFile;
import io.lakeport.tsql.error.server.LakehouseError;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/**
 * A text file as DuckDB can read it: the file itself, or else a copy that lasts as long as the statement.
 *
 * @param skipped how many rows come before its data
 */
record LocalText(String path, String terminator, String quote, long skipped) {
    private static final int BLOCK = 1 << 16;
    private static final Pattern SPACES_ONLY = Pattern.compile("(?m)^[ \\t]++$");

    /** Makes the copies of one scan. */
    record Source(BulkOptions options, Path workFolder, ScanContext context) {
        /** @param rows of the file, with none read yet */
        LocalText of(RawFile file, TextRows rows) {
            try (RawText text = RawText.open(file, options)) {
                char[] block = new char[BLOCK];
                String head = new String(block, 0, IOUtils.read(text, block));
                if (needsRewriting(head, rows)) {
                    return new LocalText(rewrite(file, rows), ",", "\"", 0);
                }
                String path = file.location().toString();
                if (!file.location().isLocal() || !text.isPlainUtf8() || dataLength(path, rows) >= 0) {
                    path = copy(file, head, text, rows);
                }
                return new LocalText(path, options.fieldTerminator(), options.quote(), rows.skipped());
            } catch (IOException failure) {
                throw RawText.unreadable(file, failure);
            }
        }

        /** DuckDB lacks these options, wants all lines to end alike, and takes a line of spaces for a row. */
        private boolean needsRewriting(String head, TextRows rows) {
            boolean hasPairs = head.contains("\r\n");
            String single = head.replaceFirst("\r\\z", "").replace("\r\n", "");
            boolean isJson = options.format() == BulkOptions.Format.JSONL;
            boolean hasOddLines = isJson
                    ? single.contains("\r")
                    : Stream.of(hasPairs, single.contains("\r"), single.contains("\n"))
                                    .filter(found -> found)
                                    .count()
                            > 1;
            return hasOddLines
                    || SPACES_ONLY.matcher(head).find()
                    || options.isLenient()
                    || rows.skipped() > (isJson ? 0 : 1)
                    || options.lastRow() < Long.MAX_VALUE
                    || !(options.escape() + options.rowTerminator()).isEmpty()
                    || !(isJson
                            || (options.fieldTerminator().matches("[\\p{ASCII}&&[^ \r\n\\x00]]")
                                    && options.quote().matches("\\p{Punct}?")));
        }

        private String rewrite(RawFile file, TextRows rows) throws IOException {
            Path copy = newCopy();
            long room = room();
            try (Writer out = Files.newBufferedWriter(copy)) {
                for (var row = rows.next(); row != null; row = rows.next()) {
                    requireRoom(file, rows.position(), room);
                    out.write(
                            options.format() == BulkOptions.Format.JSONL
                                    ? Objects.requireNonNull(row.get(0))
                                    : row.stream()
                                            .map(value -> value == null ? "" : '"' + value.replace("\"", "\"\"") + '"')
                                            .collect(Collectors.joining(",")));
                    out.write('\n');
                }
            }
            return copy.toString();
        }

        private String copy(RawFile file, String head, RawText rest, TextRows rows) throws IOException {
            Path copy = newCopy();
            long room = room();
            long written = 0;
            char[] block = new char[BLOCK];
            try (Writer out = Files.newBufferedWriter(copy)) {
                for (String part = head; !part.isEmpty(); part = new String(block, 0, IOUtils.read(rest, block))) {
                    if (part.indexOf(RawText.UNDECODABLE) >= 0) {
                        rows.check(context.demand());
                    }
                    written += part.length();
                    requireRoom(file, written, room);
                    out.write(part);
                }
            }
            long length = dataLength(copy.toString(), rows);
            if (length >= 0) {
                try (RandomAccessFile cut = new RandomAccessFile(copy.toFile(), "rw")) {
                    cut.setLength(length);
                }
            }
            return copy.toString();
        }

        /** Where the file's last value ends its line, if DuckDB would take what follows for rows; else -1. */
        private long dataLength(String path, TextRows rows) throws IOException {
            String filler = rows.names().size() > 1 ? " \u001a" + options.fieldTerminator() : "";
            long lineEnd = -1;
            int lines = 0;
            boolean hasFiller = false;
            boolean hasRows = false;
            try (RandomAccessFile file = new RandomAccessFile(path, "r")) {
                byte[] block = new byte[BLOCK];
                for (long end = file.length(); end > 0; end -= BLOCK) {
                    int count = (int) Math.min(BLOCK, end);
                    file.seek(end - count);
                    file.readFully(block, 0, count);
                    int next = -1;
                    for (int i = count - 1; i >= 0; next = block[i--]) {
                        if (block[i] == '\n' || block[i] == '\r') {
                            lineEnd = end - count + i;
                            lines += block[i] == '\r' && next == '\n' ? 0 : 1;
                            hasRows = hasFiller || (filler.isEmpty() && lines > 1);
                        } else if (filler.indexOf(block[i]) >= 0) {
                            hasFiller = true;
                        } else {
                            return hasRows ? lineEnd : -1;
                        }
                    }
                }
            }
            return -1;
        }

        private Path newCopy() {
            Path copy = workFolder.resolve(UUID.randomUUID() + ".text");
            context.onClose(() -> copy.toFile().delete());
            return copy;
        }

        /** A small gzip file can hold any amount of text, and other statements need the disk too. */
        private long room() {
            return workFolder.toFile().getUsableSpace() / 4;
        }

        private void requireRoom(RawFile file, long characters, long room) {
            context.demand().throwIfCancelled();
            if (characters > room) {
                throw LakehouseError.CACHE_TOO_SMALL.with(
                        "File '" + file.path()
                                + "' cannot be read: its local copy would take more than a quarter of the free space in the cache folder.");
            }
        }
    }
}
