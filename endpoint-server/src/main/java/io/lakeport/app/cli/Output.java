package io.lakeport.app.cli;

import io.lakeport.config.StartException;
import io.lakeport.tsql.result.Column;
import io.lakeport.wire.output.FileFormat;
import io.lakeport.wire.output.Format;
import io.lakeport.wire.output.ResultFile;
import io.lakeport.wire.output.RowPrinter;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Where a command's results go. A file appears under its name only once it is whole. */
final class Output implements AutoCloseable {
    enum Kind {
        TABLE,
        CSV,
        JSON,
        XLSX,
        PARQUET
    }

    private final Terminal terminal;
    private final Kind kind;
    private final boolean raw;
    private final @Nullable Draft draft;
    private final PrintWriter text;
    private final @Nullable ResultFile typed;
    private boolean hasResult;

    private record Draft(Path target, Path path, OutputStream bytes) {
        static Draft of(Path target) throws IOException {
            if (Files.exists(target) && !Files.isRegularFile(target)) {
                throw new StartException("--output must name a file, which " + target + " is not.");
            }
            Path real = Files.exists(target) ? target.toRealPath() : target.toAbsolutePath();
            Path path = real.resolveSibling("." + UUID.randomUUID() + ".part");
            try {
                OutputStream bytes =
                        new BufferedOutputStream(Files.newOutputStream(path, StandardOpenOption.CREATE_NEW));
                // For Ctrl+C.
                path.toFile().deleteOnExit();
                if (Files.exists(real) && Files.getFileAttributeView(real, PosixFileAttributeView.class) != null) {
                    Files.setPosixFilePermissions(path, Files.getPosixFilePermissions(real));
                }
                return new Draft(real, path, bytes);
            } catch (FileSystemException e) {
                throw new StartException(target + " cannot be written: its folder is missing, or access is denied.", e);
            }
        }
    }

    /** @param file null for standard output */
    Output(Terminal terminal, Kind kind, boolean raw, @Nullable Path file) throws IOException {
        boolean isTyped = kind == Kind.XLSX || kind == Kind.PARQUET;
        if (isTyped && file == null) {
            throw new StartException("This format needs a file. Name it with --output.");
        }
        this.terminal = terminal;
        this.kind = kind;
        this.raw = raw;
        draft = file == null ? null : Draft.of(file);
        text = draft == null ? terminal.out() : new PrintWriter(draft.bytes(), false, StandardCharsets.UTF_8);
        typed = isTyped && draft != null ? FileFormat.valueOf(kind.name()).open(draft.bytes()) : null;
    }

    RowPrinter start(List<Column> columns) {
        if (hasResult && typed == null) {
            text.println();
        }
        hasResult = true;
        return typed != null
                ? typed.add(columns)
                : Format.valueOf(kind.name())
                        .start(text, columns.stream().map(Column::name).toList(), raw);
    }

    /** Called once all the SQL has run without an error. */
    void finish() throws IOException {
        terminal.checkOutput();
        if (draft == null) {
            return;
        }
        if (typed != null) {
            if (!hasResult) {
                throw new StartException("The SQL gave no result, so " + draft.target() + " was not written.");
            }
            typed.finish();
        }
        text.close();
        if (text.checkError()) {
            throw new IOException(draft.target() + " could not be written.");
        }
        Files.move(draft.path(), draft.target(), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void close() throws IOException {
        if (draft != null) {
            text.close();
            Files.deleteIfExists(draft.path());
        }
    }
}
