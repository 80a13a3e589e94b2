package io.lakeport.session.procedure;

import static io.lakeport.session.procedure.BuiltInProcedure.text;

import io.lakeport.session.admin.PropertyStatements;
import io.lakeport.session.admin.PropertyStatements.Verb;
import io.lakeport.session.frame.SessionEditor;
import io.lakeport.tsql.types.Value;
import java.util.List;
import java.util.stream.Collectors;

/** The system procedures on extended properties. */
final class PropertyProcedures {
    static final BuiltInProcedure ADD = procedure(Verb.ADD);
    static final BuiltInProcedure UPDATE = procedure(Verb.UPDATE);
    static final BuiltInProcedure DROP = procedure(Verb.DROP);

    private PropertyProcedures() {}

    private static BuiltInProcedure procedure(Verb verb) {
        List<String> levels =
                List.of("@level0type", "@level0name", "@level1type", "@level1name", "@level2type", "@level2name");
        String parameters = "@name sysname" + (verb == Verb.DROP ? "" : ", @value sql_variant = NULL")
                + levels.stream().map(level -> ", " + level + " sysname = NULL").collect(Collectors.joining());
        return new BuiltInProcedure(verb.procedure(), parameters, frame -> {
            Value value = verb != Verb.DROP && frame.variables().get("@value").content() instanceof Value inner
                    ? inner
                    : null;
            SessionEditor.run(
                    frame,
                    editor -> new PropertyStatements(editor)
                            .run(
                                    verb,
                                    text(frame, "@name"),
                                    value,
                                    levels.stream()
                                            .map(level -> text(frame, level))
                                            .toList()));
        });
    }
}
