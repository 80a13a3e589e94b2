package io.lakeport.wire.console;

import com.google.common.io.CountingOutputStream;
import io.lakeport.tsql.result.Column;
import io.lakeport.wire.output.Cell;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the results of one run in a private file, so that a download runs nothing again. */
final class ResultSpool implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ResultSpool.class);

    private static final List<Cell.Kind> KINDS = List.of(Cell.Kind.values());

    private final Space.Share share;
    private final Path file;
    private final CountingOutputStream counter;
    private final DataOutputStream out;
    private final Map<Integer, Result> whole = new ConcurrentHashMap<>();
    private @Nullable Result open;
    private int results;
    private long rows;
    private long taken;

    /** @param start where its rows begin in the file */
    record Result(List<Column> columns, long start, long rows) {}

    /** The folder for all spools, and how much of it one login may take. */
    static final class Space {
        private final Path folder;
        private final long perLogin;
        private final Map<String, AtomicLong> used = new ConcurrentHashMap<>();

        private record Share(AtomicLong used, long most) {}

        Space(Path folder, long perLogin) {
            this.folder = folder;
            this.perLogin = perLogin;
        }

        ResultSpool open(String login) {
            try {
                return new ResultSpool(
                        folder.resolve(UUID.randomUUID() + ".result"),
                        new Share(used.computeIfAbsent(login, absent -> new AtomicLong()), perLogin));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private ResultSpool(Path file, Space.Share share) throws IOException {
        this.file = file;
        this.share = share;
        counter = new CountingOutputStream(new BufferedOutputStream(Files.newOutputStream(file), 1 << 16));
        out = new DataOutputStream(counter);
    }

    void begin(List<Column> columns) {
        results++;
        rows = 0;
        open = new Result(columns, counter.getCount(), 0);
    }

    /** A result that finds no room is given up, and the query goes on. */
    void add(List<Cell> row) {
        if (open == null) {
            return;
        }
        try {
            for (Cell cell : row) {
                byte[] text = cell.text().getBytes(StandardCharsets.UTF_8);
                out.writeByte(KINDS.indexOf(cell.kind()));
                out.writeInt(text.length);
                out.write(text);
            }
            rows++;
            long used = share.used().addAndGet(counter.getCount() - taken);
            taken = counter.getCount();
            open = used > share.most() ? null : open;
        } catch (IOException e) {
            giveUp(e);
        }
    }

    void end() {
        try {
            out.flush();
            if (open != null) {
                whole.put(results - 1, new Result(open.columns(), open.start(), rows));
            }
            open = null;
        } catch (IOException e) {
            giveUp(e);
        }
    }

    /** The numbers, from 0, of the results that it has whole. */
    Set<Integer> kept() {
        return whole.keySet();
    }

    Optional<Result> result(int number) {
        return Optional.ofNullable(whole.get(number));
    }

    void replay(Result result, Consumer<List<Cell>> sink) throws IOException {
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file), 1 << 16))) {
            in.skipNBytes(result.start());
            for (long row = 0; row < result.rows(); row++) {
                List<Cell> cells = new ArrayList<>();
                while (cells.size() < result.columns().size()) {
                    cells.add(new Cell(
                            KINDS.get(in.readByte()), new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8)));
                }
                sink.accept(cells);
            }
        }
    }

    private void giveUp(IOException cause) {
        LOG.warn("A result of the console could not be kept for download", cause);
        open = null;
    }

    @Override
    public void close() {
        share.used().addAndGet(-taken);
        try (out) {
            Files.delete(file);
        } catch (IOException e) {
            LOG.warn("A result of the console could not be deleted", e);
        }
    }
}
