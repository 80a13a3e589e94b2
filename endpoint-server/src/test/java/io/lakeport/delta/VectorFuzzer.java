package io.lakeport.delta;

import io.lakeport.delta.action.DeletionVector;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.LocalStorage;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import io.lakeport.testing.TestServer;
import io.lakeport.testing.VectorFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Jazzer's target for deletion vectors. Its input is a mode, the row count that the log gives, and then a vector (which
 * gets a right checksum), a whole file, or inline text.
 */
public final class VectorFuzzer {
    private static final int HEADER = 3;

    private static Path folder;
    private static DeletionVectors vectors;

    private VectorFuzzer() {}

    public static void fuzzerInitialize() throws IOException {
        folder = Files.createTempDirectory("lakeport-fuzz").toRealPath();
        Location root = Location.of(folder);
        vectors = new DeletionVectors(new Sandbox(new LocalStorage(), List.of(root)), root);
        RoaringBitmap few = RoaringBitmap.bitmapOf(3, 4, 70_000);
        RoaringBitmap runs = RoaringBitmap.bitmapOfRange(10, 300);
        runs.add(500L, 600L);
        seed(0, 3, VectorFile.vector(few));
        seed(0, 390, VectorFile.vector(runs));
        seed(1, 3, VectorFile.framed(VectorFile.vector(few)));
        // The protocol's example.
        seed(2, 6, "wi5b=000010000siXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L".getBytes(StandardCharsets.US_ASCII));
    }

    public static void fuzzerTearDown() {
        TestServer.delete(folder);
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        if (input.length < HEADER) {
            return;
        }
        int count = ByteBuffer.wrap(input).getChar(1);
        byte[] bytes = Arrays.copyOfRange(input, HEADER, input.length);
        DeletionVector vector;
        if (input[0] == 0 || input[0] == 1) {
            byte[] file = input[0] == 0 ? VectorFile.framed(bytes) : bytes;
            Files.write(folder.resolve("vector"), file);
            vector = new DeletionVector(
                    "p",
                    "vector",
                    1,
                    file.length < 5 ? -9 : ByteBuffer.wrap(file).getInt(1),
                    count);
        } else {
            vector = new DeletionVector("i", new String(bytes, StandardCharsets.UTF_8), 0, bytes.length / 5 * 4, count);
        }
        try {
            RoaringBitmap rows = vectors.read(vector, "data");
            int[] listed = rows.stream().toArray();
            if (IntStream.of(listed).distinct().filter(rows::contains).count() != count || listed.length != count) {
                throw new AssertionError("The vector was accepted, but does not hold " + count + " rows");
            }
        } catch (LakehouseException refusal) {
            // The one right way to fail.
        }
    }

    private static void seed(int mode, int count, byte[] bytes) throws IOException {
        ByteBuffer seed =
                ByteBuffer.allocate(HEADER + bytes.length).put((byte) mode).putChar((char) count);
        Files.write(Path.of("seed-" + mode + "-" + count), seed.put(bytes).array());
    }
}
