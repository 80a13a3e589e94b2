package io.lakeport.catalog.system.views;

import io.lakeport.catalog.Database;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Scripts count rows of the catalog to make calendars and tallies, and come out short without SQL Server's numbers of
 * them. It has about 2,500 system objects, 12,000 system columns and 2,500 rows in {@code spt_values}.
 */
public final class Tallies {
    private static final int ROWS = 2800;
    private static final int NUMBERS = 2048;

    /** The names of internal tables that stand in for the system objects. Object browsers do not list that kind. */
    static final List<String> PLACEHOLDERS =
            IntStream.rangeClosed(1, ROWS).mapToObj(i -> "placeholder_" + i).toList();

    static final List<Column> PLACEHOLDER_COLUMNS = IntStream.rangeClosed(1, 4)
            .mapToObj(i -> new Column("placeholder_" + i, TsqlType.INT, true))
            .toList();

    /** Type P has the numbers from 0, each with its byte and bit in a bitmap. The other rows only make up the count. */
    private static final CatalogView<Integer> SPT_VALUES = CatalogView.over(
                    "dbo",
                    "spt_values",
                    catalog -> IntStream.range(0, ROWS).boxed().toList())
            .nullableColumn("name", TsqlType.nvarchar(35), row -> row < NUMBERS ? null : "placeholder")
            .column("number", TsqlType.INT, row -> row < NUMBERS ? row : -1)
            .column("type", TsqlType.sized(TypeKind.NCHAR, 3), row -> row < NUMBERS ? "P  " : "Z  ")
            .nullableColumn("low", TsqlType.INT, row -> row < NUMBERS ? row / Byte.SIZE + 1 : null)
            .nullableColumn("high", TsqlType.INT, row -> row < NUMBERS ? 1 << (row % Byte.SIZE) : null)
            .fixedColumns("status int NULL = 0");

    private Tallies() {}

    /** {@code master.dbo.spt_values}. In a lakehouse, that name is the user's. */
    public static Optional<CatalogView<?>> find(Database database, Name name) {
        boolean isNamed = database.equals(Database.MASTER)
                && name.last().equalsIgnoreCase(SPT_VALUES.name())
                && (name.fromEnd(1).isEmpty() || name.fromEnd(1).equalsIgnoreCase(SPT_VALUES.schema()));
        return isNamed ? Optional.of(SPT_VALUES) : Optional.empty();
    }
}
