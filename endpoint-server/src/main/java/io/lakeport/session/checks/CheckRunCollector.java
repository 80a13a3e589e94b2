package io.lakeport.session.checks;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.lakeport.catalog.CatalogObject;
import io.lakeport.catalog.checks.FoundRows;
import io.lakeport.catalog.checks.TableFingerprint;
import io.lakeport.catalog.security.Disclosure;
import io.lakeport.catalog.state.CheckRun.Source;
import io.lakeport.catalog.state.store.RunLog;
import io.lakeport.delta.Snapshot;
import io.lakeport.plan.functions.library.markup.Markup;
import io.lakeport.session.api.SilentResponse;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.result.RowChunk;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Collects what one run of a check's query uses and returns. The bodies of functions report from other threads. */
public final class CheckRunCollector extends SilentResponse {
    private static final int SAMPLE_ROWS = 20;
    private static final int SAMPLE_CHARACTERS = 16_000;
    private static final int LONGEST_VALUE = 200;

    private final Map<String, Source> sources = new TreeMap<>();
    private final Map<String, Long> versions = new TreeMap<>();
    private final ArrayNode sample = JsonNodeFactory.instance.arrayNode();
    private final Map<String, Long> pinned;
    private FoundRows found = new FoundRows(List.of());
    private List<Column> columns = List.of();
    private long rows;
    private int sampled;
    private @Nullable SqlException error;
    private Disclosure disclosure = new Disclosure();

    /** @param pinned the versions to read in place of the newest, by the tables' full names */
    CheckRunCollector(Map<String, Long> pinned) {
        this.pinned = pinned;
    }

    public Optional<Long> pinnedVersion(CatalogObject.Table table) {
        return Optional.ofNullable(pinned.get(table.fullName()));
    }

    /** @param isForFilter whether a security predicate uses it, so that its rows decide who may see what */
    public synchronized void noteUse(CatalogObject object, boolean isForFilter) {
        boolean guards = isForFilter && !(object instanceof CatalogObject.Defined);
        sources.merge(
                object.fullName(),
                new Source(object.database().name(), object.schema(), object.name(), "", guards),
                (known, added) -> guards ? added.marked(known.mark()) : known);
    }

    /** @param present the table's newest version, if the statement has looked at that */
    public synchronized void noteVersion(CatalogObject.Table table, Snapshot read, @Nullable Snapshot present) {
        boolean isPresent = present != null && present.version() == read.version();
        versions.put(table.fullName() + (isPresent ? "" : "@v" + read.version()), read.version());
        String mark = TableFingerprint.of(
                present != null ? present : table.table().status().snapshot());
        sources.computeIfPresent(table.fullName(), (name, source) -> source.marked(mark));
    }

    public synchronized void noteFiles(String database, String path, String fingerprint) {
        sources.put(database + path, new Source(database, "", path, fingerprint, false));
    }

    public synchronized void noteDisclosure(Disclosure statement) {
        disclosure = statement;
    }

    @Override
    public void columns(List<Column> result) {
        columns = result;
        found = new FoundRows(result);
    }

    @Override
    public void rows(RowChunk chunk) {
        rows += chunk.size();
        found.add(chunk);
        List<TsqlType> types = columns.stream().map(Column::type).toList();
        for (int i = 0; i < chunk.size() && sample.size() < SAMPLE_ROWS && sampled <= SAMPLE_CHARACTERS; i++) {
            ObjectNode row = json(chunk.row(i, types));
            sampled += row.toString().length();
            if (sampled <= SAMPLE_CHARACTERS || sample.isEmpty()) {
                sample.add(row);
            }
        }
    }

    @Override
    public void error(SqlException failure) {
        if (error == null) {
            error = failure;
        }
    }

    Optional<SqlException> failure() {
        return Optional.ofNullable(error);
    }

    synchronized String warning() {
        return disclosure.warning();
    }

    long rowCount() {
        return rows;
    }

    RunLog.Found found() {
        return error != null
                ? RunLog.Found.NOTHING
                : new RunLog.Found(sample.isEmpty() ? "" : sample.toString(), found.count(), found.stored());
    }

    synchronized List<Source> sources() {
        return List.copyOf(sources.values());
    }

    synchronized Map<String, Long> versions() {
        return new TreeMap<>(versions);
    }

    private ObjectNode json(List<Value> values) {
        ObjectNode row = JsonNodeFactory.instance.objectNode();
        for (int i = 0; i < values.size(); i++) {
            String name = columns.get(i).name();
            while (name.isEmpty() || row.has(name)) {
                name += "_" + (i + 1);
            }
            put(row, name, values.get(i).content() instanceof Value held ? held : values.get(i));
        }
        return row;
    }

    private static void put(ObjectNode row, String name, Value value) {
        Object content = value.content();
        if (content == null) {
            row.putNull(name);
        } else if (content instanceof Boolean bit) {
            row.put(name, bit);
        } else if (value.type().isNumber() && !(content instanceof Double real && !Double.isFinite(real))) {
            row.putRawValue(name, new RawValue(Markup.text(content, value.type())));
        } else {
            String text = Markup.text(content, value.type());
            boolean fits = text.codePointCount(0, text.length()) <= LONGEST_VALUE;
            row.put(name, fits ? text : text.substring(0, text.offsetByCodePoints(0, LONGEST_VALUE)) + "…");
        }
    }
}
