package io.lakeport.session.state;

import io.lakeport.bind.scope.Environment;
import io.lakeport.session.api.Response;
import io.lakeport.session.cursor.ReadAhead;
import io.lakeport.tsql.error.ProgramError;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.result.Cancellation;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.CursorStatement.Direction;
import io.lakeport.tsql.types.Value;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A cursor. Whatever kind was asked for, it is static: opening it stores all its rows. */
public final class Cursor {

    /** Runs the cursor's query, in the request of whoever opens it. */
    public interface Source {
        ReadAhead read(Environment opener, Response response, Cancellation cancellation);
    }

    private final Source source;
    private final boolean scrolls;
    private final MemoryContext memory;
    private @Nullable ReadAhead rows;

    /** From 1; 0 is before the first row. */
    private long position;

    /** @param memory counts what the source keeps, until the cursor is deallocated */
    public Cursor(Source source, boolean scrolls, MemoryContext memory) {
        this.memory = memory;
        this.source = source;
        this.scrolls = scrolls;
    }

    public boolean isOpen() {
        return rows != null;
    }

    public List<Column> columns() {
        return openRows().source().columns();
    }

    public int size() {
        return (int) Math.min(openRows().source().size(), Integer.MAX_VALUE);
    }

    public void open(Environment opener, Response response, Cancellation cancellation) {
        if (isOpen()) {
            throw ProgramError.CURSOR_IS_OPEN.with();
        }
        rows = source.read(opener, response, cancellation);
        position = 0;
    }

    public Optional<List<Value>> fetch(Direction direction, long offset, Cancellation cancellation) {
        long size = openRows().source().size();
        if (direction != Direction.NEXT && !scrolls) {
            throw ProgramError.FORWARD_ONLY.with(direction.name().toLowerCase(Locale.ROOT));
        }
        long wanted = switch (direction) {
            case NEXT -> position + 1;
            case PRIOR -> position - 1;
            case FIRST -> 1;
            case LAST -> size;
            case ABSOLUTE -> offset < 0 ? size + 1 + offset : offset;
            case RELATIVE -> position + offset;
        };
        Optional<List<Value>> row = wanted < 1 || wanted > size
                ? Optional.empty()
                : Optional.of(openRows().row(wanted, cancellation));
        position = Math.max(0, Math.min(wanted, size + 1));
        return row;
    }

    public void close() {
        ReadAhead open = openRows();
        rows = null;
        open.close();
    }

    public void deallocate() {
        memory.close();
        if (isOpen()) {
            close();
        }
    }

    private ReadAhead openRows() {
        if (rows == null) {
            throw ProgramError.CURSOR_IS_CLOSED.with();
        }
        return rows;
    }
}
