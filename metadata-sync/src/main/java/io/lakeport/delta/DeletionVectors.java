package io.lakeport.delta;

import io.lakeport.delta.action.DeletionVector;
import io.lakeport.delta.action.LoggedPath;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.LakehouseException.Kind;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.UUID;
import java.util.zip.CRC32;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RoaringBitmap;

/** Reads the deletion vectors of one table (Delta protocol, Deletion Vector Format). */
record DeletionVectors(Sandbox storage, Location root) {
    private static final int PORTABLE_MAGIC = 1_681_511_377;
    private static final int NATIVE_MAGIC = 1_681_511_376;
    private static final int ENCODED_UUID_LENGTH = 20;
    private static final String Z85 =
            "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";

    /** The file that holds the vector; none for an inline one. */
    Optional<Location> file(DeletionVector vector) {
        String text = vector.pathOrInline();
        int prefix = text.length() - ENCODED_UUID_LENGTH;
        if (vector.storageType().equals("u") && prefix >= 0) {
            ByteBuffer id = ByteBuffer.wrap(decodeZ85(text.substring(prefix)));
            String name = "deletion_vector_" + new UUID(id.getLong(), id.getLong()) + ".bin";
            return Optional.of(root.resolve("./" + text.substring(0, prefix) + "/" + name));
        }
        return switch (vector.storageType()) {
            case "p" -> Optional.of(root.resolve(LoggedPath.decode(text)));
            case "i" -> Optional.empty();
            default -> throw Kind.CORRUPT_DELETION_VECTOR.because("its log describes a deletion vector wrongly");
        };
    }

    /** The positions, from the start of the data file, of the deleted rows. */
    RoaringBitmap read(DeletionVector vector, String dataFile) {
        Optional<Location> file = file(vector);
        try {
            ByteBuffer bytes = file.isPresent()
                    ? stored(file.get(), vector)
                    : ByteBuffer.wrap(decodeZ85(vector.pathOrInline()), 0, vector.sizeInBytes());
            RoaringBitmap rows = bitmap(bytes);
            if (rows.getLongCardinality() != vector.cardinality()) {
                throw new IOException("its row count differs from the log's");
            }
            requireAscending(rows, vector.cardinality());
            return rows;
        } catch (LakehouseException failure) {
            throw failure;
        } catch (IOException | RuntimeException malformed) {
            throw Kind.CORRUPT_DELETION_VECTOR.because(
                    "the deletion vector of " + dataFile + " in "
                            + file.map(Location::toString).orElse("the log") + " is damaged"
                            + (malformed instanceof IOException ? ": " + malformed.getMessage() : ""),
                    malformed);
        }
    }

    /** The library trusts the order and the counts that it reads, and an inline vector has no checksum. */
    private static void requireAscending(RoaringBitmap rows, long expected) throws IOException {
        long count = 0;
        long previous = -1;
        for (IntIterator each = rows.getIntIterator(); each.hasNext() && count <= expected; count++) {
            long row = Integer.toUnsignedLong(each.next());
            if (row <= previous || !rows.contains((int) row)) {
                throw new IOException("its rows are out of order");
            }
            previous = row;
        }
        if (count != expected) {
            throw new IOException("its row count differs from the log's");
        }
    }

    private ByteBuffer stored(Location file, DeletionVector vector) throws IOException {
        int size = vector.sizeInBytes();
        // The file's first byte is its format version, so no vector starts at 0.
        ByteBuffer framed = ByteBuffer.wrap(storage.read(file, Math.max(1, vector.offset()), size + 2 * Integer.BYTES));
        if (framed.limit() != size + 2 * Integer.BYTES || framed.getInt(0) != size) {
            throw new IOException("its size differs from the log's");
        }
        CRC32 checksum = new CRC32();
        checksum.update(framed.slice(Integer.BYTES, size));
        if ((int) checksum.getValue() != framed.getInt(Integer.BYTES + size)) {
            throw new IOException("its checksum is wrong");
        }
        return framed.slice(Integer.BYTES, size);
    }

    private static RoaringBitmap bitmap(ByteBuffer bytes) throws IOException {
        int magic = bytes.order(ByteOrder.LITTLE_ENDIAN).getInt();
        if (magic == Integer.reverseBytes(NATIVE_MAGIC)) {
            // The protocol's own inline example is written this way.
            bytes.order(ByteOrder.BIG_ENDIAN);
        } else if (magic != PORTABLE_MAGIC && magic != NATIVE_MAGIC) {
            throw new IOException("its format is unknown");
        }
        // There is one bitmap for every 2^32 rows; each follows its key, or in the native format its size.
        long bitmaps = magic == PORTABLE_MAGIC ? bytes.getLong() : bytes.getInt();
        RoaringBitmap rows = new RoaringBitmap();
        if (bitmaps != 0) {
            int keyOrSize = bytes.getInt();
            if (bitmaps != 1 || (magic == PORTABLE_MAGIC && keyOrSize != 0)) {
                throw new IOException("it names rows beyond 2^32");
            }
            rows.deserialize(bytes.slice());
        }
        return rows;
    }

    private static byte[] decodeZ85(String text) {
        if (text.length() % 5 != 0 || !text.chars().allMatch(digit -> Z85.indexOf(digit) >= 0)) {
            throw Kind.CORRUPT_DELETION_VECTOR.because("its log holds a deletion vector that is not valid Z85");
        }
        ByteBuffer bytes = ByteBuffer.allocate(text.length() / 5 * Integer.BYTES);
        int word = 0;
        for (int i = 0; i < text.length(); i++) {
            word = word * Z85.length() + Z85.indexOf(text.charAt(i));
            if (i % 5 == 4) {
                bytes.putInt(word);
                word = 0;
            }
        }
        return bytes.array();
    }
}
