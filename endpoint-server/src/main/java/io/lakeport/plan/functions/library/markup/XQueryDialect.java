package io.lakeport.plan.functions.library.markup;

import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.XmlError;
import java.util.List;
import java.util.Set;
import net.sf.saxon.expr.ArithmeticExpression;
import net.sf.saxon.expr.CastExpression;
import net.sf.saxon.expr.ContextItemExpression;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.FilterExpression;
import net.sf.saxon.expr.FunctionCall;
import net.sf.saxon.expr.GeneralComparison;
import net.sf.saxon.expr.GeneralComparison20;
import net.sf.saxon.expr.Literal;
import net.sf.saxon.expr.Operand;
import net.sf.saxon.expr.StaticContext;
import net.sf.saxon.expr.SystemFunctionCall;
import net.sf.saxon.expr.TryCatch;
import net.sf.saxon.expr.VariableReference;
import net.sf.saxon.functions.SystemFunction;
import net.sf.saxon.pattern.LocalNameTest;
import net.sf.saxon.query.XQueryParser;
import net.sf.saxon.trans.XPathException;
import net.sf.saxon.type.Type;

/**
 * Keeps Saxon's parser to SQL Server's part of XQuery, before anything is evaluated. That part has no function that reads
 * a file or the environment, no function of the user's, and no ranges.
 */
final class XQueryDialect extends XQueryParser {
    private static final int DEEPEST = 100;

    /** SQL Server's functions, and {@code string-join}, with which Saxon builds an attribute's value. */
    private static final Set<String> FUNCTIONS = words("""
            avg ceiling concat contains count data distinct-values empty expanded-QName false floor last local-name
            local-name-from-QName lower-case max min namespace-uri namespace-uri-from-QName not number position round
            string string-join string-length substring sum true upper-case""");

    /** Saxon's classes for what is allowed. */
    private static final Set<String> CONSTRUCTS = words("""
            AdjacentTextNodeMerger AndExpression ArithmeticExpression AtomicSequenceConverter Atomizer AxisExpression
            Block CastExpression Choose Comment ComputedAttribute ComputedElement ContextItemExpression
            EmptyTextNodeRemover FLWORExpression FilterExpression FixedAttribute FixedElement ForExpression
            GeneralComparison20 GlobalVariableReference HomogeneityChecker IdentityComparison InstanceOfExpression
            LetExpression Literal LocalVariableReference NegateExpression OrExpression ProcessingInstruction
            QuantifiedExpression RootExpression SlashExpression SortKeyDefinition SortKeyDefinitionList StringLiteral
            SystemFunctionCall TupleExpression ValueComparison ValueOf VennExpression""");

    private int depth;

    XQueryDialect(StaticContext context) {
        super(context);
    }

    @Override
    public Expression parseExprSingle() throws XPathException {
        checkDepth(++depth);
        Expression parsed = super.parseExprSingle();
        if (--depth > 0) {
            return parsed;
        }
        check(parsed, 0);
        return forgiving(parsed);
    }

    private static void check(Expression expression, int level) {
        checkDepth(level);
        String construct = expression.getClass().getSimpleName();
        if (expression instanceof FunctionCall call && call.getFunctionName() != null) {
            String name = call.getFunctionName().getLocalPart();
            if (!(call instanceof SystemFunctionCall) || !FUNCTIONS.contains(name)) {
                throw XmlError.QUERY_FUNCTION.with(name);
            }
        } else if (!CONSTRUCTS.contains(construct)) {
            throw XmlError.QUERY_CONSTRUCT.with(expression.getExpressionName());
        }
        expression.operands().forEach(operand -> check(operand.getChildExpression(), level + 1));
    }

    private static void checkDepth(int level) {
        if (level > DEEPEST) {
            throw ServerError.TOO_COMPLEX.with("an XQuery expression nests more than 100 deep");
        }
    }

    /** In SQL Server a value that cannot be converted or computed is the empty sequence, and no error. */
    private Expression forgiving(Expression expression) {
        for (Operand operand : expression.operands()) {
            operand.setChildExpression(forgiving(operand.getChildExpression()));
        }
        if (expression instanceof GeneralComparison comparison
                && !(comparison.getLhsExpression() instanceof ContextItemExpression)
                && (comparison.getRhsExpression() instanceof Literal
                        || comparison.getRhsExpression() instanceof VariableReference)) {
            // Each item is compared alone, so that a bad one does not hide a later match.
            Expression item = like(expression, new ContextItemExpression());
            Expression test = like(
                    expression, new GeneralComparison20(item, comparison.getOperator(), comparison.getRhsExpression()));
            Expression matches = like(expression, new FilterExpression(comparison.getLhsExpression(), orEmpty(test)));
            return like(
                    expression,
                    SystemFunction.makeCall("exists", getStaticContext().makeRetainedStaticContext(), matches));
        }
        boolean mayFail = expression instanceof GeneralComparison
                || expression instanceof CastExpression
                || expression instanceof ArithmeticExpression;
        return mayFail ? orEmpty(expression) : expression;
    }

    private Expression orEmpty(Expression expression) {
        TryCatch attempt = new TryCatch(expression);
        for (String code : List.of("FORG0001", "FOAR0001", "FOAR0002", "FOCA0002", "FODT0001")) {
            attempt.addCatchExpression(
                    new LocalNameTest(getStaticContext().getConfiguration().getNamePool(), Type.ELEMENT, code),
                    like(expression, Literal.makeEmptySequence()));
        }
        return like(expression, attempt);
    }

    private Expression like(Expression original, Expression added) {
        added.setLocation(original.getLocation());
        added.setRetainedStaticContextLocally(getStaticContext().makeRetainedStaticContext());
        return added;
    }

    private static Set<String> words(String text) {
        return Set.of(text.split("\\s+"));
    }
}
