package io.lakeport.plan.functions.library.markup;

import com.sun.management.ThreadMXBean;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.error.XmlError;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.result.Cancellation;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.sf.saxon.Configuration;
import net.sf.saxon.expr.Expression;
import net.sf.saxon.expr.FunctionCall;
import net.sf.saxon.expr.LocalVariableReference;
import net.sf.saxon.expr.Operand;
import net.sf.saxon.expr.SimpleStepExpression;
import net.sf.saxon.expr.StaticContext;
import net.sf.saxon.expr.XPathContext;
import net.sf.saxon.expr.instruct.Block;
import net.sf.saxon.expr.instruct.ElementCreator;
import net.sf.saxon.expr.instruct.TraceExpression;
import net.sf.saxon.expr.parser.XPathParser;
import net.sf.saxon.lib.Feature;
import net.sf.saxon.lib.TraceListener;
import net.sf.saxon.s9api.ItemType;
import net.sf.saxon.s9api.Processor;
import net.sf.saxon.s9api.QName;
import net.sf.saxon.s9api.SaxonApiException;
import net.sf.saxon.s9api.XQueryCompiler;
import net.sf.saxon.s9api.XQueryEvaluator;
import net.sf.saxon.s9api.XQueryExecutable;
import net.sf.saxon.s9api.XdmNode;
import net.sf.saxon.s9api.XdmValue;
import net.sf.saxon.trace.Traceable;
import net.sf.saxon.trans.XPathException;

/** An XQuery expression, compiled by Saxon. Running it can be cancelled, and counts against the statement's memory. */
final class XQuery {
    private static final Pattern DECLARATION = Pattern.compile(
            "\\s*(?:\\(:.*?:\\)|declare\\s+(?:default\\s+element\\s+namespace|namespace\\s+([^\\s=]+)\\s*=)\\s*([\"'])(.*?)\\2\\s*;)",
            Pattern.DOTALL);
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final XQueryExecutable compiled;

    /** @param arguments how many of {@code $sql0}, {@code $sql1}… it has */
    XQuery(Processor processor, String text, int arguments) {
        XQueryCompiler compiler = processor.newXQueryCompiler();
        compiler.setErrorReporter(error -> {});
        compiler.setRequiredContextItemType(ItemType.ANY_NODE);
        String variables = IntStream.range(0, arguments)
                .mapToObj(i -> "declare variable $sql" + i + " external; ")
                .collect(Collectors.joining());
        try {
            Matcher declaration = DECLARATION.matcher(text);
            while (declaration.lookingAt()) {
                if (declaration.group(3) != null) {
                    compiler.declareNamespace(Objects.toString(declaration.group(1), ""), declaration.group(3));
                }
                declaration.region(declaration.end(), text.length());
            }
            // After the parenthesis nothing can be declared or imported.
            compiled = compiler.compile(variables + "(" + text.substring(declaration.regionStart()) + "\n)");
        } catch (SaxonApiException | IllegalArgumentException e) {
            throw XmlError.QUERY_SYNTAX.with(e.getMessage());
        }
        addCheckpoints(compiled.getUnderlyingCompiledQuery().getExpression());
    }

    /** A processor keeps every name that it has read, so each statement has its own. */
    static Processor newProcessor() {
        Configuration configuration = new Configuration() {
            @Override
            public XPathParser newExpressionParser(String language, boolean updating, StaticContext context)
                    throws XPathException {
                return language.equals("XQ")
                        ? new XQueryDialect(context)
                        : super.newExpressionParser(language, updating, context);
            }
        };
        configuration.setConfigurationProperty(Feature.ALLOWED_PROTOCOLS, "");
        // The optimizer would compute constant expressions, where nothing can stop it.
        configuration.setConfigurationProperty(Feature.OPTIMIZATION_LEVEL, "0");
        return new Processor(configuration);
    }

    XdmValue run(XdmNode context, List<XdmValue> arguments, Cancellation cancellation) {
        cancellation.throwIfCancelled();
        try {
            XQueryEvaluator evaluator = compiled.load();
            evaluator.setErrorReporter(error -> {});
            evaluator.setTraceListener(watchman(cancellation));
            evaluator.setContextItem(context);
            for (int i = 0; i < arguments.size(); i++) {
                evaluator.setExternalVariable(new QName("sql" + i), arguments.get(i));
            }
            return evaluator.evaluate();
        } catch (SaxonApiException | RuntimeException e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof SqlException own) {
                    throw own;
                }
            }
            throw XmlError.QUERY_FAILED.with(e.getMessage()).causedBy(e);
        }
    }

    /** Saxon tells of no memory that it holds, so all that one run allocates is counted. */
    private static TraceListener watchman(Cancellation cancellation) {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        return new TraceListener() {
            @Override
            public void enter(Traceable step, Map<String, Object> properties, XPathContext context) {
                leave(step);
            }

            @Override
            public void leave(Traceable step) {
                cancellation.throwIfCancelled();
                MemoryContext.current().needWorkspace(THREADS.getCurrentThreadAllocatedBytes() - before);
            }
        };
    }

    /** Has the listener called in each loop, and wherever a value can grow. */
    private static void addCheckpoints(Expression parent) {
        for (Operand operand : parent.operands()) {
            Expression child = operand.getChildExpression();
            addCheckpoints(child);
            boolean repeats = operand.isEvaluatedRepeatedly() && !(parent instanceof SimpleStepExpression);
            if ((repeats
                            || child instanceof FunctionCall
                            || (child instanceof LocalVariableReference && parent instanceof Block)
                            || child instanceof ElementCreator)
                    && !operand.getOperandRole().isConstrainedClass()) {
                operand.setChildExpression(new TraceExpression(child));
            }
        }
    }
}
