package io.lakeport.wire.tds;

import io.lakeport.testing.TestServer;
import io.lakeport.wire.tds.packet.Packet;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * A valid message, written by hand from MS-TDS, for others to damage.
 *
 * @param hex the payload, in which {@code HANDLE} stands for what the preparation returns
 * @param preparation the request that has to come first, or null
 */
record SampleMessage(int type, String hex, SampleMessage preparation) {
    private static final String HEADERS = "16000000 12000000 0200 0000000000000000 01000000 ";
    private static final String OUTPUT = "00 01 26 04 00 ";
    private static final String HANDLE = "00 00 26 04 04 HANDLE ";
    private static final String QUERY = "SELECT n FROM (VALUES (1), (2), (3)) AS t(n)";

    /** Each is a type, a bar, and a value of it on the wire. */
    private static final List<String> PARAMETERS = List.of(
            "int|1F",
            "bit|68 01 01 01",
            "tinyint|30 07",
            "smallint|34 0700",
            "int|38 FEFFFFFF",
            "bigint|26 08 08 0100000000000000",
            "real|6D 04 04 0000803F",
            "float|3E 000000000000F03F",
            "money|6E 08 08 FFFFFFFF F0D8FFFF",
            "smallmoney|7A 10270000",
            "decimal(5,2)|6C 11 05 02 05 00 39300000",
            "smalldatetime|6F 04 04 0100 3D00",
            "datetime|3D FFFFFFFF 01000000",
            "date|28 03 010203",
            "time|29 00 03 100E00",
            "datetime2|2A 07 08 0102030405 010203",
            "datetimeoffset|2B 00 08 000000 010000 C4FF",
            "uniqueidentifier|24 10 10 000102030405060708090A0B0C0D0E0F",
            "char(2)|AF 0200 0904D00034 0200 6162",
            "varchar(3)|A7 0100 0904D00034 0100 80",
            "varchar(3)|27 03 02 6162",
            "varchar(max)|23 FFFFFF7F 0904002600 02000000 C3A5",
            "nchar(1)|EF 0200 0904D00034 0200 6100",
            "nvarchar(max)|63 FFFFFF7F 0904D00034 02000000 6100",
            "nvarchar(max)|E7 FFFF 0000000000 FEFFFFFFFFFFFFFF 01000000 61 01000000 00 00000000",
            "nvarchar(max)|F1 00 0400000000000000 04000000 FFFE6100 00000000",
            "binary(2)|AD 0200 0200 0102",
            "varbinary(9)|A5 0900 0200 0102",
            "varbinary(max)|22 FFFFFF7F 02000000 0102",
            "sql_variant|62 501F0000 06000000 38 00 07000000");

    static final SampleMessage PRELOGIN =
            new SampleMessage(Packet.PRELOGIN, "00 000B 0006 01 0011 0001 FF 090000000000 02", null);
    static final SampleMessage LOGIN = login();
    static final List<SampleMessage> REQUESTS = requests();

    byte[] payload(int handle) {
        return HexFormat.of().parseHex(hex.replace("HANDLE", int32(handle)).replace(" ", ""));
    }

    private static List<SampleMessage> requests() {
        SampleMessage cursor = call(2, OUTPUT + text(QUERY));
        SampleMessage prepared = call(11, OUTPUT + text("@p int") + text("SELECT @p + 1"));
        SampleMessage preparedCursor = call(3, OUTPUT + text("") + text(QUERY) + number(1));
        SampleMessage begun = batch("BEGIN TRANSACTION");
        List<SampleMessage> requests = new ArrayList<>(List.of(
                batch("SELECT 1 + 2 AS n, N'å' AS s; PRINT 'done'"),
                batch("DECLARE @n int = 2; IF @n > 1 SET NOCOUNT ON"),
                new SampleMessage(Packet.ATTENTION, "", null),
                new SampleMessage(
                        Packet.RPC,
                        HEADERS + "0A00" + utf16("sp_prepare") + "0000" + OUTPUT + text("") + text("SELECT 1")
                                + "FF FFFF 0A00 0000" + text("SELECT 2"),
                        null),
                prepared,
                call(12, HANDLE + number(5)).after(prepared),
                call(15, HANDLE).after(prepared),
                call(13, OUTPUT + text("@p int") + text("SELECT @p") + number(5)),
                call(2, OUTPUT + text(QUERY) + number(8) + number(1) + OUTPUT),
                call(4, HANDLE + OUTPUT + number(8) + number(1) + OUTPUT).after(preparedCursor),
                call(5, OUTPUT + OUTPUT + text("") + text(QUERY) + number(8) + number(1) + OUTPUT),
                call(7, HANDLE + number(2) + number(0) + number(2)).after(cursor),
                call(8, HANDLE + number(6) + OUTPUT).after(cursor),
                call(9, HANDLE).after(cursor),
                transaction("0500 02 00"),
                transaction("0700 00 01 00 00").after(begun),
                transaction("0800 00 00").after(begun),
                transaction("0900 02 6100").after(begun),
                new SampleMessage(
                        Packet.BULK_LOAD,
                        "81 0200 00000000 0900 26 04 01 6E00 00000000 0900 E7 1200 0904D00034 01 7300"
                                + "D1 04 07000000 0200 6100 D1 00 FFFF FD 0000 0000 0000000000000000",
                        batch("CREATE TABLE #t (n int, s nvarchar(9)); INSERT BULK #t (n int, s nvarchar(9))"))));
        for (String parameter : PARAMETERS) {
            String[] parts = parameter.split("\\|");
            requests.add(call(10, text("SELECT @p") + text("@p " + parts[0]) + "02" + utf16("@p") + "00" + parts[1]));
        }
        return List.copyOf(requests);
    }

    private static SampleMessage login() {
        StringBuilder password = new StringBuilder();
        for (byte plain : TestServer.PASSWORD.getBytes(StandardCharsets.UTF_16LE)) {
            password.append(HexFormat.of().toHexDigits((byte) ((plain << 4 | (plain & 0xFF) >> 4) ^ 0xA5)));
        }
        int userAt = 94;
        int passwordAt = userAt + 4;
        int databaseAt = passwordAt + password.length() / 2;
        int extensionAt = databaseAt + 2 * TestServer.DATABASE.length();
        return new SampleMessage(
                Packet.LOGIN7,
                int32(extensionAt + 10) + "04000074 00100000" + "00".repeat(12) + "00000010" + "00".repeat(8)
                        + field(userAt, 0) + field(userAt, 2) + field(passwordAt, TestServer.PASSWORD.length())
                        + field(0, 0).repeat(2) + field(extensionAt, 4)
                        + field(0, 0).repeat(2)
                        + field(databaseAt, TestServer.DATABASE.length()) + "00".repeat(22)
                        + utf16("sa") + password + utf16(TestServer.DATABASE)
                        + int32(extensionAt + 4) + "0A00000000 FF",
                null);
    }

    private SampleMessage after(SampleMessage first) {
        return new SampleMessage(type, hex, first);
    }

    private static SampleMessage batch(String sql) {
        return new SampleMessage(Packet.SQL_BATCH, HEADERS + utf16(sql), null);
    }

    private static SampleMessage transaction(String hex) {
        return new SampleMessage(Packet.TRANSACTION, HEADERS + hex, null);
    }

    private static SampleMessage call(int procedure, String arguments) {
        return new SampleMessage(Packet.RPC, HEADERS + "FFFF" + int16(procedure) + "0000" + arguments, null);
    }

    private static String text(String value) {
        return "00 00 E7 401F 0904D00034" + int16(2 * value.length()) + utf16(value);
    }

    private static String number(int value) {
        return "00 00 26 04 04" + int32(value);
    }

    private static String field(int offset, int length) {
        return int16(offset) + int16(length);
    }

    private static String utf16(String text) {
        return HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_16LE));
    }

    private static String int16(int value) {
        return int32(value).substring(0, 4);
    }

    private static String int32(int value) {
        return HexFormat.of().toHexDigits(Integer.reverseBytes(value));
    }
}
