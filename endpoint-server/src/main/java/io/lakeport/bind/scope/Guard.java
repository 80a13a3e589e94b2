package io.lakeport.bind.scope;

import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.security.ColumnSet;
import io.lakeport.catalog.security.ExecutionContext;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.security.Principals;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.state.ColumnKey;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.Securable;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.AccessError;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.Predicate;

/**
 * Checks the use of one object from one piece of text. The caller needs the permission, unless the text is a module
 * with the same owner in the same lakehouse: that is an ownership chain.
 */
public final class Guard {
    private final CatalogObject object;
    private final Securable securable;

    /** Those on whose word the use is allowed; any one will do. None is needed if it is empty. */
    private final List<Rights> sponsors;

    public Guard(Access access, Environment environment, CatalogObject object) {
        this(object, environment.isTrustedIn(object.database()) ? List.of() : sponsors(access, environment, object));
    }

    private Guard(CatalogObject object, List<Rights> sponsors) {
        this.object = object;
        this.sponsors = sponsors;
        securable = object.securable();
    }

    /** For binding a definition, which reads nothing. */
    static Guard open(CatalogObject object) {
        return new Guard(object, List.of());
    }

    /**
     * Someone who may define modules for another owner cannot use that to read what they may not: their module's chain
     * goes only as far as their own rights.
     */
    private static List<Rights> sponsors(Access access, Environment environment, CatalogObject object) {
        String database = object.database().name();
        Rights caller = access.enter(object.database());
        if (object instanceof CatalogObject.Defined used) {
            ExecutionContext.checkUse(access, used.module());
        }
        Module module = environment
                .module()
                .filter(text -> text.database().equals(database))
                .orElse(null);
        int owner = caller.ownerOf(object.securable());
        if (module == null || caller.ownerOf(Securable.of(module)) != owner) {
            return List.of(caller);
        } else if (module.author() == owner || module.author() == Principals.DBO) {
            return List.of();
        }
        Principals principals = caller.principals();
        return principals
                .byId(module.author())
                .map(author -> List.of(caller, new Rights(principals, List.of(author))))
                .orElse(List.of(caller));
    }

    /** The permission, on the whole object or on some of its columns. */
    public void require(Permission permission) {
        if (!sponsors.isEmpty()
                && sponsors.stream().noneMatch(rights -> rights.hasOnAnyColumn(permission, securable))) {
            throw denied(permission, object);
        }
    }

    /** Text that outlives its procedure's run, as a cursor's does, keeps its chain only while that may be run. */
    public static void requireStillRunnable(Access access, Environment text, Environment user) {
        text.modules().stream()
                .limit(1)
                .filter(first -> !user.modules().contains(first))
                .forEach(first -> new Guard(access, user, CatalogObject.Defined.in(access.catalog(), first))
                        .require(Permission.EXECUTE));
    }

    /** Whether the caller or the chain gives the permission on the whole object. */
    public boolean allows(Permission permission) {
        return sponsors.isEmpty() || sponsors.stream().anyMatch(rights -> rights.has(permission, securable));
    }

    public static SqlException denied(Permission permission, CatalogObject object) {
        return AccessError.OBJECT_DENIED.with(
                permission.sqlName(), object.name(), object.database().name(), object.schema());
    }

    public IntConsumer columns(ColumnSet columns) {
        return columns(columns, column -> false);
    }

    /**
     * Checks each column as the query names it.
     *
     * @param isDropped whether a column is known to be gone, and not merely missing under its name
     */
    public IntConsumer columns(ColumnSet columns, Predicate<ColumnKey> isDropped) {
        List<Rights> usable = sponsors.stream()
                .filter(rights -> rights.denials(Permission.SELECT, securable)
                        .noneMatch(denial -> denial.isOnColumn()
                                && columns.positionOf(denial.column()).isEmpty()
                                && !isDropped.test(denial.column())))
                .toList();
        if (usable.isEmpty() && !sponsors.isEmpty()) {
            // The denied column may be there under another name.
            throw AccessError.PROTECTED_COLUMN_GONE.with(object.fullName());
        }
        return position -> {
            boolean isExtra = position >= columns.keys().size();
            if (!isExtra
                    && !usable.isEmpty()
                    && usable.stream()
                            .noneMatch(rights -> columns.permits(rights, Permission.SELECT, securable, position))) {
                throw AccessError.COLUMN_DENIED.with(
                        columns.keys().get(position).name(),
                        object.name(),
                        object.database().name(),
                        object.schema());
            }
        };
    }
}
