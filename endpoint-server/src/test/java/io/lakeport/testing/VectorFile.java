package io.lakeport.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32;
import org.roaringbitmap.RoaringBitmap;

/** Writes deletion vectors (Delta protocol, Deletion Vector Format). */
public final class VectorFile {
    private static final int PORTABLE_MAGIC = 1_681_511_377;

    private VectorFile() {}

    /** Returns the descriptor for the log. */
    public static JsonNode write(Path file, RoaringBitmap rows) throws IOException {
        byte[] vector = vector(rows);
        return JsonNodeFactory.instance
                .objectNode()
                .put("storageType", "p")
                .put("pathOrInlineDv", Files.write(file, framed(vector)).toUri().toString())
                .put("offset", 1)
                .put("sizeInBytes", vector.length)
                .put("cardinality", rows.getCardinality());
    }

    public static byte[] vector(RoaringBitmap rows) {
        ByteBuffer vector =
                ByteBuffer.allocate(16 + rows.serializedSizeInBytes()).order(ByteOrder.LITTLE_ENDIAN);
        rows.serialize(vector.putInt(PORTABLE_MAGIC).putLong(1).putInt(0));
        return vector.array();
    }

    /** A file that holds this one vector. */
    public static byte[] framed(byte[] vector) {
        CRC32 checksum = new CRC32();
        checksum.update(vector);
        return ByteBuffer.allocate(9 + vector.length)
                .put((byte) 1)
                .putInt(vector.length)
                .put(vector)
                .putInt((int) checksum.getValue())
                .array();
    }
}
