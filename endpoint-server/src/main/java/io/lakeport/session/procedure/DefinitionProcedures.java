package io.lakeport.session.procedure;

import static io.lakeport.session.procedure.BuiltInProcedure.text;

import io.lakeport.bind.scope.Relation;
import io.lakeport.catalog.Namespace;
import io.lakeport.catalog.script.DatabaseScript;
import io.lakeport.catalog.script.LiftedProtections;
import io.lakeport.catalog.security.Access;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.plan.node.Plans;
import io.lakeport.session.admin.AuthorStatements;
import io.lakeport.session.admin.ColumnTypeStatements;
import io.lakeport.session.admin.DefinitionStatements;
import io.lakeport.session.admin.ModuleStatements;
import io.lakeport.session.admin.SecurityStatements;
import io.lakeport.session.frame.Frame;
import io.lakeport.session.frame.ResultSender;
import io.lakeport.session.frame.SessionEditor;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.Parser;
import io.lakeport.tsql.syntax.tree.ColumnType;
import io.lakeport.tsql.syntax.tree.Definition;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.syntax.tree.SecurityStatement.Membership;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.List;

/** The system procedures on definitions, roles and the session's context. */
final class DefinitionProcedures {
    private static final TsqlType LINE = TsqlType.nvarchar(255);

    static final BuiltInProcedure RENAME = new BuiltInProcedure(
            "sp_rename",
            "@objname nvarchar(1035), @newname nvarchar(4000), @objtype varchar(13) = NULL",
            frame -> SessionEditor.run(
                    frame,
                    editor -> new ModuleStatements(editor)
                            .rename(name(frame, "@objname"), text(frame, "@newname"), text(frame, "@objtype"))));

    static final BuiltInProcedure REFRESH_VIEW = refresh("sp_refreshview", "@viewname");
    static final BuiltInProcedure REFRESH_MODULE = refresh("sp_refreshsqlmodule", "@name");
    static final BuiltInProcedure HELP_TEXT =
            new BuiltInProcedure("sp_helptext", "@objname nvarchar(776)", DefinitionProcedures::helpText);
    static final BuiltInProcedure ADD_ROLE_MEMBER = membership("sp_addrolemember", true);
    static final BuiltInProcedure DROP_ROLE_MEMBER = membership("sp_droprolemember", false);

    static final BuiltInProcedure SCRIPT = new BuiltInProcedure(
            "sp_script",
            "",
            frame -> new ResultSender(frame)
                    .send(frame.evaluate(execution ->
                            CatalogProcedures.relation(DatabaseScript.of(execution.catalog()), execution.catalog()))));
    static final BuiltInProcedure KEEP_PROTECTIONS =
            new BuiltInProcedure("sp_keep_protections", "", DefinitionProcedures::keepProtections);

    static final BuiltInProcedure SET_AUTHOR = new BuiltInProcedure(
            "sp_set_author",
            "@objname nvarchar(776), @username sysname, @self sysname = NULL",
            frame -> SessionEditor.run(
                    frame,
                    editor -> new AuthorStatements(editor)
                            .setAuthor(name(frame, "@objname"), text(frame, "@username"), text(frame, "@self"))));
    static final BuiltInProcedure LIMIT_SCHEMA = new BuiltInProcedure(
            "sp_limit_schema",
            "@name sysname",
            frame ->
                    SessionEditor.run(frame, editor -> new AuthorStatements(editor).limitSchema(text(frame, "@name"))));

    static final BuiltInProcedure DECLARE_TYPES = new BuiltInProcedure(
            "sp_declare_types",
            "@table_name nvarchar(776), @columns nvarchar(max) = NULL, @like nvarchar(776) = NULL",
            DefinitionProcedures::declareTypes);

    static final BuiltInProcedure ADD_TYPE = new BuiltInProcedure(
            "sp_addtype",
            "@typename sysname, @phystype sysname, @nulltype varchar(8) = NULL",
            frame -> define(
                    frame,
                    "CREATE TYPE " + inDbo(frame) + " FROM "
                            + Parser.parseType(text(frame, "@phystype")).declared()
                            + (text(frame, "@nulltype").matches("(?i)NOT NULL|NONULL") ? " NOT NULL" : "")));

    static final BuiltInProcedure DROP_TYPE = new BuiltInProcedure(
            "sp_droptype", "@typename sysname", frame -> define(frame, "DROP TYPE " + inDbo(frame)));

    static final BuiltInProcedure SET_SESSION_CONTEXT = new BuiltInProcedure(
            "sp_set_session_context", "@key sysname, @value sql_variant, @read_only bit = 0", frame -> {
                Value value = frame.variables().get("@value").content() instanceof Value inner
                        ? inner
                        : new Value(TsqlType.NULL, null);
                boolean readOnly =
                        Boolean.TRUE.equals(frame.variables().get("@read_only").content());
                frame.session()
                        .identity()
                        .setContext(
                                text(frame, "@key"),
                                value,
                                readOnly,
                                frame.session().memory());
            });

    private DefinitionProcedures() {}

    /** A transaction takes its steps again at its commit, so this also sees what others have protected meanwhile. */
    private static void keepProtections(Frame frame) {
        // A deployment asks at its own end, unless it is forced.
        if (frame.session().changes().isHeld()) {
            return;
        }
        SessionEditor.run(
                frame,
                editor -> editor.change("sp_keep_protections", edit -> {
                    new Access(edit.catalog(), edit.draft().state(), edit.caller())
                            .enter(edit.database())
                            .require(Permission.CONTROL);
                    new LiftedProtections(
                                    edit.database(),
                                    frame.session().services().store().current(),
                                    edit.draft().state())
                            .refuseAny();
                }));
    }

    private static BuiltInProcedure refresh(String procedure, String parameter) {
        return new BuiltInProcedure(
                procedure,
                parameter + " nvarchar(776)",
                frame -> SessionEditor.run(
                        frame, editor -> new ModuleStatements(editor).refresh(name(frame, parameter))));
    }

    private static BuiltInProcedure membership(String procedure, boolean add) {
        return new BuiltInProcedure(
                procedure,
                "@rolename sysname, @membername sysname",
                frame -> SessionEditor.run(
                        frame,
                        editor -> new SecurityStatements(editor)
                                .run(new Membership(
                                        1, false, text(frame, "@rolename"), add, text(frame, "@membername")))));
    }

    private static String inDbo(Frame frame) {
        return new Name(List.of(Namespace.DEFAULT_SCHEMA, text(frame, "@typename")), 1).bracketed();
    }

    private static void define(Frame frame, String statement) {
        SessionEditor.run(
                frame, editor -> ((Definition) frame.parse(statement).get(0)).accept(new DefinitionStatements(editor)));
    }

    private static void declareTypes(Frame frame) {
        String columns = text(frame, "@columns");
        List<ColumnType> listed = columns.isBlank() ? List.of() : Parser.parseColumnTypes(columns, frame.userTypes());
        List<Column> like = text(frame, "@like").isEmpty()
                ? List.of()
                : frame.evaluate(execution -> columnsOf(execution.catalog(), name(frame, "@like")));
        SessionEditor.run(
                frame, editor -> new ColumnTypeStatements(editor).declare(name(frame, "@table_name"), like, listed));
    }

    /** A linked column that cannot be read shows as {@code sql_variant}, and has no type to give. */
    private static List<Column> columnsOf(VisibleCatalog catalog, Name table) {
        return catalog
                .of(table)
                .filter(there -> table.size() <= 3)
                .flatMap(there -> there.object(table).map(there::columns))
                .orElseThrow(() -> QueryError.UNKNOWN_OBJECT.with(table, ""))
                .stream()
                .map(VisibleCatalog.ObjectColumn::column)
                .filter(column -> !column.type().is(TypeKind.SQL_VARIANT))
                .toList();
    }

    /** One row for each line, with its line break, cut into pieces that fit. */
    private static void helpText(Frame frame) {
        Name name = name(frame, "@objname");
        String definition = frame.evaluate(execution -> execution.catalog().definition(name));
        List<List<Value>> rows = new ArrayList<>();
        for (String line : definition.split("(?<=\n)", -1)) {
            int start = 0;
            while (start < line.length()) {
                int end = Math.min(line.length(), start + LINE.length());
                end -= end < line.length() && Character.isLowSurrogate(line.charAt(end)) ? 1 : 0;
                rows.add(List.of(new Value(LINE, line.substring(start, end))));
                start = end;
            }
        }
        new ResultSender(frame)
                .send(new Relation(new Plans().rows(rows, List.of(LINE)), List.of(new Column("Text", LINE, true))));
    }

    private static Name name(Frame frame, String parameter) {
        return Parser.parseName(text(frame, parameter));
    }
}
