package io.lakeport.delta;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.lakeport.delta.action.DeletionVector;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.LocalStorage;
import io.lakeport.storage.Location;
import io.lakeport.storage.Sandbox;
import io.lakeport.testing.VectorFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bitmaps that break the Roaring format, under a checksum that is right. Each claims three rows. */
class DeletionVectorsTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            containers out of order | 3A300000 02000000 80000100 01000000 18000000 1C000000 0300 0400 7011
            a container twice       | 3A300000 02000000 01000100 01000000 18000000 1C000000 0300 0400 7011
            values out of order     | 3A300000 01000000 00000200 10000000 0500 0300 0400
            a value twice           | 3A300000 01000000 00000200 10000000 0300 0300 0400
            runs that overlap       | 3B300000 01 00000200 0200 03000100 04000000
            a negative size         | 3A300000 FFFFFFFF
            """)
    void areRefused(String fault, String bitmap, @TempDir Path folder) throws IOException {
        byte[] bytes = HexFormat.of().parseHex(("D1D33964 0100000000000000 00000000" + bitmap).replace(" ", ""));
        Files.write(folder.resolve("vector"), VectorFile.framed(bytes));
        Location root = Location.of(folder.toRealPath());
        DeletionVectors vectors = new DeletionVectors(new Sandbox(new LocalStorage(), List.of(root)), root);

        assertThatExceptionOfType(LakehouseException.class)
                .as(fault)
                .isThrownBy(() -> vectors.read(new DeletionVector("p", "vector", 1, bytes.length, 3), "data"))
                .withMessageContaining("is damaged");
    }
}
