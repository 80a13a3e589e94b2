package io.lakeport.catalog.script;

import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.state.Grant;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A database's definitions and rights as T-SQL that can be run again. The same state always gives the same text. */
public final class DatabaseScript {
    private static final String START =
            "SET ANSI_NULLS ON;\nSET QUOTED_IDENTIFIER ON;\nSET XACT_ABORT ON;\nBEGIN TRANSACTION;";

    /** SSMS goes on after an error, and must not change rights and protections outside the transaction. */
    private static final String CHECK =
            "IF @@TRANCOUNT = 0 THROW 50000, 'An earlier batch failed, so no rights are given.', 1;";

    private DatabaseScript() {}

    /** The batches, in order. */
    public static CatalogView<String> of(VisibleCatalog catalog) {
        requireWholeView(catalog);
        PrincipalScript principals = new PrincipalScript(catalog);
        ModuleScript modules = new ModuleScript(catalog);
        TableScript tables = new TableScript(catalog);
        RightsScript rights = new RightsScript(catalog);
        List<String> batches = new ArrayList<>(List.of(START));
        batches.addAll(principals.definitions());
        batches.add(lines(modules.schemas()));
        batches.addAll(modules.types());
        batches.add(lines(tables.types()));
        batches.addAll(modules.definitions());
        batches.add(lines(List.of(
                CHECK,
                lines(tables.keys()),
                lines(tables.masks()),
                lines(tables.policies()),
                lines(rights.owners()),
                lines(modules.limitedSchemas()),
                lines(rights.permissions()),
                lines(principals.memberships()),
                lines(new PropertyScript(catalog).properties()),
                lines(new CheckScript(catalog).checks()),
                "EXEC sys.sp_keep_protections;",
                "COMMIT;")));
        return CatalogView.result(
                        batches.stream().filter(batch -> !batch.isEmpty()).toList())
                .column("batch", TsqlType.NVARCHAR_MAX, Quoting::batch);
    }

    /** What the script would state, in an order in which it can be dropped. */
    public static CatalogView<?> items(VisibleCatalog catalog) {
        requireWholeView(catalog);
        return CatalogView.result(Stream.of(
                                new CheckScript(catalog).items(),
                                new PropertyScript(catalog).items(),
                                new TableScript(catalog).items(),
                                new RightsScript(catalog).items(),
                                new ModuleScript(catalog).items(),
                                new PrincipalScript(catalog).items())
                        .flatMap(items -> items)
                        .sorted(Comparator.comparing(Item::kind))
                        .toList())
                .column(
                        "kind",
                        TsqlType.SYSNAME,
                        item -> item.kind().name().toLowerCase(Locale.ROOT).replace('_', ' '))
                .column("name", TsqlType.NVARCHAR_MAX, Item::name)
                .column("definition", TsqlType.NVARCHAR_MAX, Item::definition)
                .column("drop_statement", TsqlType.NVARCHAR_MAX, Item::drop)
                .column("is_dropped_first", TsqlType.BIT, item -> item.kind().isDroppedFirst());
    }

    /** A part of the truth would be a wrong script, so it takes control of the database. */
    public static void requireWholeView(VisibleCatalog catalog) {
        catalog.rights().require(Permission.CONTROL);
        if (hasHiddenPart(catalog)) {
            throw AccessError.DATABASE_DENIED.with(
                    Permission.VIEW_DEFINITION.sqlName(), catalog.database().name());
        }
    }

    /** A DENY beats control of the database. */
    private static boolean hasHiddenPart(VisibleCatalog catalog) {
        return catalog.access().state().all(Grant.class).stream()
                .filter(grant -> grant.denies()
                        && grant.on().database().equals(catalog.database().name()))
                .anyMatch(grant -> !catalog.rights().has(Permission.VIEW_DEFINITION, grant.on()));
    }

    private static String lines(List<String> statements) {
        return statements.stream().filter(statement -> !statement.isEmpty()).collect(Collectors.joining("\n"));
    }
}
