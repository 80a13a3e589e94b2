package io.lakeport.execution.duckdb;

import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.LimitError;
import java.util.HashMap;
import java.util.Map;

/** How many bytes the scratch tables of each login hold. */
final class ScratchQuota {
    private final long share;
    private final Map<String, Charge> byTable = new HashMap<>();
    private final Map<String, Long> byLogin = new HashMap<>();

    private record Charge(String login, long bytes) {}

    ScratchQuota(long share) {
        this.share = share;
    }

    synchronized long left(String login) {
        return share - byLogin.getOrDefault(login, 0L);
    }

    synchronized long sizeOf(String table) {
        Charge charge = byTable.get(table);
        return charge == null ? 0 : charge.bytes();
    }

    /** Notes the table's new size, unless that would be too much. */
    synchronized void charge(String table, String login, long bytes) {
        if (bytes - sizeOf(table) > left(login)) {
            throw exceeded();
        }
        restore(table, login, bytes);
    }

    /** Notes a size that the table had before, and has again. */
    synchronized void restore(String table, String login, long bytes) {
        release(table);
        byTable.put(table, new Charge(login, bytes));
        byLogin.merge(login, bytes, Long::sum);
    }

    SqlException exceeded() {
        return LimitError.SCRATCH.beyond(share);
    }

    synchronized void chargeCopy(String original, String copy) {
        Charge charge = byTable.get(original);
        if (charge != null) {
            charge(copy, charge.login(), charge.bytes());
        }
    }

    synchronized void release(String table) {
        Charge charge = byTable.remove(table);
        if (charge != null && byLogin.merge(charge.login(), -charge.bytes(), Long::sum) == 0) {
            byLogin.remove(charge.login());
        }
    }
}
