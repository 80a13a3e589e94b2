package io.lakeport.plan.functions;

import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the built-in functions by name, in any letter case. */
public final class BuiltIns {
    private final List<Class<?>> families;
    private final Map<String, BuiltIn> functions = new HashMap<>();
    private final Map<String, TableFunction> tableFunctions = new HashMap<>();

    /** @param families classes whose static fields declare functions */
    public BuiltIns(List<Class<?>> families) {
        this.families = families;
        declared(families, BuiltIn.class).forEach(function -> add(functions, function.name(), function));
        declared(families, TableFunction.class).forEach(function -> add(tableFunctions, function.name(), function));
    }

    /** The values of the classes' static fields of one type. */
    public static <T> List<T> declared(List<Class<?>> families, Class<T> type) {
        return families.stream()
                .flatMap(family -> Arrays.stream(family.getDeclaredFields()))
                .filter(field -> field.getType() == type)
                .map(field -> type.cast(read(field)))
                .toList();
    }

    public BuiltIns plus(List<Class<?>> more) {
        return new BuiltIns(Stream.concat(families.stream(), more.stream()).toList());
    }

    public List<String> names() {
        return Stream.concat(functions.keySet().stream(), tableFunctions.keySet().stream())
                .sorted()
                .toList();
    }

    public Optional<BuiltIn> function(String name) {
        return Optional.ofNullable(functions.get(name.toUpperCase(Locale.ROOT)));
    }

    public Optional<TableFunction> tableFunction(String name) {
        return Optional.ofNullable(tableFunctions.get(name.toUpperCase(Locale.ROOT)));
    }

    private static <T> void add(Map<String, T> known, String name, T function) {
        if (known.put(name, function) != null) {
            throw new IllegalStateException(name + " is declared twice");
        }
    }

    private static Object read(Field field) {
        try {
            field.setAccessible(true);
            return field.get(null);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
