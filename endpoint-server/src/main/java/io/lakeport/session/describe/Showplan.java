package io.lakeport.session.describe;

import io.lakeport.catalog.system.CatalogView;
import io.lakeport.execution.PlanStep;
import io.lakeport.plan.job.QueryStats;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.jspecify.annotations.Nullable;

/**
 * A plan as SQL Server's showplan XML, which SSMS and VS Code draw. A step's cost is the MiB of files that it reads, and
 * its estimate is the rows of those files, or of its largest input.
 */
public final class Showplan {
    /** Tools know a plan by this name of its column. */
    public static final String COLUMN = "Microsoft SQL Server 2005 XML Showplan";

    private static final String NAMESPACE = "http://schemas.microsoft.com/sqlserver/2004/07/showplan";
    private static final Pattern NOT_IN_XML =
            Pattern.compile("[^\\t\\n\\r\\x20-\\uD7FF\\uE000-\\uFFFD\\x{10000}-\\x{10FFFF}]");
    private static final int LONGEST_STATEMENT = 4000;

    /** What a run gave and took. Its scans are added up by table. */
    public record Actual(long rows, Duration elapsed, List<QueryStats.Scan> scans) {}

    private final XMLStreamWriter xml;
    private final PlanStep top;
    private final @Nullable Actual actual;
    private int nodes;

    private Showplan(XMLStreamWriter xml, PlanStep top, @Nullable Actual actual) {
        this.xml = xml;
        this.top = top;
        this.actual = actual;
    }

    public static String of(String statement, PlanStep top, @Nullable Actual actual) {
        StringWriter text = new StringWriter();
        try {
            new Showplan(XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text), top, actual)
                    .write(statement);
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
        return text.toString();
    }

    private void write(String statement) throws XMLStreamException {
        open("ShowPlanXML", "Version", "1.550", "Build", "12.0.2000.8");
        xml.writeDefaultNamespace(NAMESPACE);
        open("BatchSequence");
        open("Batch");
        open("Statements");
        open(
                "StmtSimple",
                "StatementText",
                CatalogView.cut(statement, LONGEST_STATEMENT),
                "StatementId",
                1,
                "StatementType",
                "SELECT",
                "StatementSubTreeCost",
                totalCost(top),
                "StatementEstRows",
                estimate(top));
        open("QueryPlan");
        write(top);
        xml.writeEndDocument();
        xml.close();
    }

    private void write(PlanStep step) throws XMLStreamException {
        boolean isTop = nodes == 0;
        open(
                "RelOp",
                "NodeId",
                nodes++,
                "PhysicalOp",
                step.physical(),
                "LogicalOp",
                step.logical(),
                "EstimateRows",
                estimate(step),
                "EstimateIO",
                cost(step),
                "EstimatedTotalSubtreeCost",
                totalCost(step));
        attributes("EstimateCPU", 0, "AvgRowSize", 0, "Parallel", 0, "EstimateRebinds", 0, "EstimateRewinds", 0);
        xml.writeEmptyElement("OutputList");
        if (actual != null && isTop) {
            counters(actual.rows(), "ActualElapsedms", actual.elapsed().toMillis());
        } else if (actual != null && step.scan() != null && scansOf(step.table(), top) == 1) {
            for (QueryStats.Scan scan : actual.scans()) {
                if (scan.table().equals(step.table())) {
                    counters(scan.rows(), "SegmentReads", scan.files(), "SegmentSkips", scan.skipped());
                }
            }
        }
        boolean isScan = !step.table().isEmpty() && step.inputs().isEmpty();
        if (isScan) {
            open("TableScan", "Ordered", 0);
        } else {
            open("Generic");
        }
        if (!step.text().isEmpty()) {
            open("DefinedValues");
            open("DefinedValue");
            open("ColumnReference", "Column", step.text());
            close(3);
        }
        if (isScan) {
            open("Object", "Table", step.table());
            close(1);
        }
        for (PlanStep input : step.inputs()) {
            write(input);
        }
        close(2);
    }

    private void counters(long rows, Object... others) throws XMLStreamException {
        open("RunTimeInformation");
        open("RunTimeCountersPerThread", "Thread", 0, "ActualRows", rows, "ActualEndOfScans", 1, "ActualExecutions", 1);
        attributes(others);
        close(2);
    }

    private void open(String element, Object... namesAndValues) throws XMLStreamException {
        xml.writeStartElement(element);
        attributes(namesAndValues);
    }

    private void attributes(Object... namesAndValues) throws XMLStreamException {
        for (int i = 0; i < namesAndValues.length; i += 2) {
            xml.writeAttribute(
                    namesAndValues[i].toString(),
                    NOT_IN_XML.matcher(namesAndValues[i + 1].toString()).replaceAll("?"));
        }
    }

    private void close(int elements) throws XMLStreamException {
        for (int i = 0; i < elements; i++) {
            xml.writeEndElement();
        }
    }

    private static int scansOf(String table, PlanStep step) {
        return (step.table().equals(table) ? 1 : 0)
                + step.inputs().stream()
                        .mapToInt(input -> scansOf(table, input))
                        .sum();
    }

    private static long estimate(PlanStep step) {
        QueryStats.Scan scan = step.scan();
        return scan != null
                ? scan.rows()
                : step.inputs().stream().mapToLong(Showplan::estimate).max().orElse(0);
    }

    private static double cost(PlanStep step) {
        QueryStats.Scan scan = step.scan();
        return scan == null ? 0 : scan.bytes() / 1048576.0;
    }

    private static double totalCost(PlanStep step) {
        return cost(step)
                + step.inputs().stream().mapToDouble(Showplan::totalCost).sum();
    }
}
