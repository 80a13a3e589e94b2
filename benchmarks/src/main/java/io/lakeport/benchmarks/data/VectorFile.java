package io.lakeport.benchmarks.data;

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
    /** The action that lets a table have them. */
    public static final String PROTOCOL = """
            {"protocol":{"minReaderVersion":3,"minWriterVersion":7,\
            "readerFeatures":["deletionVectors"],"writerFeatures":["deletionVectors"]}}""";

    private static final int PORTABLE_MAGIC = 1_681_511_377;

    private VectorFile() {}

    /** Writes a vector beside the data file, and returns its descriptor. */
    public static JsonNode write(Path file, RoaringBitmap rows) throws IOException {
        ByteBuffer bitmap =
                ByteBuffer.allocate(16 + rows.serializedSizeInBytes()).order(ByteOrder.LITTLE_ENDIAN);
        rows.serialize(bitmap.putInt(PORTABLE_MAGIC).putLong(1).putInt(0));
        CRC32 checksum = new CRC32();
        checksum.update(bitmap.array());
        ByteBuffer framed = ByteBuffer.allocate(9 + bitmap.capacity())
                .put((byte) 1)
                .putInt(bitmap.capacity())
                .put(bitmap.array())
                .putInt((int) checksum.getValue());
        String name = file.getFileName() + ".bin";
        Files.write(file.resolveSibling(name), framed.array());
        return JsonNodeFactory.instance
                .objectNode()
                .put("storageType", "p")
                .put("pathOrInlineDv", name)
                .put("offset", 1)
                .put("sizeInBytes", bitmap.capacity())
                .put("cardinality", rows.getCardinality());
    }
}
