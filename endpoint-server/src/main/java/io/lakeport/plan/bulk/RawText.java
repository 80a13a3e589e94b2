package io.lakeport.plan.bulk;

import io.lakeport.sync.RawFile;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.FileError;
import java.io.EOFException;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** The characters of a raw file. A byte order mark wins over the options. */
public final class RawText extends FilterReader {
    /** Stands for bytes that are no text, so that whoever meets it can name the line. Unicode keeps it from being a character. */
    public static final char UNDECODABLE = '\uFFFF';

    private static final int BUFFER = 1 << 16;

    private final boolean isPlainUtf8;

    private RawText(InputStream bytes, Charset charset, boolean isPlainUtf8) {
        super(new InputStreamReader(
                bytes,
                charset.newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(String.valueOf(UNDECODABLE))));
        this.isPlainUtf8 = isPlainUtf8;
    }

    public static RawText open(RawFile file, BulkOptions options) throws IOException {
        boolean isGzipped =
                options.isGzipped() || file.name().toLowerCase(Locale.ROOT).endsWith(".gz");
        InputStream stored = file.open();
        try {
            BOMInputStream bytes = BOMInputStream.builder()
                    .setInputStream(isGzipped ? new GZIPInputStream(stored, BUFFER) : stored)
                    .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                    .get();
            Charset charset = bytes.hasBOM() ? Charset.forName(bytes.getBOMCharsetName()) : options.charset();
            return new RawText(
                    bytes,
                    charset,
                    !isGzipped
                            && charset.equals(StandardCharsets.UTF_8)
                            && !(bytes.hasBOM() && options.format() == BulkOptions.Format.JSONL));
        } catch (IOException | RuntimeException failure) {
            stored.close();
            throw failure;
        }
    }

    /** Whether DuckDB can decode the file itself. It takes no byte order mark before JSON. */
    public boolean isPlainUtf8() {
        return isPlainUtf8;
    }

    public static SqlException unreadable(RawFile file, IOException failure) {
        return FileError.MALFORMED
                .with(
                        file.path(),
                        failure instanceof ZipException || failure instanceof EOFException
                                ? "it is not a whole gzip file"
                                : "reading it failed: " + failure.getMessage())
                .causedBy(failure);
    }
}
