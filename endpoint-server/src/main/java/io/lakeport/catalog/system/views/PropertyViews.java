package io.lakeport.catalog.system.views;

import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.SQL_VARIANT;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;
import static io.lakeport.tsql.types.TsqlType.TINYINT;

import io.lakeport.catalog.state.ExtendedProperty;
import io.lakeport.catalog.state.ExtendedProperty.Part;
import io.lakeport.catalog.state.ExtendedProperty.Subject;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.Principal;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.state.UserType;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.RoutineParameter;
import io.lakeport.catalog.system.SchemaObject;
import io.lakeport.catalog.system.TableComments;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.VisibleCatalog.ObjectColumn;
import io.lakeport.catalog.system.VisibleKey;
import io.lakeport.plan.VariantText;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The extended properties of what the caller sees. */
public final class PropertyViews {
    /** A property holds 7,500 bytes. */
    private static final int LONGEST_COMMENT = 3750;

    /** The names are those of {@code class_desc}. */
    public enum Kind {
        DATABASE(0),
        OBJECT_OR_COLUMN(1),
        PARAMETER(2),
        SCHEMA(3),
        DATABASE_PRINCIPAL(4),
        TYPE(6),
        INDEX(7);

        private final int code;

        Kind(int code) {
            this.code = code;
        }
    }

    /** @param path a type and a name for each level, as {@code sp_addextendedproperty} takes them */
    public record Place(Kind kind, int major, int minor, List<String> path) {
        Place inner(Kind innerKind, int innerMajor, int innerMinor, String type, String name) {
            return new Place(
                    innerKind,
                    innerMajor,
                    innerMinor,
                    Stream.concat(path.stream(), Stream.of(type, name)).toList());
        }
    }

    /** @param isStored false for a Delta comment */
    public record Property(
            Place place, String name, @Nullable Value value, boolean isStored) {}

    static final CatalogView<Property> EXTENDED_PROPERTIES = CatalogView.over(
                    "sys", "extended_properties", PropertyViews::all)
            .column("class", TINYINT, row -> row.place().kind().code)
            .nullableColumn(
                    "class_desc",
                    ObjectViews.DESCRIPTION,
                    row -> row.place().kind().name())
            .column("major_id", INT, row -> row.place().major())
            .findsObjects()
            .column("minor_id", INT, row -> row.place().minor())
            .column("name", SYSNAME, Property::name)
            .nullableColumn("value", SQL_VARIANT, Property::value);

    private static final Place DATABASE = new Place(Kind.DATABASE, 0, 0, List.of());

    private PropertyViews() {}

    public static List<Property> all(VisibleCatalog catalog) {
        String database = catalog.database().name();
        List<Property> all = new ArrayList<>();
        if (!catalog.access().mayEnter(catalog.database())) {
            return all;
        }
        all.addAll(stored(catalog, Subject.whole(Securable.database(database)), DATABASE));
        for (String schema : catalog.names().storedSchemas()) {
            Subject subject = Subject.whole(Securable.schema(database, schema));
            if (catalog.rights().sees(subject.parent())) {
                all.addAll(stored(catalog, subject, schema(catalog, schema)));
            }
        }
        for (Principal user : SecurityViews.users(catalog)) {
            all.addAll(stored(
                    catalog,
                    Subject.whole(Securable.of(user)),
                    DATABASE.inner(Kind.DATABASE_PRINCIPAL, user.id(), 0, "USER", user.name())));
        }
        for (UserType type : catalog.userTypes()) {
            all.addAll(stored(
                    catalog,
                    Subject.of(Securable.schema(database, type.schema()), Part.TYPE, type.name()),
                    schema(catalog, type.schema()).inner(Kind.TYPE, type.id(), 0, "TYPE", type.name())));
        }
        catalog.objects().stream()
                .filter(object -> !object.isKey())
                .forEach(object -> all.addAll(ofObject(catalog, object)));
        for (VisibleKey key : catalog.keys()) {
            Place table = place(catalog, key.table());
            all.addAll(stored(
                    catalog,
                    Subject.of(key.table().securable(), Part.CONSTRAINT, key.name()),
                    table.inner(Kind.OBJECT_OR_COLUMN, key.object().id(), 0, "CONSTRAINT", key.name())));
            all.addAll(stored(
                    catalog,
                    Subject.of(key.table().securable(), Part.INDEX, key.name()),
                    table.inner(Kind.INDEX, table.major(), key.declared().index(), "INDEX", key.name())));
        }
        return all;
    }

    /** What {@code @level1type} calls an object. */
    public static String levelType(Optional<Module.Kind> kind) {
        return kind.map(known -> known.name().endsWith("FUNCTION") ? "FUNCTION" : known.name())
                .orElse("TABLE");
    }

    private static List<Property> ofObject(VisibleCatalog catalog, SchemaObject object) {
        Place whole = place(catalog, object);
        if (object.type() == SchemaObject.ObjectType.SECURITY_POLICY) {
            return stored(catalog, Subject.of(object.securable(), Part.SECURITY_POLICY, object.name()), whole);
        }
        List<Property> found = new ArrayList<>();
        for (ExtendedProperty property :
                catalog.access().state().find(ExtendedProperty.BY_PARENT, object.securable())) {
            place(catalog, object, whole, property.subject()).ifPresent(place -> found.add(shown(property, place)));
        }
        List<String> comments = catalog.snapshot(object).map(TableComments::of).orElse(List.of());
        for (int i = 0; i < comments.size(); i++) {
            int minor = i;
            if (!comments.get(i).isEmpty()
                    && found.stream()
                            .noneMatch(other -> other.place().minor() == minor
                                    && other.name().equalsIgnoreCase(TableComments.PROPERTY))) {
                Value text = new Value(
                        TsqlType.nvarchar(LONGEST_COMMENT), CatalogView.cut(comments.get(i), LONGEST_COMMENT));
                found.add(new Property(
                        i == 0 ? whole : column(whole, catalog.columns(object).get(i - 1)),
                        TableComments.PROPERTY,
                        text,
                        false));
            }
        }
        found.sort(Comparator.comparing((Property row) -> row.place().kind())
                .thenComparing(row -> row.place().minor())
                .thenComparing(Property::name));
        return found;
    }

    /** Empty for a column or parameter that is gone, and for a key, which is an object of its own. */
    private static Optional<Place> place(VisibleCatalog catalog, SchemaObject object, Place whole, Subject subject) {
        return switch (subject.part()) {
            case WHOLE -> Optional.of(whole);
            case COLUMN -> {
                List<ObjectColumn> columns = catalog.columns(object);
                yield columns.stream()
                        .limit(1)
                        .flatMapToInt(first -> first.all().positionOf(subject.member()).stream())
                        .mapToObj(i -> column(whole, columns.get(i)))
                        .findFirst();
            }
            case PARAMETER ->
                RoutineParameter.of(object).stream()
                        .filter(parameter -> parameter
                                .name()
                                .equalsIgnoreCase(subject.member().name()))
                        .findFirst()
                        .map(parameter -> whole.inner(
                                Kind.PARAMETER, object.id(), parameter.position(), "PARAMETER", parameter.name()));
            case CONSTRAINT, INDEX, TYPE, SECURITY_POLICY -> Optional.empty();
        };
    }

    private static Place place(VisibleCatalog catalog, SchemaObject object) {
        String type = object.type() == SchemaObject.ObjectType.SECURITY_POLICY
                ? "SECURITY POLICY"
                : levelType(object.module().map(Module::kind));
        return schema(catalog, object.schema()).inner(Kind.OBJECT_OR_COLUMN, object.id(), 0, type, object.name());
    }

    private static Place column(Place table, ObjectColumn column) {
        return table.inner(Kind.OBJECT_OR_COLUMN, table.major(), column.position(), "COLUMN", column.name());
    }

    private static Place schema(VisibleCatalog catalog, String name) {
        return DATABASE.inner(Kind.SCHEMA, catalog.schemaIds().getOrDefault(name, 0), 0, "SCHEMA", name);
    }

    private static List<Property> stored(VisibleCatalog catalog, Subject subject, Place place) {
        return catalog.access().state().find(ExtendedProperty.BY_PARENT, subject.parent()).stream()
                .filter(property -> property.subject().equals(subject))
                .map(property -> shown(property, place))
                .toList();
    }

    private static Property shown(ExtendedProperty property, Place place) {
        return new Property(
                place, property.name(), property.value().isEmpty() ? null : VariantText.decode(property.value()), true);
    }
}
