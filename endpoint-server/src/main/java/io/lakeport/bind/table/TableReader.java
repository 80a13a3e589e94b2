package io.lakeport.bind.table;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Environment;
import io.lakeport.bind.scope.Guard;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.ShortcutTargets;
import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.security.AliasProtection;
import io.lakeport.catalog.security.ColumnSet;
import io.lakeport.catalog.security.Disclosure;
import io.lakeport.catalog.security.MaskFunction;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.security.Protections;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.security.ShortcutRights;
import io.lakeport.catalog.state.ColumnKey;
import io.lakeport.catalog.state.Mask;
import io.lakeport.catalog.state.Policy;
import io.lakeport.catalog.state.store.AuditEvent;
import io.lakeport.catalog.system.DeclaredTypes;
import io.lakeport.delta.Snapshot;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.functions.library.json.StructFields;
import io.lakeport.plan.node.Barrier;
import io.lakeport.plan.node.NestedValue;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.operators.DeclaredCast;
import io.lakeport.remote.RemoteQuery;
import io.lakeport.remote.linked.source.SourceColumn;
import io.lakeport.remote.linked.source.SourceTable;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.error.server.LinkError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.types.TsqlType;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntConsumer;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** The only way from a plan to a table's rows: past its permissions, its security predicate and its masks. */
public final class TableReader {
    private final BindContext context;
    private final Environment environment;
    private final CatalogObject table;
    private final Access access;
    private final Guard guard;
    private final boolean history;
    private final Protections protections;

    /**
     * Checks what can be checked before the table's log is read.
     *
     * @param past null if only the present version is asked for
     */
    public TableReader(BindContext context, Scope scope, CatalogObject table, @Nullable HistoryGuard past) {
        this.context = context;
        this.table = table;
        history = past != null;
        environment = scope.environment();
        access = context.statement().access();
        protections = new Protections(access.state());
        guard = context.guard(scope, table);
        guard.require(Permission.SELECT);
        if (past != null) {
            past.refuseIfDenied(table, environment);
            if (!context.readsNothing() && !isTrusted()) {
                past.require(table, environment);
            }
        }
        context.statement().objects().noteTable(table.database().name(), this::isRestricted);
    }

    public Relation rows(Snapshot snapshot) {
        return protect(
                snapshot,
                new RowSource.Delta(snapshot, table.database().stringLength()),
                table.database().columns(snapshot));
    }

    /** A linked table's rows. Its security predicate is a barrier too, so the source is sent no condition of the caller's. */
    public Relation rows(SourceTable source) {
        RemoteQuery scan = table.database().link().orElseThrow().scan(source);
        // The table may change between the look at its columns and the query.
        List<Column> columns = source.columns().stream()
                .map(column -> new Column(column.name(), column.type(), true))
                .toList();
        Relation raw =
                new Relation(readable(context.plans().leaf(new RowSource.Remote(scan), scan.types()), source), columns);

        if (context.readsNothing()) {
            return raw;
        }
        AliasProtection.checkSpelling(access, table);
        context.noteRead(table.fullName());
        ColumnSet keys = ColumnSet.of(columns);
        RelNode rows =
                rowFilter().<RelNode>map(filter -> filtered(filter, raw, keys)).orElse(raw.plan());
        return visible(rows, columns, keys);
    }

    /**
     * Rows that start with the snapshot's columns, as the caller may see them.
     *
     * @param stored the source's columns, in the types of the log
     */
    public Relation protect(Snapshot snapshot, RowSource source, List<Column> stored) {
        ColumnSet keys = ColumnSet.of(snapshot);
        DeclaredTypes types = new DeclaredTypes(access.state(), table.database(), table.securable());
        List<Column> columns = types.apply(snapshot, stored);
        RelNode rows =
                context.plans().leaf(source, stored.stream().map(Column::type).toList());
        if (context.readsNothing()) {
            return new Relation(shown(rows, columns, List.of(), keys), columns);
        }
        admit(snapshot);
        snapshot.store().outside().requireAllowed(snapshot);
        Set<Integer> declared = types.byPosition(keys).keySet();
        Optional<Policy.Filter> filter = rowFilter();
        if (filter.isPresent()
                || (!declared.isEmpty() && table.database().stringLength().isPresent())) {
            LateLengthCheck lengths = new LateLengthCheck(context, table);
            Relation all = lengths.unchecked(source);
            rows = lengths.checked(
                    filter.isPresent() ? filtered(filter.get(), all, keys) : all.plan(), stored, declared);
        }
        return visible(rows, columns, keys);
    }

    private Optional<Policy.Filter> rowFilter() {
        return isTrusted() ? Optional.empty() : protections.activeFilter(table.securable());
    }

    /** @param rows those that have passed the security predicate */
    private Relation visible(RelNode rows, List<Column> columns, ColumnSet keys) {
        if (isTrusted()) {
            return new Relation(shown(rows, columns, List.of(), keys), columns);
        }
        Disclosure disclosure = context.statement().objects().disclosure();
        if (context.boundaries().hidesValues(environment, table)) {
            disclosure.noteHiddenValues();
        }
        rowFilter().ifPresent(applied -> disclosure.noteFiltered(table));
        List<Mask> masks = protections.masksFor(rights(), table.securable());
        IntConsumer notingMasks = position -> {
            if (isMasked(position, masks, keys)) {
                disclosure.noteMasked(table);
            }
        };
        return new Relation(
                shown(rows, columns, masks, keys),
                columns,
                guard.columns(keys, this::isDropped).andThen(notingMasks));
    }

    /** Lets the caller at a version, or at what the log says of it, and notes that in the audit log. */
    public void admit(Snapshot snapshot) {
        CatalogObject.Table delta = (CatalogObject.Table) table;
        AliasProtection.check(access, delta, snapshot, history);
        ShortcutRights shortcuts = new ShortcutRights(access);
        List<ShortcutTargets.Target> targets = shortcuts.targets(delta, snapshot);
        targets.stream()
                .filter(target -> !environment.isTrustedIn(target.database()))
                .forEach(target -> shortcuts.require(delta, snapshot, target, history));
        context.statement().objects().noteVersion(delta, snapshot);
        noteRead(table.fullName());
        targets.forEach(target -> noteRead(target.fullName()));
    }

    private void noteRead(String object) {
        context.noteRead(object);
        if (history) {
            context.noteRead(AuditEvent.Action.READ_HISTORY, object);
        }
    }

    private boolean isTrusted() {
        return environment.isTrustedIn(table.database());
    }

    private boolean isDropped(ColumnKey column) {
        return protections.isDropped(table.securable(), column);
    }

    /** Whether some row or value is kept from the caller, who then sees none of the log's counts and predicates. */
    public boolean isRestricted() {
        return protections.withholdCounts(rights(), table.securable());
    }

    /** A column that cannot be read fails only the queries that use it. */
    private RelNode readable(RelNode rows, SourceTable source) {
        List<Expr> values = Plans.columns(rows);
        for (int i = 0; i < values.size(); i++) {
            SourceColumn column = source.sourceColumns().get(i);
            if (column.obstacle().isPresent()) {
                values.set(
                        i,
                        Expr.failure(
                                column.column().type(),
                                LinkError.UNREADABLE_COLUMN.with(
                                        column.column().name(),
                                        table.fullName(),
                                        column.obstacle().get())));
            }
        }
        return Plans.project(rows, values);
    }

    private Rights rights() {
        return access.in(table.database().name());
    }

    private RelNode filtered(Policy.Filter filter, Relation all, ColumnSet keys) {
        return new Barrier(
                Plans.filter(all.plan(), new RowFilter(context, environment, table).condition(filter, all, keys)));
    }

    /**
     * The values in their declared types, and masked. Everything above sees only the masked values, so no condition, join
     * or order can tell the real ones.
     */
    private RelNode shown(RelNode rows, List<Column> columns, List<Mask> masks, ColumnSet keys) {
        List<Expr> values = Plans.columns(rows);
        for (int i = 0; i < values.size(); i++) {
            Expr stored = values.get(i);
            TsqlType type = columns.get(i).type();
            values.set(
                    i,
                    isMasked(i, masks, keys)
                            ? unchecked(stored, type)
                            : new DeclaredCast(stored.type(), type)
                                    .apply(
                                            stored,
                                            table.fullName(),
                                            columns.get(i).name()));
        }
        for (Mask mask : masks) {
            if (keys.positionOf(mask.column()).isEmpty() && !isDropped(mask.column())) {
                throw AccessError.PROTECTED_COLUMN_GONE.with(table.fullName());
            }
            for (int i = 0; i < keys.keys().size(); i++) {
                if (keys.covers(mask.column(), i)) {
                    Expr masked = mask(mask, values.get(i));
                    values.set(
                            i,
                            NestedValue.of(rows, i).isPresent() ? StructFields.masked(masked, values.get(i)) : masked);
                }
            }
        }
        return values.equals(Plans.columns(rows)) ? rows : Plans.project(rows, values);
    }

    private static boolean isMasked(int position, List<Mask> masks, ColumnSet keys) {
        return position < keys.keys().size() && masks.stream().anyMatch(mask -> keys.covers(mask.column(), position));
    }

    /** What a mask needs of a value. Whether the value fits its declared type would tell something of it. */
    private Expr unchecked(Expr stored, TsqlType type) {
        if (stored.type().equals(type) || (stored.type().isString() && type.isString())) {
            return stored.retyped(type);
        }
        Expr none = Expr.constant(type, null);
        return Logic.choose(Logic.isNull(stored), none, MaskFunction.blank(none, context.casts()));
    }

    private Expr mask(Mask mask, Expr column) {
        try {
            return MaskFunction.apply(mask.function(), mask.column().name(), column, context.casts());
        } catch (SqlException typeHasChanged) {
            return MaskFunction.blank(column, context.casts());
        }
    }
}
