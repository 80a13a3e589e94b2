package io.lakeport.wire.tds;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.sqlserver.jdbc.SQLServerPreparedStatement;
import io.lakeport.session.api.Argument;
import io.lakeport.tsql.result.BoxedVector;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import io.lakeport.wire.tds.packet.TdsDialect;
import io.lakeport.wire.tds.type.WireType;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Real drivers are the second opinion on every type's bytes, in both directions. */
class TypesTest {
    private static final String LONG_TEXT = "blå😀".repeat(9000);
    private static final String GUID = "01234567-89AB-CDEF-8123-456789ABCDEF";
    private static FakeEndpoint endpoint;
    private static Connection mssql;
    private static Connection jtds;

    record Sample(TsqlType type, Object content, String text) {
        Value value() {
            return new Value(type, content);
        }

        @Override
        public String toString() {
            return type.toString();
        }
    }

    @BeforeAll
    static void start(@TempDir Path state) throws SQLException {
        endpoint = new FakeEndpoint(state);
        mssql = endpoint.connect();
        jtds = endpoint.connectWithJtds();
    }

    @AfterAll
    static void stop() {
        endpoint.close();
    }

    static Stream<Sample> samples() {
        return Stream.of(
                new Sample(TsqlType.BIT, true, "1"),
                new Sample(TsqlType.TINYINT, 255L, "255"),
                new Sample(TsqlType.SMALLINT, -32768L, "-32768"),
                new Sample(TsqlType.INT, -2147483648L, "-2147483648"),
                new Sample(TsqlType.BIGINT, Long.MIN_VALUE, "-9223372036854775808"),
                new Sample(TsqlType.REAL, 1.5, "1.5"),
                new Sample(TsqlType.FLOAT, -0.1, "-0.1"),
                number(TsqlType.SMALLMONEY, "-214748.3648"),
                number(TsqlType.MONEY, "-922337203685477.5807"),
                number(TsqlType.decimal(9, 2), "-9999999.99"),
                number(TsqlType.decimal(18, 0), "999999999999999999"),
                number(TsqlType.decimal(19, 1), "-999999999999999999.9"),
                number(TsqlType.decimal(28, 4), "0.0001"),
                number(TsqlType.decimal(38, 2), "-" + "9".repeat(36) + ".99"),
                new Sample(TsqlType.DATE, LocalDate.of(9999, 12, 31), "9999-12-31"),
                new Sample(TsqlType.time(0), LocalTime.of(23, 59, 59), "23:59:59"),
                new Sample(TsqlType.time(3), LocalTime.parse("23:59:59.999"), "23:59:59.999"),
                moment(TsqlType.datetime2(7), "9999-12-31 23:59:59.9999999"),
                moment(TsqlType.datetime2(6), "0001-01-01 00:00:00.000001"),
                new Sample(
                        TsqlType.DATETIME,
                        LocalDateTime.parse("1753-01-01T23:59:59.996667"),
                        "1753-01-01 23:59:59.997"),
                new Sample(TsqlType.SMALLDATETIME, LocalDateTime.parse("2079-06-06T23:59"), "2079-06-06 23:59:00.0"),
                new Sample(
                        TsqlType.datetimeoffset(3),
                        OffsetDateTime.parse("2024-02-29T23:30:00.123-03:30"),
                        "2024-02-29 23:30:00.123 -03:30"),
                new Sample(TsqlType.UNIQUEIDENTIFIER, UUID.fromString(GUID), GUID),
                text(TsqlType.varchar(8), "blå😀"),
                text(TsqlType.varchar(8000), "x".repeat(8000)),
                text(TsqlType.sized(TypeKind.CHAR, 3), "a  "),
                text(TsqlType.sized(TypeKind.NCHAR, 2), "å "),
                text(TsqlType.nvarchar(5), "blå😀"),
                text(TsqlType.varchar(1), ""),
                text(TsqlType.VARCHAR_MAX, ""),
                text(TsqlType.VARCHAR_MAX, LONG_TEXT),
                text(TsqlType.NVARCHAR_MAX, LONG_TEXT),
                new Sample(TsqlType.sized(TypeKind.BINARY, 2), new byte[] {1, -1}, "01FF"),
                new Sample(TsqlType.varbinary(9), new byte[] {0}, "00"),
                new Sample(TsqlType.VARBINARY_MAX, new byte[20_000], "00".repeat(20_000)));
    }

    @ParameterizedTest
    @MethodSource("samples")
    void microsoftsDriverReadsEachType(Sample sample) throws SQLException {
        ResultSet rows = select(mssql, new Value(sample.type(), null), sample.value());

        assertThat(rows.getMetaData().getColumnTypeName(2))
                .isEqualTo(sample.type().kind().sqlName());
        assertThat(rows.getString(1)).isNull();
        assertThat(rows.getString(2)).isEqualTo(sample.text());
    }

    @ParameterizedTest
    @MethodSource("samples")
    void aDriverOfTds71WithoutUtf8LosesNothing(Sample sample) throws SQLException {
        ResultSet rows = select(jtds, new Value(sample.type(), null), sample.value());

        assertThat(rows.getString(1)).isNull();
        assertThat(rows.getString(2)).isEqualTo(sample.text());
    }

    @Test
    void variantsKeepTheirBaseTypes() throws SQLException {
        ResultSet rows = select(
                mssql,
                variant(null),
                variant(Value.ofInt(11)),
                variant(new Value(TsqlType.SYSNAME, "SQL Azure")),
                variant(new Value(TsqlType.varchar(9), "blå")),
                variant(new Value(TsqlType.decimal(5, 2), new BigDecimal("-1.25"))),
                variant(new Value(TsqlType.datetime2(3), LocalDateTime.parse("2024-01-02T03:04:05.678"))),
                variant(new Value(TsqlType.varbinary(2), new byte[] {7})),
                new Value(TsqlType.NULL, null));

        List<Object> read = new ArrayList<>();
        for (int column = 1; column <= 7; column++) {
            read.add(rows.getObject(column));
        }
        assertThat(read)
                .containsExactly(
                        null,
                        11,
                        "SQL Azure",
                        "blå",
                        new BigDecimal("-1.25"),
                        Timestamp.valueOf("2024-01-02 03:04:05.678"),
                        new byte[] {7});
        assertThat(rows.getMetaData().getColumnTypeName(8)).isEqualTo("int");
    }

    @Test
    void aDecimalInAVariantHasTheFullLengthThatDotNetReads() {
        ByteBuf out = Unpooled.buffer();
        Value decimal = new Value(TsqlType.decimal(5, 2), new BigDecimal("1.25"));

        new WireType(TsqlType.SQL_VARIANT, false, new TdsDialect(TdsDialect.TDS_7_4, true))
                .writeValue(out, new BoxedVector(List.of(decimal)), 0);

        assertThat(ByteBufUtil.hexDump(out)).isEqualTo("15000000" + "6a020502" + "017d" + "00".repeat(15));
    }

    @Test
    void readsTheParametersOfMicrosoftsDriver() throws SQLException {
        OffsetDateTime zoned = OffsetDateTime.parse("2024-02-29T23:30:00.1234567-03:30");
        try (Connection connection =
                endpoint.connect("trustServerCertificate=true;sendStringParametersAsUnicode=false")) {
            var statement = (SQLServerPreparedStatement) connection.prepareStatement("?,".repeat(18));
            statement.setBoolean(1, true);
            statement.setByte(2, (byte) -1);
            statement.setShort(3, (short) -2);
            statement.setInt(4, -3);
            statement.setLong(5, Long.MIN_VALUE);
            statement.setFloat(6, 1.5f);
            statement.setDouble(7, -0.1);
            statement.setBigDecimal(8, new BigDecimal("-12345678901234567890.123"));
            statement.setString(9, "blå😀");
            statement.setNString(10, LONG_TEXT);
            statement.setNCharacterStream(11, new StringReader(LONG_TEXT));
            statement.setBytes(12, new byte[] {1, 2});
            statement.setObject(13, LocalDate.of(2024, 2, 29));
            statement.setObject(14, zoned.toLocalDateTime());
            statement.setObject(15, zoned);
            statement.setObject(16, UUID.fromString(GUID), microsoft.sql.Types.GUID);
            statement.setNull(17, Types.INTEGER);
            statement.setNull(18, Types.VARBINARY);

            assertThat(parametersOf(statement, 18))
                    .containsExactly(
                            true,
                            255L,
                            -2L,
                            -3L,
                            Long.MIN_VALUE,
                            1.5,
                            -0.1,
                            new BigDecimal("-12345678901234567890.123"),
                            "blå😀",
                            LONG_TEXT,
                            LONG_TEXT,
                            new byte[] {1, 2},
                            LocalDate.of(2024, 2, 29),
                            zoned.toLocalDateTime(),
                            zoned,
                            UUID.fromString(GUID),
                            null,
                            null);
        }
    }

    @Test
    void readsTheOlderParametersOfJtds() throws SQLException {
        PreparedStatement statement = jtds.prepareCall("{call report(?, ?, ?)}");
        statement.setString(1, LONG_TEXT);
        statement.setBytes(2, new byte[9000]);
        statement.setTimestamp(3, Timestamp.valueOf("1999-12-31 23:59:59.997"));

        assertThat(parametersOf(statement, 3))
                .containsExactly(LONG_TEXT, new byte[9000], LocalDateTime.parse("1999-12-31T23:59:59.996667"));
    }

    private static List<Object> parametersOf(PreparedStatement statement, int count) throws SQLException {
        List<Argument> seen = new ArrayList<>();
        endpoint.procedure = (arguments, response) -> seen.addAll(arguments);
        statement.execute();
        return seen.stream()
                .skip(seen.size() - count)
                .map(argument -> argument.value().content())
                .toList();
    }

    private static ResultSet select(Connection connection, Value... row) throws SQLException {
        endpoint.batches.put("row", (response, cancellation) -> FakeEndpoint.select(response, List.of(row)));
        ResultSet rows = connection.createStatement().executeQuery("row");
        assertThat(rows.next()).isTrue();
        return rows;
    }

    private static Value variant(Value content) {
        return new Value(TsqlType.SQL_VARIANT, content);
    }

    private static Sample number(TsqlType type, String text) {
        return new Sample(type, new BigDecimal(text), text);
    }

    private static Sample moment(TsqlType type, String text) {
        return new Sample(type, LocalDateTime.parse(text.replace(' ', 'T')), text);
    }

    private static Sample text(TsqlType type, String text) {
        return new Sample(type, text, text);
    }
}
