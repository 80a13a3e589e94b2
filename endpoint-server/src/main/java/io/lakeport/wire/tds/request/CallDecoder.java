package io.lakeport.wire.tds.request;

import io.lakeport.session.api.Argument;
import io.lakeport.tsql.error.server.WireError;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.wire.tds.packet.MessageReader;
import io.lakeport.wire.tds.packet.TdsDialect;
import io.lakeport.wire.tds.request.TdsRequest.Call;
import io.lakeport.wire.tds.type.ParameterDecoder;
import io.lakeport.wire.tds.type.TableDecoder;
import java.util.ArrayList;
import java.util.List;

/** Reads the calls of an RPC message (MS-TDS 2.2.6.6). */
record CallDecoder(MessageReader in, TdsDialect dialect, MemoryContext memory) {
    /** The procedures that clients call by number, from 1. */
    private static final List<String> NUMBERED = List.of(
            "sp_cursor",
            "sp_cursoropen",
            "sp_cursorprepare",
            "sp_cursorexecute",
            "sp_cursorprepexec",
            "sp_cursorunprepare",
            "sp_cursorfetch",
            "sp_cursoroption",
            "sp_cursorclose",
            "sp_executesql",
            "sp_prepare",
            "sp_execute",
            "sp_prepexec",
            "sp_prepexecrpc",
            "sp_unprepare");

    private static final int BY_NUMBER = 0xFFFF;
    private static final int OUTPUT = 0x01;
    private static final int DEFAULT = 0x02;
    private static final int MAX_PARAMETERS = 2100;

    /** A call or an argument, which on the wire may have only a few bytes. */
    private static final int BYTES_PER_ITEM = 128;

    List<Call> readAll() {
        int separator = dialect.since72() ? 0xFF : 0x80;
        List<Call> calls = new ArrayList<>();
        do {
            String procedure = procedure();
            in.skip(2);
            List<Argument> arguments = new ArrayList<>();
            while (in.remaining() > 0 && in.peek() != separator) {
                if (arguments.size() == MAX_PARAMETERS) {
                    throw WireError.TOO_MANY_PARAMETERS.with(MAX_PARAMETERS);
                }
                arguments.add(argument());
            }
            memory.add(BYTES_PER_ITEM * (1L + arguments.size()));
            calls.add(new Call(procedure, List.copyOf(arguments)));
            in.skip(Math.min(1, in.remaining()));
        } while (in.remaining() > 0);
        return calls;
    }

    private String procedure() {
        int length = in.uint16();
        if (length != BY_NUMBER) {
            return in.text(length);
        }
        int number = in.uint16();
        if (number < 1 || number > NUMBERED.size()) {
            throw MessageReader.malformed("no procedure has the number " + number);
        }
        return NUMBERED.get(number - 1);
    }

    private Argument argument() {
        String name = in.text(in.uint8());
        int status = in.uint8();
        TableDecoder table = new TableDecoder(in, dialect, memory);
        if (table.isNext()) {
            return Argument.of(name, table.read());
        }
        return new Argument(
                name, new ParameterDecoder(in, dialect).read(), (status & OUTPUT) != 0, (status & DEFAULT) != 0);
    }
}
