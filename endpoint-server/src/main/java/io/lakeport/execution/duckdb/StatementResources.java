package io.lakeport.execution.duckdb;

import io.lakeport.delta.Snapshot;
import io.lakeport.delta.action.DataFile;
import io.lakeport.execution.cache.Cover;
import io.lakeport.execution.duckdb.scan.BulkSql;
import io.lakeport.execution.duckdb.scan.ScanContext;
import io.lakeport.plan.job.Reading;
import io.lakeport.plan.node.Leaf;
import io.lakeport.storage.Demand;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.result.Cancellation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the SQL of one statement refers to outside its own text: bound values, tables, Java functions and errors. */
final class StatementResources implements ScanContext, AutoCloseable {
    /** Unguessable, so that no value quoted in one of DuckDB's messages can pass for a mark. */
    private static final String MARK = "failure-" + UUID.randomUUID() + "-";

    private static final Pattern MARKED = Pattern.compile(MARK + "(\\d+)");

    private static final int LONGEST_LITERAL = 16_000;

    private final List<String> parameters = new ArrayList<>();
    private final List<Runnable> releases = new ArrayList<>();
    private final List<RuntimeException> failures = new ArrayList<>();
    private final List<String> setUp = new ArrayList<>();
    private final Map<Leaf, Reading> readings = new LinkedHashMap<>();
    private final MemoryContext memory = MemoryContext.current().enter();

    private int viewDepth;
    private volatile Cancellation cancellation = new Cancellation();
    private final Demand demand = new Demand(() -> cancellation.isCancelled());
    private final List<Scan> scans = new ArrayList<>();
    private final List<BulkSql> bulkScans = new ArrayList<>();

    /** The files of a table that the statement reads. */
    record Scan(Snapshot table, List<DataFile> files) {}

    /** Counts the SQL and what Java functions compute for it. It is current on the thread that runs the statement. */
    MemoryContext memory() {
        return memory;
    }

    /** What each source of the plan reads. */
    Map<Leaf, Reading> readings() {
        return readings;
    }

    @Override
    public String bind(String value) {
        // A view's text cannot have parameters, nor can a query that is planned once.
        if (viewDepth > 0 || value.length() <= LONGEST_LITERAL) {
            return DuckLiterals.quote(value);
        }
        parameters.add(value);
        return "$" + parameters.size();
    }

    /** The driver plans a statement when it is prepared and again when it runs, unless its text is itself a parameter. */
    String plannedOnce(String query) {
        if (!parameters.isEmpty()) {
            return query;
        }
        parameters.add(query);
        return "FROM query($1)";
    }

    @Override
    public void onClose(Runnable release) {
        releases.add(release);
    }

    /** Has the fetching of files end when the statement is cancelled. */
    void obey(Cancellation signal) {
        cancellation = signal;
    }

    void throwIfCancelled() {
        cancellation.throwIfCancelled();
    }

    @Override
    public Demand demand() {
        return demand;
    }

    /** Has a secure view of the query made before the statement runs. */
    void createSecureView(String name, Supplier<String> query) {
        String sql = inSecureView(query);
        setUp.add("CREATE TEMPORARY SECURE VIEW " + name + " AS " + sql);
    }

    /** Writes SQL that goes into a secure view. */
    <T> T inSecureView(Supplier<T> writing) {
        viewDepth++;
        T sql = writing.get();
        viewDepth--;
        return sql;
    }

    /** Has the rows of the query stored before the statement runs. */
    void createTable(String name, String query) {
        setUp.add("CREATE TEMPORARY TABLE " + name + " AS " + query);
    }

    /** Whether the SQL that is being written now meets the rows that a filter keeps back. */
    boolean isInSecureView() {
        return viewDepth > 0;
    }

    /** The statements to run first, on the same connection. */
    List<String> setUp() {
        return setUp;
    }

    List<String> parameters() {
        return parameters;
    }

    List<Scan> scans() {
        return scans;
    }

    List<BulkSql> bulkScans() {
        return bulkScans;
    }

    long scannedRows() {
        return scans.stream().mapToLong(scan -> Cover.rows(scan.files())).sum()
                + bulkScans.stream().mapToLong(BulkSql::estimatedRows).sum();
    }

    /** Text that stands for the failure on its way through DuckDB, which passes on nothing but a message. */
    synchronized String markFor(RuntimeException failure) {
        failures.add(failure);
        return MARK + (failures.size() - 1);
    }

    synchronized Optional<RuntimeException> markedIn(String message) {
        Matcher mark = MARKED.matcher(message);
        return mark.find() ? Optional.of(failures.get(Integer.parseInt(mark.group(1)))) : Optional.empty();
    }

    @Override
    public void close() {
        try (memory) {
            releases.forEach(Runnable::run);
        }
    }
}
