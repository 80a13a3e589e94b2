package io.lakeport.wire.console;

import com.google.common.primitives.Ints;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.result.Column;
import io.lakeport.wire.http.HttpReply;
import io.lakeport.wire.http.ReplyStream;
import io.lakeport.wire.output.FileFormat;
import io.lakeport.wire.output.Format;
import io.lakeport.wire.output.RowPrinter;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A kept result as a file. */
record Download(ResultSpool spool, ResultSpool.Result result, String extension) {
    private static final Logger LOG = LoggerFactory.getLogger(Download.class);
    private static final Set<String> EXTENSIONS = Set.of("csv", "xlsx", "parquet");

    /** Empty if there is no such result or format. */
    static Optional<HttpReply> of(ResultSpool spool, String number, String extension) {
        return Optional.ofNullable(Ints.tryParse(number))
                .filter(known -> EXTENSIONS.contains(extension))
                .flatMap(spool::result)
                .map(result -> new HttpReply(
                        200,
                        Map.of(
                                "Content-Type",
                                "application/octet-stream",
                                "Content-Disposition",
                                "attachment; filename=result." + extension),
                        new HttpReply.Streamed(new Download(spool, result, extension)::send)));
    }

    /** A failure ends the connection, so that the browser keeps no file that looks whole. */
    private void send(ReplyStream stream) {
        OutputStream out = new BufferedOutputStream(stream.asOutput(), 1 << 16);
        try {
            if (extension.equals("csv")) {
                PrintWriter text = new PrintWriter(out, false, StandardCharsets.UTF_8);
                // Without the byte order mark, Excel would not read it as UTF-8.
                text.print('\ufeff');
                write(Format.CSV.start(
                        text, result.columns().stream().map(Column::name).toList(), false));
                text.flush();
            } else {
                write(FileFormat.valueOf(extension.toUpperCase(Locale.ROOT)).start(out, result.columns()));
                out.flush();
            }
        } catch (IOException | UncheckedIOException | SqlException e) {
            LOG.info("A download from the console was given up: {}", e.getMessage());
            stream.abort();
        }
    }

    private void write(RowPrinter printer) throws IOException {
        spool.replay(result, printer::row);
        printer.end();
    }
}
