package io.lakeport.catalog.system.functions;

import io.lakeport.catalog.system.SystemFacts;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.plan.Expr;
import io.lakeport.plan.RowFunction;
import io.lakeport.plan.functions.BuiltIns;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.functions.library.Library;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import io.lakeport.tsql.types.TsqlType;
import java.util.List;
import java.util.stream.IntStream;

/** All built-in functions: the library's, and those that look into the catalog. */
public final class SystemFunctions {
    public static final BuiltIns ALL = Library.BUILT_INS.plus(List.of(
            ActivityFunctions.class,
            ConnectionFunctions.class,
            IdentityFunctions.class,
            IndexFunctions.class,
            MetadataFunctions.class,
            PermissionFunctions.class,
            ProgressFunctions.class,
            PropertyFunctions.class,
            ServerFunctions.class,
            TypeFunctions.class));

    private SystemFunctions() {}

    /** Whether a default, check or computed column looks something up, with the rights of whoever adds a row. */
    public static boolean asksTheCatalog(TableDefinition table) {
        return table.findAll(Expression.Call.class).stream()
                .filter(call -> !call.arguments().isEmpty())
                .map(call -> call.name().last())
                .anyMatch(name -> ALL.function(name).isPresent()
                        && Library.BUILT_INS.function(name).isEmpty());
    }

    static SystemFacts facts(Call call) {
        return (SystemFacts) call.session();
    }

    static VisibleCatalog catalog(Call call) {
        return facts(call).catalog();
    }

    /** Looks something up for each row, from arguments of the given types. */
    static Expr lookUp(Call call, TsqlType result, List<TsqlType> parameters, RowFunction function) {
        List<Expr> arguments = IntStream.range(0, call.size())
                .mapToObj(i -> call.as(i, parameters.get(i)))
                .toList();
        return Expr.java(call.name() + " in " + call.session().database(), result, arguments, function);
    }
}
