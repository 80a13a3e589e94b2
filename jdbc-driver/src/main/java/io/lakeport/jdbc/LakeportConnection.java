package io.lakeport.jdbc;

import com.microsoft.sqlserver.jdbc.SQLServerConnection;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.util.HashMap;
import java.util.Map;

/** Where a connection of this driver differs from one of Microsoft's. */
final class LakeportConnection {
    private LakeportConnection() {}

    static Connection over(Connection wire, String url) {
        PoolReset pool = new PoolReset((SQLServerConnection) wire);
        Overlay.Answer statement = call -> {
            Map<String, Overlay.Answer> answers = new HashMap<>();
            answers.put("getConnection", inner -> {
                inner.passOn();
                return call.receiver;
            });
            if (pool.noteStatement()) {
                answers.put("execute", inner -> {
                    pool.noteSetUp(inner.text(0));
                    return inner.passOn();
                });
            }
            return Overlay.of(call.method.getReturnType(), call.passOn(), answers);
        };
        return Overlay.of(
                Connection.class,
                wire,
                Map.of(
                        "createStatement",
                        statement,
                        "prepareStatement",
                        statement,
                        "prepareCall",
                        statement,
                        "clearWarnings",
                        call -> {
                            pool.noteWarningsCleared();
                            return call.passOn();
                        },
                        "endRequest",
                        call -> {
                            call.passOn();
                            pool.reset();
                            return null;
                        },
                        "isReadOnly",
                        call -> {
                            // It fails if the connection is closed.
                            call.passOn();
                            return true;
                        },
                        "getMetaData",
                        call -> LakeportMetaData.over(
                                (DatabaseMetaData) call.passOn(), (Connection) call.receiver, url)));
    }
}
