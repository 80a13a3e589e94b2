package io.lakeport.bind.expression;

import io.lakeport.bind.scope.BindContext;
import io.lakeport.bind.scope.Correlation;
import io.lakeport.bind.scope.ExpressionBinding;
import io.lakeport.bind.scope.Relation;
import io.lakeport.bind.scope.Scope;
import io.lakeport.plan.Comparator;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Logic;
import io.lakeport.plan.Operation;
import io.lakeport.plan.functions.library.culture.Parsing;
import io.lakeport.plan.operators.Arithmetic;
import io.lakeport.plan.operators.Operator;
import io.lakeport.tsql.collation.Collations;
import io.lakeport.tsql.convert.TypeNames;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.TypeError;
import io.lakeport.tsql.syntax.primary.ClrMembers;
import io.lakeport.tsql.syntax.tree.Condition;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.TypeName;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.Collation.Strength;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds scalar expressions in one scope. */
public record ExpressionBinder(BindContext context, Scope scope)
        implements ExpressionBinding, Expression.Visitor<Expr> {
    @Override
    public Expr bind(Condition condition) {
        return new ConditionBinder(context, scope).bind(condition);
    }

    @Override
    public Expr bind(Expression expression) {
        context.spend();
        return context.told(expression, collated(context.known(expression).orElseGet(() -> expression.accept(this))));
    }

    @Override
    public Expr collated(Expr bound) {
        TsqlType type = bound.type();
        return type.isString() && type.strength() == Strength.DEFAULT
                ? bound.retyped(type.collated(databaseCollation(), Strength.DEFAULT))
                : bound;
    }

    @Override
    public Expr visit(Expression.Literal literal) {
        return Expr.literal(literal.value());
    }

    @Override
    public Expr visit(Expression.Variable variable) {
        return scope.variable(variable).withNullable(true);
    }

    @Override
    public Expr visit(Expression.ColumnReference column) {
        Name name = column.name();
        try {
            return scope.column(name);
        } catch (SqlException e) {
            if (!e.is(QueryError.UNBOUND_IDENTIFIER) || scope.columnIn(name).equals(name)) {
                throw e;
            }
            return new FieldBinder(context, scope)
                    .field(name)
                    .orElseThrow(() -> ClrMembers.refusal(name.last()).orElse(e));
        }
    }

    @Override
    public Expr visit(Expression.Call call) {
        return new CallBinder(context, scope).bind(call);
    }

    @Override
    public Expr visit(Expression.Unary unary) {
        Expr operand = bind(unary.operand());
        return switch (unary.operator()) {
            case PLUS -> operand;
            case MINUS -> new Arithmetic(context.casts(), context.ansi(scope).forgivesArithmetic()).negate(operand);
            case BITWISE_NOT -> new Arithmetic(context.casts()).complement(operand);
        };
    }

    @Override
    public Expr visit(Expression.Binary binary) {
        Operator operator = Operator.valueOf(binary.operator().name());
        return new AnsiOperators(context.casts(), context.ansi(scope))
                .apply(operator, bind(binary.left()), bind(binary.right()));
    }

    @Override
    public Expr visit(Expression.Case choice) {

        return firstMatch(
                choice.arms().stream().map(arm -> bind(arm.condition())).toList(),
                choice.arms().stream().map(Expression.When::result).toList(),
                choice.otherwise());
    }

    @Override
    public Expr visit(Expression.SimpleCase choice) {
        Expr operand = bind(choice.operand());
        AnsiOperators operators = new AnsiOperators(context.casts(), context.ansi(scope));
        return firstMatch(
                choice.arms().stream()
                        .map(arm -> operators.compare(
                                Comparator.EQUAL, choice.operand(), operand, arm.value(), bind(arm.value())))
                        .toList(),
                choice.arms().stream().map(Expression.WhenValue::result).toList(),
                choice.otherwise());
    }

    @Override
    public Expr visit(Expression.Cast cast) {
        Expr operand = bind(cast.operand());
        Expression style = cast.style();
        TsqlType type = resolve(cast.type())
                .collated(databaseCollation(), Strength.DEFAULT)
                .collatedLike(operand.type());
        boolean orNull = cast.orNull()
                || (operand.type().isNumber()
                        && type.isNumber()
                        && context.ansi(scope).forgivesArithmetic());
        Expr result = context.casts().explicit(operand, type, style == null ? null : bind(style), orNull);
        // Whatever it casts: this is how SELECT INTO is given a column to fill in later.
        return result.value().map(Expr::constant).orElse(result).withNullable(true);
    }

    @Override
    public Expr visit(Expression.Parse parse) {
        Expression culture = parse.culture();
        return Parsing.parse(
                bind(parse.operand()),
                resolve(parse.type()),
                culture == null ? null : bind(culture),
                parse.orNull(),
                context.session(scope));
    }

    @Override
    public Expr visit(Expression.Collate collate) {
        Expr operand = bind(collate.operand());
        if (!operand.type().isString()) {
            throw TypeError.NOT_COLLATABLE.with(operand.type().kind().sqlName());
        }
        return operand.retyped(operand.type().collated(collation(collate.collation()), Strength.EXPLICIT));
    }

    @Override
    public Collation collation(String name) {
        boolean isDefault = name.equalsIgnoreCase("DATABASE_DEFAULT") || name.equalsIgnoreCase("CATALOG_DEFAULT");
        return isDefault ? databaseCollation() : Collations.named(name);
    }

    @Override
    public Expr visit(Expression.Subquery subquery) {
        Correlation edge = context.enter(scope);
        Relation result = context.queries().singleColumn(subquery.query(), edge);
        return edge.subQuery(result.types().get(0), Operation.SubQuery.Form.SCALAR, result.plan(), List.of());
    }

    @Override
    public Expr visit(Expression.XmlMethod method) {
        return new XmlMethodBinder(context, scope).scalar(method);
    }

    @Override
    public Expr visit(Expression.Default word) {
        throw QueryError.MISPLACED_DEFAULT.with();
    }

    private Expr firstMatch(List<Expr> conditions, List<Expression> results, @Nullable Expression otherwise) {
        List<Expr> values = new ArrayList<>(bindAll(results));
        values.add(otherwise == null ? Expr.constant(TsqlType.NULL, null) : bind(otherwise));
        if (values.stream().allMatch(Expr::isBareNull)) {
            throw TypeError.CASE_OF_NULLS.with();
        }
        List<Expr> typed = context.casts().unify(values);
        Expr result = Logic.firstMatch(conditions, typed.subList(0, results.size()), typed.get(results.size()));
        // What remains of a CASE is no literal, even if one of its arms was.
        return result.value().map(Expr::constant).orElse(result);
    }

    private static TsqlType resolve(TypeName type) {
        return TypeNames.resolve(type.name(), type.arguments(), TypeNames.CAST_LENGTH);
    }

    private Collation databaseCollation() {
        return scope.environment().database().collation();
    }
}
