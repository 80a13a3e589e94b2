package io.lakeport.session.admin;

import io.lakeport.catalog.Modules;
import io.lakeport.catalog.security.Permission;
import io.lakeport.catalog.security.Rights;
import io.lakeport.catalog.state.Constraint;
import io.lakeport.catalog.state.ExtendedProperty;
import io.lakeport.catalog.state.ExtendedProperty.Part;
import io.lakeport.catalog.state.ExtendedProperty.Subject;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.system.TableComments;
import io.lakeport.catalog.system.views.PropertyViews;
import io.lakeport.plan.VariantText;
import io.lakeport.tsql.error.DeclarationError;
import io.lakeport.tsql.syntax.tree.Name;
import io.lakeport.tsql.types.Value;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Adds, updates and drops extended properties. That takes {@code ALTER} on what they describe. */
public record PropertyStatements(Editor editor) {
    private static final int MOST_BYTES = 7500;

    public enum Verb {
        ADD,
        UPDATE,
        DROP;

        public String procedure() {
            return "sp_" + name().toLowerCase(Locale.ROOT) + "extendedproperty";
        }
    }

    /** @param levels a type and a name for each of three levels; empty for NULL */
    public void run(Verb verb, String name, @Nullable Value value, List<String> levels) {
        List<String> path = levels.stream().takeWhile(part -> !part.isEmpty()).toList();
        if (name.isBlank()
                || path.size() % 2 != 0
                || levels.stream().skip(path.size()).anyMatch(part -> !part.isEmpty())) {
            throw DeclarationError.INVALID_OPTION.with(verb.procedure());
        } else if (value != null && bytes(value) > MOST_BYTES) {
            throw DeclarationError.PROPERTY_TOO_LARGE.with();
        }
        String shown = path.isEmpty()
                ? "object specified"
                : IntStream.range(0, path.size() / 2)
                        .mapToObj(level -> path.get(2 * level + 1))
                        .collect(Collectors.joining("."));
        Target target = target(editor.present(), path).orElseThrow(() -> DeclarationError.NO_SUBJECT.with(shown));
        editor.change(verb.procedure() + " " + name + " ON " + path, edit -> {
            Subject subject = subject(edit, target, path)
                    .filter(found -> mayAlter(edit.rights(), found))
                    .orElseThrow(() -> DeclarationError.NO_SUBJECT.with(shown));
            List<ExtendedProperty> earlier = edit.state().find(ExtendedProperty.BY_PARENT, subject.parent()).stream()
                    .filter(old -> old.name().equalsIgnoreCase(name) && isSame(target, old.subject(), subject))
                    .toList();
            if (verb == Verb.ADD && !earlier.isEmpty()) {
                throw DeclarationError.PROPERTY_EXISTS.with(name, shown);
            } else if (verb != Verb.ADD && earlier.isEmpty() && !isComment(target, subject, name)) {
                throw DeclarationError.NO_PROPERTY.with(name, shown);
            }
            edit.draft().removeAll(earlier);
            if (verb != Verb.DROP) {
                keep(edit, target);
                edit.draft().put(new ExtendedProperty(subject, name, value == null ? "" : VariantText.encode(value)));
            }
        });
    }

    /** The securable that the path leads to or into. */
    private static Optional<Target> target(Edit edit, List<String> path) {
        if (path.isEmpty()) {
            return Optional.of(Target.of(
                    Securable.database(edit.database().name()),
                    "database",
                    Name.of(edit.database().name(), 0)));
        }
        boolean isUser = path.get(0).equalsIgnoreCase("USER");
        if (isUser && path.size() == 2) {
            return edit.users()
                    .named(path.get(1))
                    .map(user -> Target.of(Securable.of(user), "user", Name.of(user.name(), 0)));
        }
        // Before there were schemas, objects belonged to users.
        Optional<String> schema = edit.names()
                .schema(path.get(1))
                .filter(found -> isUser || path.get(0).equalsIgnoreCase("SCHEMA"));
        if (path.size() == 2 || path.get(2).matches("(?i)TYPE|SECURITY POLICY")) {
            return schema.map(found -> Target.of(edit.schema(found), "schema", Name.of(found, 0)));
        }
        return schema.flatMap(found -> edit.names().find(found, path.get(3)))
                .map(object -> Target.object(edit, new Name(List.of(object.schema(), object.name()), 0)))
                .filter(object -> PropertyViews.levelType(object.moduleKind()).equalsIgnoreCase(path.get(2)));
    }

    private static Optional<Subject> subject(Edit edit, Target target, List<String> path) {
        Securable parent = target.securable();
        boolean isInSchema = parent.kind() == Securable.Kind.SCHEMA;
        if (path.size() <= (isInSchema ? 2 : 4)) {
            return Optional.of(Subject.whole(parent));
        }
        String type = path.get(path.size() - 2).toUpperCase(Locale.ROOT);
        String name = path.get(path.size() - 1);
        if (isInSchema != (path.size() == 4)) {
            return Optional.empty();
        }
        Name inSchema = new Name(List.of(parent.schema(), name), 0);
        return switch (isInSchema ? "SCHEMA " + type : type) {
            case "SCHEMA TYPE" ->
                edit.names()
                        .types()
                        .find(inSchema, parent::schema)
                        .map(found -> Subject.of(parent, Part.TYPE, found.name()));
            case "SCHEMA SECURITY POLICY" ->
                edit.names()
                        .policy(inSchema, parent.schema())
                        .map(found -> Subject.of(parent, Part.SECURITY_POLICY, found.name()));
            case "COLUMN" -> target.columns().named(name).map(column -> new Subject(parent, Part.COLUMN, column));
            case "PARAMETER" ->
                Modules.byId(edit.state(), parent.id()).stream()
                        .flatMap(module -> Modules.syntax(module).parameters().stream())
                        .filter(parameter -> parameter.name().equalsIgnoreCase(name))
                        .findFirst()
                        .map(found -> Subject.of(parent, Part.PARAMETER, name.toLowerCase(Locale.ROOT)));
            case "CONSTRAINT", "INDEX" ->
                edit.state().find(Constraint.BY_TABLE, parent).stream()
                        .filter(key ->
                                key.name().equalsIgnoreCase(name) && (key.index() > 0 || type.equals("CONSTRAINT")))
                        .findFirst()
                        .map(key -> Subject.of(parent, Part.valueOf(type), key.name()));
            default -> Optional.empty();
        };
    }

    private static boolean mayAlter(Rights rights, Subject subject) {
        return rights.has(Permission.ALTER, subject.parent())
                && (subject.part() != Part.SECURITY_POLICY || rights.has(Permission.ALTER_ANY_SECURITY_POLICY));
    }

    /** A description is no right, so a table's data need not be known again under other names. */
    private static void keep(Edit edit, Target target) {
        if (target.securable().kind() == Securable.Kind.TABLE) {
            edit.keepSchema(target.securable().schema());
        } else {
            target.keep(edit);
        }
    }

    private static boolean isSame(Target target, Subject old, Subject subject) {
        return (old.part() == Part.COLUMN && subject.part() == Part.COLUMN)
                ? target.columns()
                        .positionOf(old.member())
                        .equals(target.columns().positionOf(subject.member()))
                : old.equals(subject);
    }

    /** Scripts update or drop whatever the catalog lists, and it lists Delta's comments. */
    private static boolean isComment(Target target, Subject subject, String name) {
        int position = subject.part() == Part.COLUMN ? target.columns().keys().indexOf(subject.member()) + 1 : 0;
        return name.equalsIgnoreCase(TableComments.PROPERTY)
                && (position > 0 || subject.part() == Part.WHOLE)
                && target.snapshot()
                        .filter(table -> !TableComments.of(table).get(position).isEmpty())
                        .isPresent();
    }

    private static int bytes(Value value) {
        if (value.content() instanceof String text) {
            return value.type().isUnicode() ? 2 * text.length() : text.length();
        }
        return value.content() instanceof byte[] bytes ? bytes.length : 0;
    }
}
