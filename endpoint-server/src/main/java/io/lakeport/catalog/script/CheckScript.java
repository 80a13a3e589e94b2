package io.lakeport.catalog.script;

import static io.lakeport.catalog.script.Quoting.text;

import io.lakeport.catalog.checks.Owners;
import io.lakeport.catalog.checks.VisibleChecks;
import io.lakeport.catalog.state.Check;
import io.lakeport.catalog.system.VisibleCatalog;
import java.util.List;
import java.util.stream.Stream;

/** Stored checks. One that is there already keeps its runs and its owner. */
record CheckScript(VisibleCatalog catalog) {
    List<String> checks() {
        return all().map(this::statement).toList();
    }

    Stream<Item> items() {
        return all().map(check -> new Item(
                Item.Kind.CHECK, check.name(), arguments(check), "EXEC sys.sp_drop_check " + text(check.name())));
    }

    private Stream<Check> all() {
        return VisibleChecks.checks(catalog.access(), catalog.database()).stream();
    }

    /** It names the owner, as the check would otherwise run with the rights of whoever runs the script. */
    private String statement(Check check) {
        String add = Owners.written(check, catalog.access().state())
                .map(owner -> "EXEC sys.sp_add_check " + arguments(check) + ", @owner = " + text(owner))
                .orElse("PRINT " + text("The check " + check.name() + " is left out, as its owner has been dropped."));
        return "IF EXISTS (SELECT 1 FROM sys.checks WHERE UPPER(name) = UPPER(" + text(check.name())
                + "))\n  EXEC sys.sp_alter_check " + arguments(check) + ";\nELSE " + add + ";";
    }

    private static String arguments(Check check) {
        return text(check.name()) + ", @query = " + text(check.query()) + ",\n    @schedule = " + text(check.schedule())
                + ", @time_zone = " + text(check.timeZone()) + ", @timeout = " + check.timeout() + ", @notify = "
                + text(String.join(",", check.destinations())) + ", @enabled = " + (check.enabled() ? 1 : 0);
    }
}
