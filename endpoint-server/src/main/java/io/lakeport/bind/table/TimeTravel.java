package io.lakeport.bind.table;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Environment;
import io.lakeport.bind.scope.Scope;
import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.Snapshots;
import io.lakeport.catalog.security.Access;
import io.lakeport.delta.Snapshot;
import io.lakeport.plan.Expr;
import io.lakeport.sync.LakehouseTable;
import io.lakeport.tsql.error.HistoryError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.TableSource.AsOf;
import io.lakeport.tsql.types.TsqlType;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Chooses the version of a table that a statement reads. */
public record TimeTravel(BindContext context, Scope scope) {
    /** A bisection's choice for a table that would be read as it is now. A security predicate still reads the present. */
    Optional<Long> pinned(CatalogObject.Table table, @Nullable AsOf asOf) {
        return asOf == null
                        && context.moment(scope) == null
                        && scope.environment().filtering().isEmpty()
                ? context.statement().session().pinnedVersion(table)
                : Optional.empty();
    }

    /** Null if the present is read. */
    @Nullable
    HistoryGuard guard(@Nullable AsOf asOf) {
        Access access = context.statement().access();
        if (asOf != null) {
            return new HistoryGuard(access, scope.environment().modules());
        }
        return context.moment(scope) == null ? null : new HistoryGuard(access, context.momentChooser());
    }

    /**
     * The present version. A transaction may keep to an earlier one, but never in a way that would show rows committed
     * after a withdrawal: a security predicate reads the newest, and a module that does a predicate's work keeps all its
     * tables as they were at its own first use.
     */
    public Snapshot current(LakehouseTable table) {
        Snapshots snapshots = context.statement().snapshots();
        if (!scope.environment().filtering().isEmpty()) {
            return snapshots.newest(table);
        } else if (!snapshots.outlastStatement()) {
            return snapshots.current(table);
        }
        return context.boundaries()
                .around(scope.environment())
                .map(module -> snapshots.currentFor(module, context.boundaries().tables(module), table))
                .orElseGet(() -> snapshots.current(table));
    }

    /** A table's own clause wins over the statement's hint and the session's moment. */
    Snapshot snapshot(LakehouseTable table, @Nullable AsOf asOf) {
        Snapshots snapshots = context.statement().snapshots();
        if (asOf != null
                && context.readsNothing()
                && !asOf.point().findAll(Expression.Variable.class).isEmpty()) {
            // A function is being defined, and its parameters have no values yet.
            return snapshots.current(table);
        } else if (asOf != null) {
            return asOf.version()
                    ? snapshots.at(table, version(asOf.point()))
                    : snapshots.at(table, moment(asOf.point(), scope.environment()));
        }
        Expression hint = context.moment(scope);
        return hint == null
                ? current(table)
                : snapshots.at(table, moment(hint, context.statement().environment()));
    }

    public long version(Expression written) {
        Expr number = context.expressions(Scope.root(scope.environment())).bind(written);
        boolean isWhole = number.type().isExactNumber() && number.type().scale() == 0;
        if (isWhole
                && context.evaluate(context.casts().implicit(number, TsqlType.BIGINT), scope)
                                .content()
                        instanceof Long version) {
            return version;
        }
        throw HistoryError.INVALID_VERSION.with();
    }

    /** A time without an offset is UTC. */
    public Instant moment(Expression written, Environment environment) {
        Expr time = context.expressions(Scope.root(environment)).bind(written);
        try {
            if (context.evaluate(context.casts().implicit(time, TsqlType.datetimeoffset(7)), scope)
                            .content()
                    instanceof OffsetDateTime moment) {
                return moment.toInstant();
            }
        } catch (SqlException notATime) {
            throw HistoryError.INVALID_TIMESTAMP.with().causedBy(notATime);
        }
        throw HistoryError.INVALID_TIMESTAMP.with();
    }
}
