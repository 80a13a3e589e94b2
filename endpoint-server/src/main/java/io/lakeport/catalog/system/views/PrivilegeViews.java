package io.lakeport.catalog.system.views;

import static io.lakeport.tsql.types.TsqlType.SYSNAME;
import static io.lakeport.tsql.types.TsqlType.varchar;

import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.state.Grant;
import io.lakeport.catalog.state.Principal;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.SchemaObject;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.VisibleCatalog.ObjectColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Rights on tables and columns, in the terms of the SQL standard. */
public final class PrivilegeViews {
    private static final Set<String> STANDARD = Set.of("SELECT", "INSERT", "UPDATE", "DELETE", "REFERENCES");

    /** @param column empty for the whole table */
    public record Privilege(
            SchemaObject table, String column, String grantor, String grantee, String name, boolean grantable) {
        public String isGrantable() {
            return grantable ? "YES" : "NO";
        }
    }

    static final CatalogView<Privilege> TABLE_PRIVILEGES = view("TABLE_PRIVILEGES", false);
    static final CatalogView<Privilege> COLUMN_PRIVILEGES = view("COLUMN_PRIVILEGES", true);

    private PrivilegeViews() {}

    /** What is granted on the table itself or on its columns, as far as {@code sys.database_permissions} shows it. */
    public static List<Privilege> granted(VisibleCatalog catalog, SchemaObject table) {
        List<Privilege> privileges = new ArrayList<>();
        for (Grant grant : catalog.access().state().find(Rights.GRANTS, table.securable())) {
            if (!grant.denies() && STANDARD.contains(grant.permission()) && SecurityViews.shows(catalog, grant)) {
                column(catalog, table, grant)
                        .ifPresent(column -> privileges.add(new Privilege(
                                table,
                                column,
                                user(catalog, grant.grantor()),
                                user(catalog, grant.grantee()),
                                grant.permission(),
                                grant.effect() == Grant.Effect.GRANT_WITH_GRANT_OPTION)));
            }
        }
        return privileges;
    }

    /** What the owner has without any grant. Nobody can change rows. */
    public static List<Privilege> owned(VisibleCatalog catalog, SchemaObject table) {
        String owner = user(catalog, catalog.ownerOf(table));
        return Stream.of("REFERENCES", "SELECT")
                .map(name -> new Privilege(table, "", owner, owner, name, true))
                .toList();
    }

    /** As {@code USER_NAME} gives it; empty for a user that the caller may not see. */
    public static String user(VisibleCatalog catalog, int id) {
        return catalog.rights()
                .principals()
                .byId(id)
                .filter(user -> SecurityViews.shows(catalog.rights(), user))
                .map(Principal::name)
                .orElse("");
    }

    private static Optional<String> column(VisibleCatalog catalog, SchemaObject table, Grant grant) {
        return !grant.isOnColumn()
                ? Optional.of("")
                : catalog.columns(table).stream()
                        .filter(column ->
                                column.all().positionOf(grant.column()).orElse(-1) == column.position() - 1)
                        .map(ObjectColumn::name)
                        .findFirst();
    }

    private static CatalogView<Privilege> view(String name, boolean onColumns) {
        return CatalogView.over(
                        InformationSchema.SCHEMA,
                        name,
                        catalog -> catalog.objects().stream()
                                .filter(SchemaObject::isTableOrView)
                                .flatMap(table -> granted(catalog, table).stream())
                                .filter(privilege -> privilege.column().isEmpty() != onColumns)
                                .toList())
                .nullableColumn("GRANTOR", SYSNAME, Privilege::grantor)
                .nullableColumn("GRANTEE", SYSNAME, Privilege::grantee)
                .with(view -> InformationSchema.names(view, "TABLE", Privilege::table))
                .with(view -> onColumns ? view.nullableColumn("COLUMN_NAME", SYSNAME, Privilege::column) : view)
                .nullableColumn("PRIVILEGE_TYPE", varchar(10), Privilege::name)
                .nullableColumn("IS_GRANTABLE", varchar(3), Privilege::isGrantable);
    }
}
