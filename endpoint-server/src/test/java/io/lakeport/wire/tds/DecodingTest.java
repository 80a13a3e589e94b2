package io.lakeport.wire.tds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakeport.config.Limits;
import io.lakeport.session.api.Login;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.memory.HeapBudget;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import io.lakeport.wire.tds.login.Login7;
import io.lakeport.wire.tds.login.Prelogin;
import io.lakeport.wire.tds.packet.Message;
import io.lakeport.wire.tds.packet.MessageDecoder;
import io.lakeport.wire.tds.packet.MessageReader;
import io.lakeport.wire.tds.packet.Packet;
import io.lakeport.wire.tds.packet.TdsDialect;
import io.lakeport.wire.tds.request.TdsRequest;
import io.lakeport.wire.tds.type.ParameterDecoder;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Messages written by hand from MS-TDS: whole, cut short at every byte, and with bytes changed at random. */
class DecodingTest {
    private static final TdsDialect DIALECT = new TdsDialect(TdsDialect.TDS_7_4, true);
    private static final String HEADERS = "16000000 12000000 0200 0000000000000000 01000000 ";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            38 FEFFFFFF                                     | int               | -2
            26 08 00                                        | bigint            | null
            6E 08 08 FFFFFFFF F0D8FFFF                      | money             | -1.0000
            7A 10270000                                     | smallmoney        | 1.0000
            6C 11 05 02 05 00 39300000                      | decimal(5,2)      | -123.45
            6F 04 04 0100 3D00                              | smalldatetime     | 1900-01-02T01:01
            3D FFFFFFFF 01000000                            | datetime          | 1899-12-31T00:00:00.003333
            29 00 03 100E00                                 | time(0)           | 01:00
            2B 00 08 000000 010000 C4FF                     | datetimeoffset(0) | 0001-01-01T23:00-01:00
            A7 0100 0904D00034 0100 80                      | varchar(1)        | €
            23 FFFFFF7F 0904002600 02000000 C3A5            | varchar(max)      | å
            E7 FFFF 0000000000 FEFFFFFFFFFFFFFF 01000000 61 01000000 00 00000000 | nvarchar(max) | a
            F1 00 0400000000000000 04000000 FFFE6100 00000000 | nvarchar(max)   | a
            62 501F0000 06000000 38 00 07000000             | sql_variant       | Value[type=int, content=7]
            """)
    void parameters(String hex, String type, String content) {
        Value value = new ParameterDecoder(new MessageReader(bytes(hex)), DIALECT).read();

        assertThat(value.type()).hasToString(type);
        assertThat(String.valueOf(value.content())).isEqualTo(content);
        assertRobust(bytes(hex), damaged -> new ParameterDecoder(new MessageReader(damaged), DIALECT).read());
    }

    @ParameterizedTest
    @CsvSource({
        "28 03 FFFFFF, 8023",
        "6A 05 02 00 05 01 64000000, 8023",
        "A7 0100 0904002600 0100 FF, 8023",
        "29 08 00, 4002",
        "99, 4002",
        "F3, 4002",
        "F0, 40517"
    })
    void invalidParameters(String hex, int number) {
        assertFails(() -> new ParameterDecoder(new MessageReader(bytes(hex)), DIALECT).read(), number);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0500 05 00       | SET TRANSACTION ISOLATION LEVEL SNAPSHOT; BEGIN TRANSACTION;
            0700 00 01 00 00 | COMMIT TRANSACTION; BEGIN TRANSACTION;
            0800 02 5D00 00  | ROLLBACK TRANSACTION []]];
            0900 02 6100     | SAVE TRANSACTION [a];
            """)
    void transactionRequests(String hex, String sql) {
        assertThat(request(Packet.TRANSACTION, bytes(HEADERS + hex))).isEqualTo(new TdsRequest.Batch(sql));
        assertRobust(bytes(HEADERS + hex), damaged -> request(Packet.TRANSACTION, damaged));
    }

    @Test
    void callsByNumberAndByName() {
        TdsRequest request = request(Packet.RPC, bytes(HEADERS + "FFFF 0F00 0000 00 00 3801000000 FF 0100 7000 0000"));

        assertThat(((TdsRequest.Calls) request).calls())
                .extracting(TdsRequest.Call::procedure)
                .containsExactly("sp_unprepare", "p");
        assertRobust(bytes(HEADERS + "0100 7000 0000"), damaged -> request(Packet.RPC, damaged));
    }

    @Test
    void bulkLoad() {
        // The example of MS-TDS 4.10: one bit column, c1, and one row.
        byte[] message = bytes("81 0100 00000000 0500 32 02 6300 3100 D1 00 FD 0000 0000 0000000000000000");

        assertThat(((TdsRequest.Bulk) request(Packet.BULK_LOAD, message)).rows().rows())
                .toIterable()
                .containsExactly(List.of(new Value(TsqlType.BIT, false)));
        assertRobust(
                Arrays.copyOf(message, message.length - 13),
                damaged -> ((TdsRequest.Bulk) request(Packet.BULK_LOAD, damaged))
                        .rows()
                        .rows()
                        .next());
    }

    @Test
    void prelogin() {
        byte[] message = bytes("00 000B 0006 01 0011 0001 FF 090000000000 03");

        assertThat(Prelogin.decode(new MessageReader(message)))
                .isEqualTo(new Prelogin(Prelogin.Encryption.REQUIRED, Set.of(0, 1), false));
        assertRobust(message, damaged -> Prelogin.decode(new MessageReader(damaged)));
    }

    @Test
    void login() {
        byte[] message = bytes("6C000000 04000074 00100000" + "00".repeat(12) + "00000010" + "00".repeat(8)
                + "5E000000 5E000100 60000100 00000000 00000000 62000400" + "00".repeat(34)
                + "7500 B3A5 66000000 0A00000000 FF");

        Login7 login = Login7.decode(new MessageReader(message));

        assertThat(login.credentials()).isEqualTo(new Login.Password("u", "a"));
        assertThat(login.dialect()).isEqualTo(DIALECT);
        assertRobust(message, damaged -> Login7.decode(new MessageReader(damaged)));
    }

    @Test
    void packetsJoinWhereverTheBytesAreSplit() {
        EmbeddedChannel channel = new EmbeddedChannel(new MessageDecoder(Limits.DEFAULT.requests()));
        for (byte one : bytes("01 08 0009 0000 01 00 AA  01 03 0009 0000 02 00 BB")) {
            channel.writeInbound(Unpooled.wrappedBuffer(new byte[] {one}));
        }

        assertThat(channel.<Message>readInbound())
                .usingRecursiveComparison()
                .isEqualTo(new Message(
                        Packet.SQL_BATCH, Message.Reset.WHOLE, true, null, bytes("AABB"), MemoryContext.UNCOUNTED));
    }

    @Test
    void aLoginCannotGrowWithoutEnd() {
        EmbeddedChannel channel = new EmbeddedChannel(new MessageDecoder(Limits.DEFAULT.requests()));
        byte[] packet = Arrays.copyOf(bytes("10 00 7000"), 0x7000);

        assertThatThrownBy(() -> channel.writeInbound(Unpooled.wrappedBuffer(packet, packet, packet, packet, packet)))
                .hasMessageContaining("too large");
    }

    @Test
    void theRequestsOfALoginShareItsBudgetAndGiveItBack() {
        HeapBudget room = new HeapBudget(10_000_000, 1_000_000);
        EmbeddedChannel stalled = sendingLargeRequest(room);

        assertFails(finished(sendingLargeRequest(room))::reader, 701);

        stalled.advanceTimeBy(11, TimeUnit.MINUTES);
        stalled.runPendingTasks();
        assertThat(stalled.isOpen()).isFalse();
        assertThat(finished(sendingLargeRequest(room)).refusal()).isNull();
    }

    private static EmbeddedChannel sendingLargeRequest(HeapBudget room) {
        MessageDecoder decoder = new MessageDecoder(Limits.DEFAULT.requests());
        decoder.signedIn(() -> room.open("ann"));
        EmbeddedChannel channel = new EmbeddedChannel(decoder);
        for (int i = 0; i < 10; i++) {
            channel.writeInbound(Unpooled.wrappedBuffer(Arrays.copyOf(bytes("01 00 7000"), 0x7000)));
        }
        return channel;
    }

    private static Message finished(EmbeddedChannel channel) {
        channel.writeInbound(Unpooled.wrappedBuffer(bytes("01 01 0008 0000 00 00")));
        return channel.readInbound();
    }

    private static void assertRobust(byte[] message, Consumer<byte[]> decoder) {
        for (int length = 0; length < message.length; length++) {
            byte[] cut = Arrays.copyOf(message, length);
            assertFails(() -> decoder.accept(cut), 4002);
        }
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            byte[] damaged = message.clone();
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            try {
                decoder.accept(damaged);
            } catch (SqlException refusal) {
                assertThat(refusal.number()).isIn(4002, 8023, 40517);
            }
        }
    }

    private static void assertFails(Runnable action, int number) {
        assertThatThrownBy(action::run)
                .isInstanceOfSatisfying(
                        SqlException.class, e -> assertThat(e.number()).isEqualTo(number));
    }

    private static TdsRequest request(int type, byte[] payload) {
        return TdsRequest.decode(
                new Message(type, Message.Reset.NONE, false, null, payload, MemoryContext.UNCOUNTED), DIALECT);
    }

    private static byte[] bytes(String hex) {
        return HexFormat.of().parseHex(hex.replace(" ", ""));
    }
}
