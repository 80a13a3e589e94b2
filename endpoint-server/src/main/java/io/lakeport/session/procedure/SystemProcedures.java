package io.lakeport.session.procedure;

import io.lakeport.plan.functions.BuiltIns;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.server.LinkError;
import io.lakeport.tsql.syntax.tree.Name;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The built-in procedures, which every database has. Each is a static field of one of these classes. */
final class SystemProcedures {
    private static final List<Class<?>> FAMILIES = List.of(
            CatalogProcedures.class,
            CheckProcedures.class,
            QueryProcedures.class,
            RowsetProcedures.class,
            LakehouseProcedures.class,
            DefinitionProcedures.class,
            DeploymentProcedures.class,
            PropertyProcedures.class,
            DescribeProcedures.class,
            ActivityProcedures.class);
    private static final Set<String> SCHEMAS = Set.of("", "sys", "dbo");
    private static final Map<String, Procedure> ALL = all();

    private SystemProcedures() {}

    static Optional<Procedure> find(Name name) {
        return SCHEMAS.contains(name.fromEnd(1).toLowerCase(Locale.ROOT))
                ? Optional.ofNullable(ALL.get(name.last().toLowerCase(Locale.ROOT)))
                : Optional.empty();
    }

    private static Map<String, Procedure> all() {
        // These take the parameters that their statement declares.
        Map<String, Procedure> all = new HashMap<>(Map.of(
                "sp_execute", DynamicSql::execute,
                "sp_executesql", DynamicSql::executeSql,
                "sp_prepare", DynamicSql::prepare,
                "sp_prepexec", DynamicSql::prepareAndExecute,
                "sp_unprepare", DynamicSql::unprepare));
        for (String name : List.of(
                "sp_addlinkedserver",
                "sp_addlinkedsrvlogin",
                "sp_droplinkedsrvlogin",
                "sp_dropserver",
                "sp_serveroption")) {
            all.put(name, (caller, arguments) -> {
                throw LinkError.ONLY_CONFIGURED.with(name);
            });
        }
        for (String subject : List.of("catalog", "column", "database", "service", "table")) {
            all.put("sp_fulltext_" + subject, (caller, arguments) -> {
                throw ServerError.UNSUPPORTED.with("Full-text search with sp_fulltext_" + subject);
            });
        }
        all.putAll(CursorCall.PROCEDURES);
        all.putAll(LockProcedures.ALL);
        BuiltIns.declared(FAMILIES, BuiltInProcedure.class).forEach(procedure -> all.put(procedure.name(), procedure));
        return all;
    }
}
