package io.lakeport.bind.expression;

import static java.util.Objects.requireNonNull;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Correlation;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.node.Plans;
import io.lakeport.plan.node.RowSource;
import io.lakeport.tsql.convert.TypeNames;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Expression.XmlMethod;
import io.lakeport.tsql.syntax.tree.TypeName;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;

/** Binds the methods of the {@code xml} type. */
public record XmlMethodBinder(BindContext context, Scope scope) {
    private static final Set<String> ALL_TEXT = Set.of(".", ".[1]", "(.)[1]", "/");
    private static final Set<String> FIRST_TEXT = Set.of("text()[1]", "(text())[1]", "./text()[1]", "(./text())[1]");

    Expr scalar(XmlMethod method) {
        return switch (method.kind()) {
            case VALUE -> value(method);
            case EXIST -> context.xml().exist(method.query(), operands(method, target(method)));
            case QUERY -> context.xml().query(method.query(), operands(method, target(method)));
            case NODES -> throw ServerError.UNSUPPORTED.with("The XML method nodes() outside FROM");
        };
    }

    /** The rows of {@code nodes}. */
    public Relation rows(XmlMethod method) {
        List<Expr> parts = context.xml().nodes(method.query(), operands(method, target(method)));
        RelNode rows = context.plans()
                .leaf(
                        new RowSource.Generated(Expr.nodes(parts)),
                        parts.stream().map(Expr::type).toList());
        return new Relation(
                Plans.project(rows, List.of(Expr.sql(TsqlType.XML_NODE, "{0} || {1}", Plans.columns(rows)))),
                List.of(new Column("node", TsqlType.XML_NODE, true)));
    }

    private Expr value(XmlMethod method) {
        TypeName written = requireNonNull(method.type());
        TsqlType type = TypeNames.resolve(written.name(), written.arguments(), TypeNames.DECLARED_LENGTH);
        String path = method.query().replace(" ", "");
        if (!(method.target() instanceof Expression.Subquery subquery
                && subquery.query().serialization() != null
                && !type.isBytes()
                && (ALL_TEXT.contains(path) || FIRST_TEXT.contains(path)))) {
            return context.xml().value(method.query(), operands(method, target(method)), type, context.casts());
        }
        // Scripts join strings this way, for which no XML need be written and parsed.
        Correlation edge = context.enter(scope);
        Relation result = context.queries().xmlText(subquery.query(), FIRST_TEXT.contains(path), edge.inside());
        Expr joined = edge.subQuery(result.types().get(0), Operation.SubQuery.Form.SCALAR, result.plan(), List.of());
        return joined.type().is(TypeKind.XML)
                ? context.xml().value(method.query(), List.of(joined), type, context.casts())
                : context.casts().explicit(joined, type);
    }

    private Expr target(XmlMethod method) {
        return context.expressions(scope).bind(method.target());
    }

    private List<Expr> operands(XmlMethod method, Expr target) {
        List<Expr> operands = new ArrayList<>(List.of(target));
        operands.addAll(context.expressions(scope).bindAll(method.arguments()));
        return operands;
    }
}
