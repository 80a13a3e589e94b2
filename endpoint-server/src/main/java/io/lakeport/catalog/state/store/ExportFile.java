package io.lakeport.catalog.state.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/** A state as one JSON file. Its checksum is of the content, so that another encoding or layout does no harm. */
record ExportFile(int format, List<Entry> entries) {
    private static final String MARK = "lakeportStateFormat";

    record Entry(String kind, String key, JsonNode value) {}

    private record Stored(int lakeportStateFormat, long checksum, List<Entry> entries) {}

    static ExportFile of(int format, Connection connection) throws SQLException {
        List<Entry> entries = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT kind, name, body FROM entity ORDER BY kind, name")) {
            while (rows.next()) {
                String kind = rows.getString(1);
                entries.add(new Entry(kind, rows.getString(2), EntityCodec.tree(kind, rows.getString(3))));
            }
        }
        return new ExportFile(format, entries);
    }

    static ExportFile read(Path file) throws IOException {
        try (InputStream bytes = Files.newInputStream(file)) {
            JsonNode root = EntityCodec.JSON.readTree(bytes);
            int format = root.path(MARK).asInt();
            if (format < 1) {
                throw new IOException("it is not an export of a Lakeport state");
            } else if (format > StateFormat.CURRENT.version()) {
                // Nothing else of a newer file can be relied on.
                return new ExportFile(format, List.of());
            }
            Stored stored = EntityCodec.JSON.treeToValue(root, Stored.class);
            ExportFile export = new ExportFile(format, stored.entries());
            if (export.checksum() != stored.checksum()) {
                throw new IOException("it is damaged, as its checksum does not match");
            }
            return export;
        } catch (JsonProcessingException e) {
            // The parser's message would quote the file, which holds the hashes of passwords.
            throw new IOException("it is damaged, or not an export of a Lakeport state");
        }
    }

    /** The file appears whole or not at all, and only its owner may read it, as with any temporary file. */
    void write(Path file) throws IOException {
        ByteBuffer json = ByteBuffer.wrap(EntityCodec.JSON
                .writerWithDefaultPrettyPrinter()
                .writeValueAsBytes(new Stored(format, checksum(), entries)));
        Path draft = Files.createTempFile(file.toAbsolutePath().resolveSibling("."), ".export", ".tmp");
        try {
            try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
                while (json.hasRemaining()) {
                    channel.write(json);
                }
                channel.force(true);
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private long checksum() throws JsonProcessingException {
        CRC32C sum = new CRC32C();
        sum.update(EntityCodec.JSON.writeValueAsString(entries).getBytes(StandardCharsets.UTF_8));
        return sum.getValue();
    }
}
