package io.lakeport.catalog.script;

import static io.lakeport.catalog.script.Quoting.text;

import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.catalog.system.views.PropertyViews;
import io.lakeport.tsql.convert.ConversionOptions;
import io.lakeport.tsql.convert.Conversions;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stored extended properties. */
record PropertyScript(VisibleCatalog catalog) {
    private static final int LEVEL_ARGUMENTS = 6;

    List<String> properties() {
        List<String> statements = all().map(PropertyScript::statement).toList();
        return statements.isEmpty()
                ? statements
                : Stream.concat(Stream.of("DECLARE @value sql_variant;"), statements.stream())
                        .toList();
    }

    Stream<Item> items() {
        return all().map(property -> new Item(
                Item.Kind.EXTENDED_PROPERTY,
                property.name() + " of "
                        + (property.place().path().isEmpty()
                                ? "the database"
                                : String.join(" ", property.place().path())),
                literal(property.value()),
                "EXEC sys.sp_dropextendedproperty " + text(property.name()) + ", " + levels(property)));
    }

    private Stream<PropertyViews.Property> all() {
        return PropertyViews.all(catalog).stream()
                .filter(property ->
                        property.isStored() && isScripted(property.place().path()))
                .sorted(Comparator.comparing(property -> property.place().path() + property.name()));
    }

    private static String levels(PropertyViews.Property property) {
        List<String> path = property.place().path();
        return IntStream.range(0, LEVEL_ARGUMENTS)
                .mapToObj(i -> i < path.size() ? text(path.get(i)) : "NULL")
                .collect(Collectors.joining(", "));
    }

    private boolean isScripted(List<String> path) {
        return path.size() < 4
                || path.get(2).equals("TYPE")
                || catalog.names()
                        .module(path.get(1), path.get(3))
                        .filter(ModuleScript::isHidden)
                        .isEmpty();
    }

    private static String statement(PropertyViews.Property property) {
        String levels = levels(property);
        String arguments = text(property.name()) + ", @value, " + levels + ";";
        return "SET @value = " + literal(property.value()) + ";\nIF EXISTS (SELECT 1 FROM sys.fn_listextendedproperty("
                + text(property.name()) + ", " + levels + "))" + "\n  EXEC sys.sp_updateextendedproperty " + arguments
                + "\nELSE EXEC sys.sp_addextendedproperty " + arguments;
    }

    /** In a style that loses nothing. */
    private static String literal(@Nullable Value value) {
        if (value == null) {
            return "NULL";
        }
        TsqlType type = value.type();
        int style = switch (type.family()) {
            case BYTES -> 1;
            case MONEY -> 2;
            case FLOAT -> 3;
            default -> type.isTemporal() ? 126 : 0;
        };
        Object written = Conversions.convert(
                Objects.requireNonNull(value.content()),
                type,
                TsqlType.NVARCHAR_MAX,
                ConversionOptions.DEFAULT.withStyle(style));
        return "CONVERT(" + type + ", " + text((String) written) + ", " + style + ")";
    }
}
