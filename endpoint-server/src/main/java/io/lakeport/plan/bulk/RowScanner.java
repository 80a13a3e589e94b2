package io.lakeport.plan.bulk;

import io.lakeport.sync.RawFile;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.FileError;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Splits a text into rows and fields by the options of {@code OPENROWSET}, whose terminators and escapes CSV libraries
 * lack. DuckDB reads the data; this reads headers and samples, finds the line of a fault, and feeds rewritten copies.
 */
final class RowScanner implements AutoCloseable {
    /** DuckDB's own limit. */
    private static final int LONGEST_ROW = 2_000_000;

    private static final int MOST_FIELDS = 16_384;

    private final RawFile file;
    private final BulkOptions options;
    private final RawText text;
    private final char[] buffer = new char[1 << 16];
    private final StringBuilder field = new StringBuilder();
    private final StringBuilder unquoted = new StringBuilder();
    private final BitSet special = new BitSet();
    private int at;
    private int end;
    private long passed;
    private long rowStart;
    private long line;
    private long nextLine = 1;

    RowScanner(RawFile file, BulkOptions options) {
        this.file = file;
        this.options = options;
        ("\r\n" + RawText.UNDECODABLE + options.fieldTerminator() + options.rowTerminator() + options.escape())
                .chars()
                .forEach(special::set);
        try {
            text = RawText.open(file, options);
        } catch (IOException failure) {
            throw RawText.unreadable(file, failure);
        }
    }

    /** Null at the end. An empty field is null, unless it is quoted. */
    @Nullable
    List<@Nullable String> next() {
        if (!has(1)) {
            return null;
        }
        line = nextLine;
        rowStart = position();
        unquoted.setLength(0);
        List<@Nullable String> row = new ArrayList<>();
        boolean goesOn = true;
        while (goesOn) {
            field.setLength(0);
            boolean isQuoted = opensQuote();
            if (isQuoted) {
                readQuoted();
            }
            int quotedLength = field.length();
            goesOn = readRest();
            unquoted.append(field, quotedLength, field.length());
            if (isQuoted && field.length() > quotedLength) {
                if (!field.substring(quotedLength).isBlank()) {
                    throw malformed("has text after the closing quote of column " + (row.size() + 1)
                            + ". Check FIELDTERMINATOR, FIELDQUOTE and ESCAPECHAR");
                }
                field.setLength(quotedLength);
            }
            row.add(field.isEmpty() && !isQuoted ? null : field.toString());
            if (row.size() > MOST_FIELDS) {
                throw malformed("has more than 16,384 columns. Check ROWTERMINATOR");
            }
        }
        return row;
    }

    /** The line on which the last row starts. */
    long line() {
        return line;
    }

    /** What the last row has outside quotes, without its terminators. */
    String unquoted() {
        return unquoted.toString();
    }

    /** How many characters have been read. */
    long position() {
        return passed + at;
    }

    SqlException malformed(String fault) {
        return FileError.MALFORMED.with(file.path(), "line " + line + " " + fault);
    }

    /** As DuckDB does, it allows a space before the quote. */
    private boolean opensQuote() {
        String quote = options.quote();
        return accept(quote) || (!quote.isEmpty() && !special.get(' ') && accept(" " + quote));
    }

    private void readQuoted() {
        while (true) {
            if (accept(options.quote())) {
                if (!accept(options.quote())) {
                    return;
                }
                field.append(options.quote());
            } else {
                accept(options.escape());
                if (!has(1)) {
                    throw malformed(
                            "opens a quote that is never closed. If quotes are plain text in this file, add FIELDQUOTE = ''");
                }
                take();
            }
        }
    }

    /** Reads past the field's terminator, and tells whether the row goes on. */
    private boolean readRest() {
        while (has(1)) {
            if (special.get(buffer[at])) {
                if (options.rowTerminator().isEmpty()
                        ? accept("\r\n") || accept("\n") || accept("\r")
                        : accept(options.rowTerminator())) {
                    nextLine++;
                    return false;
                } else if (accept(options.fieldTerminator())) {
                    return true;
                } else if (accept(options.escape()) && !has(1)) {
                    return false;
                }
            }
            take();
        }
        return false;
    }

    private void take() {
        char character = buffer[at++];
        if (character == '\0' && position() <= 2) {
            throw malformed("is not UTF-8 text. For UTF-16, add DATAFILETYPE = 'widechar'");
        } else if (character == RawText.UNDECODABLE) {
            line = nextLine;
            throw malformed("is not " + options.charset()
                    + " text. Name the file's encoding, for example with CODEPAGE = '1252'");
        } else if (position() - rowStart > LONGEST_ROW) {
            throw malformed("starts a row of more than 2 MB. Check FIELDQUOTE and ROWTERMINATOR");
        }
        nextLine += character == '\n' ? 1 : 0;
        field.append(character);
    }

    private boolean accept(String mark) {
        if (mark.isEmpty() || !has(mark.length())) {
            return false;
        }
        for (int i = 0; i < mark.length(); i++) {
            if (buffer[at + i] != mark.charAt(i)) {
                return false;
            }
        }
        at += mark.length();
        return true;
    }

    private boolean has(int count) {
        if (end - at < count) {
            System.arraycopy(buffer, at, buffer, 0, end - at);
            passed += at;
            end -= at;
            at = 0;
            try {
                end += IOUtils.read(text, buffer, end, buffer.length - end);
            } catch (IOException failure) {
                throw RawText.unreadable(file, failure);
            }
        }
        return end - at >= count;
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(text);
    }
}
