package io.lakeport.session.describe;

import io.lakeport.bind.scope.Relation;
import io.lakeport.catalog.system.SchemaObject;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.VisibleCatalog.ObjectColumn;
import io.lakeport.catalog.system.VisibleKey;
import io.lakeport.plan.rewrite.ColumnLineage;
import io.lakeport.session.api.Response.BaseColumn;
import io.lakeport.tsql.syntax.tree.Query;
import io.lakeport.tsql.syntax.tree.TableSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexInputRef;

/** Browse mode: the columns of tables that a result shows unchanged. It names only tables that the query names. */
public final class BaseColumns {
    private record Table(SchemaObject object, List<String> key) {}

    private BaseColumns() {}

    /** By the index of the result's column. A key is marked only if the result has all of it, and reads one table. */
    public static Map<Integer, BaseColumn> of(Query query, Relation result, VisibleCatalog catalog) {
        Map<String, Table> tables = new HashMap<>();
        for (TableSource.Table source : query.findAll(TableSource.Table.class)) {
            catalog.of(source.name())
                    .ifPresent(there -> there.object(source.name())
                            .ifPresent(object -> there.snapshot(object)
                                    .ifPresent(snapshot ->
                                            tables.put(snapshot.tableName(), new Table(object, key(there, object))))));
        }
        RelNode plan = result.plan();
        Map<Integer, ColumnLineage> origins = new TreeMap<>();
        for (int i = 0; i < result.columns().size(); i++) {
            int index = i;
            origin(plan, i).ifPresent(origin -> origins.put(index, origin));
        }
        List<String> shown =
                origins.values().stream().map(origin -> origin.field().name()).toList();
        Map<Integer, BaseColumn> bases = new TreeMap<>();
        origins.forEach((index, origin) -> {
            Table table = tables.get(origin.table().tableName());
            if (table != null) {
                SchemaObject object = table.object();
                String name = origin.field().name();
                boolean isKey = table.key().contains(name) && shown.containsAll(table.key()) && hasOneSource(plan);
                bases.put(
                        index, new BaseColumn(List.of(object.database(), object.schema(), object.name()), name, isKey));
            }
        });
        return bases;
    }

    private static List<String> key(VisibleCatalog catalog, SchemaObject table) {
        return catalog.keysOf(table).stream()
                .filter(VisibleKey::isPrimary)
                .flatMap(key -> key.columns().stream().map(ObjectColumn::name))
                .toList();
    }

    private static Optional<ColumnLineage> origin(RelNode node, int column) {
        if (node instanceof Project project && project.getProjects().get(column) instanceof RexInputRef input) {
            return origin(project.getInput(), input.getIndex());
        }
        return node instanceof Sort sort ? origin(sort.getInput(), column) : ColumnLineage.of(node, column);
    }

    private static boolean hasOneSource(RelNode node) {
        return node.getInputs().isEmpty() || (node.getInputs().size() == 1 && hasOneSource(node.getInput(0)));
    }
}
