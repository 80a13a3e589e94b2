package io.lakeport.wire.tds;

import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.wire.tds.login.Login7;
import io.lakeport.wire.tds.login.Prelogin;
import io.lakeport.wire.tds.packet.Message;
import io.lakeport.wire.tds.packet.Packet;
import io.lakeport.wire.tds.packet.TdsDialect;
import io.lakeport.wire.tds.request.TdsRequest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Jazzer's target for the decoders of TDS. The first byte is the message's type, and the second picks the dialect. */
public final class MessageFuzzer {
    private MessageFuzzer() {}

    public static void fuzzerInitialize() throws IOException {
        List<SampleMessage> samples = new ArrayList<>(SampleMessage.REQUESTS);
        samples.addAll(List.of(SampleMessage.PRELOGIN, SampleMessage.LOGIN));
        for (SampleMessage sample : samples) {
            byte[] payload = sample.payload(1);
            ByteBuffer seed = ByteBuffer.allocate(2 + payload.length).put((byte) sample.type());
            Files.write(
                    Path.of("seed-" + samples.indexOf(sample)),
                    seed.put(2, payload).array());
        }
    }

    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length < 2) {
            return;
        }
        Message message = new Message(
                input[0],
                Message.Reset.NONE,
                false,
                null,
                Arrays.copyOfRange(input, 2, input.length),
                MemoryContext.UNCOUNTED);
        TdsDialect dialect =
                new TdsDialect((input[1] & 1) == 0 ? TdsDialect.TDS_7_4 : TdsDialect.TDS_7_1, (input[1] & 2) == 0);
        try {
            switch (message.type()) {
                case Packet.PRELOGIN -> Prelogin.decode(message.reader());
                case Packet.LOGIN7 -> Login7.decode(message.reader());
                case Packet.ACCESS_TOKEN -> Login7.decodeAccessToken(message.reader());
                default -> {
                    if (TdsRequest.decode(message, dialect) instanceof TdsRequest.Bulk bulk) {
                        bulk.rows().rows().forEachRemaining(row -> {});
                    }
                }
            }
        } catch (SqlException refusal) {
            // The one right way to fail.
        }
    }
}
