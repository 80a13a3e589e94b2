package io.lakeport.wire.output;

import io.lakeport.tsql.result.Column;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** A workbook. Each result starts a sheet, and goes on in the next when that is full. */
final class XlsxFile implements ResultFile {
    private static final int CHARACTERS_HELD = 1 << 18;
    private static final int CHARACTERS_PER_CELL = 16;

    private final Workbook workbook;
    private int sheets;

    XlsxFile(OutputStream out) {
        workbook = new Workbook(out, "Lakeport", null);
    }

    @Override
    public RowPrinter add(List<Column> columns) {
        return new Sheets(columns.stream().map(XlsxColumn::new).toList());
    }

    @Override
    public void finish() {
        write(workbook::finish);
    }

    private interface Writing {
        void run() throws IOException;
    }

    private static void write(Writing writing) {
        try {
            writing.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    private final class Sheets implements RowPrinter {
        private final List<XlsxColumn> columns;
        private Worksheet sheet;
        private int nextRow = 1;
        private int firstHeld = 1;
        private long held;

        Sheets(List<XlsxColumn> columns) {
            this.columns = columns;
            sheet = newSheet(columns);
        }

        @Override
        public void row(List<Cell> cells) {
            if (nextRow == Worksheet.MAX_ROWS) {
                end();
                sheet = newSheet(columns);
                nextRow = 1;
                firstHeld = 1;
            }
            for (int i = 0; i < cells.size(); i++) {
                columns.get(i).put(sheet, nextRow, i, cells.get(i));
                held += CHARACTERS_PER_CELL + cells.get(i).text().length();
            }
            nextRow++;
            if (held > CHARACTERS_HELD) {
                formatHeld();
                write(sheet::flush);
            }
        }

        @Override
        public void end() {
            formatHeld();
            write(sheet::finish);
        }

        private void formatHeld() {
            for (int i = 0; i < columns.size() && firstHeld < nextRow; i++) {
                String format = columns.get(i).format();
                if (!format.isEmpty()) {
                    sheet.range(firstHeld, i, nextRow - 1, i)
                            .style()
                            .format(format)
                            .set();
                }
            }
            firstHeld = nextRow;
            held = 0;
        }
    }

    private Worksheet newSheet(List<XlsxColumn> columns) {
        Worksheet sheet = workbook.newWorksheet("Sheet" + ++sheets);
        sheet.freezePane(0, 1);
        for (int i = 0; i < columns.size(); i++) {
            columns.get(i).putHeading(sheet, i);
        }
        return sheet;
    }
}
