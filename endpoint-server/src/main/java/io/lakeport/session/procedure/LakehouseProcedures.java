package io.lakeport.session.procedure;

import static io.lakeport.session.procedure.BuiltInProcedure.text;

import io.lakeport.bind.scope.Relation;
import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.Namespace;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.views.LakehouseViews;
import io.lakeport.session.frame.ResultSender;
import io.lakeport.session.state.PointInTime;
import io.lakeport.sync.Lakehouse;
import io.lakeport.sync.TableStatus;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.syntax.Parser;
import io.lakeport.tsql.syntax.tree.Name;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;

/** The system procedures on the tables' logs. */
final class LakehouseProcedures {
    /** Gives the rows of {@code sys.lakehouse_tables} for what it has checked. */
    static final BuiltInProcedure REFRESH =
            new BuiltInProcedure("sp_refresh_metadata", "@table_name nvarchar(776) = NULL", frame -> {
                String name = text(frame, "@table_name");
                new ResultSender(frame)
                        .send(frame.evaluate(execution ->
                                name.isEmpty() ? refreshAll(execution.catalog()) : refresh(execution.catalog(), name)));
            });

    static final BuiltInProcedure REFRESH_AS_IN_FABRIC = new BuiltInProcedure(
            "sp_dw_refresh_ext_table",
            "@tablename nvarchar(776)",
            frame -> frame.evaluate(execution -> table(execution.catalog(), text(frame, "@tablename"))
                    .table()
                    .latest()));

    static final BuiltInProcedure HEALTH =
            new BuiltInProcedure("sp_get_table_health_metrics", "@table_name nvarchar(776)", frame -> {
                Name name = name(text(frame, "@table_name"));
                new ResultSender(frame)
                        .send(frame.evaluate(
                                execution -> execution.binder().history().health(name)));
            });

    static final BuiltInProcedure AS_OF = new BuiltInProcedure(
            "sp_set_as_of",
            "@timestamp datetimeoffset, @permanent bit = 0",
            frame -> frame.session()
                    .moveTo(new PointInTime(
                            (OffsetDateTime) frame.variables().get("@timestamp").content(),
                            Boolean.TRUE.equals(
                                    frame.variables().get("@permanent").content()))));

    private LakehouseProcedures() {}

    private static Relation refreshAll(VisibleCatalog catalog) {
        if (!catalog.rights().has(Permission.SELECT) && !catalog.rights().has(Permission.ALTER)) {
            throw AccessError.NOT_PERMITTED.with();
        }
        return listing(
                catalog, catalog.database().lakehouse().map(Lakehouse::refresh).orElse(List.of()));
    }

    private static Relation refresh(VisibleCatalog catalog, String name) {
        CatalogObject.Table table = table(catalog, name);
        return listing(
                catalog.other(table.database().name()).orElseThrow(),
                List.of(table.table().refresh()));
    }

    private static Relation listing(VisibleCatalog catalog, List<TableStatus> tables) {
        return CatalogProcedures.relation(LakehouseViews.tables(visible -> tables), catalog);
    }

    private static Name name(String written) {
        if (written.isBlank()) {
            throw QueryError.UNKNOWN_OBJECT.with("", "");
        }
        return Parser.parseName(written);
    }

    /** A table that the caller may not see is not told from one that is not there. */
    private static CatalogObject.Table table(VisibleCatalog catalog, String written) {
        Name name = name(written);
        Optional<VisibleCatalog> home =
                name.fromEnd(2).isEmpty() ? Optional.of(catalog) : catalog.other(name.fromEnd(2));
        return home.flatMap(
                        there -> new Namespace(there.database(), there.access().state())
                                .find(name, there.rights().defaultSchema())
                                .filter(found -> there.rights().sees(found.securable())))
                .filter(CatalogObject.Table.class::isInstance)
                .map(CatalogObject.Table.class::cast)
                .orElseThrow(() -> QueryError.UNKNOWN_OBJECT.with(name, ""));
    }
}
