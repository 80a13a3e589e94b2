package io.lakeport.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakeport.delta.type.DeltaType;
import io.lakeport.delta.type.Field;
import io.lakeport.schema.LakehouseSchema;
import io.lakeport.schema.RowTypes;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.lookup.LikePattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** This module as a library: a plain Calcite connection sees a lakehouse, with no server around it. */
class CalciteConnectionTest {
    @Test
    void seesTablesAndTheirRowTypes(@TempDir Path home) throws Exception {
        try (TestLakehouse lh = new TestLakehouse(home);
                Connection connection = DriverManager.getConnection("jdbc:calcite:")) {
            lh.create("t", "a");
            lh.create("sales/orders", "a");
            LakehouseSchema lakehouse = new LakehouseSchema(lh.lakehouse);
            SchemaPlus root = connection.unwrap(CalciteConnection.class).getRootSchema();
            for (String name : lakehouse.subSchemas().getNames(LikePattern.any())) {
                root.add(name, lakehouse.subSchemas().get(name));
            }

            assertThat(rows(connection.getMetaData().getTables(null, null, "%", new String[] {"TABLE"}), 2, 3))
                    .containsExactly("dbo t", "sales orders");
            assertThat(rows(connection.getMetaData().getColumns(null, "sales", "%", "%"), 3, 4, 6))
                    .containsExactly("orders id BIGINT");

            lh.create("sales/returns", "a");
            assertThat(lakehouse.subSchemas().get("sales").tables().get("returns"))
                    .isNotNull();
        }
    }

    @Test
    void keepsDigitsThatCalciteWouldCut() {
        List<Field> columns = List.of(
                Field.of("amount", new DeltaType.Decimal(38, 30)), Field.of("at", DeltaType.Primitive.TIMESTAMP));
        assertThat(RowTypes.of(columns)).hasToString("RecordType(DECIMAL(38, 30) amount, TIMESTAMP(6) at)");
    }

    private static List<String> rows(ResultSet result, int... columns) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (result) {
            while (result.next()) {
                StringJoiner row = new StringJoiner(" ");
                for (int column : columns) {
                    row.add(result.getString(column));
                }
                rows.add(row.toString());
            }
        }
        return rows;
    }
}
