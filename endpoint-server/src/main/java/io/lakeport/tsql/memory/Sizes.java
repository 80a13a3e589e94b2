package io.lakeport.tsql.memory;

import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Estimates how much heap something holds. It errs on the high side: what is shared counts at each use. */
public final class Sizes {
    /** An object with a few fields, and the reference to it. */
    private static final int OBJECT = 48;

    private static final ClassValue<List<Method>> COMPONENTS = new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> type) {
            List<Method> accessors = Arrays.stream(type.getRecordComponents())
                    .map(RecordComponent::getAccessor)
                    .toList();
            accessors.forEach(accessor -> accessor.setAccessible(true));
            return accessors;
        }
    };

    private Sizes() {}

    /** The bytes of a value, or of a tree of records and collections, such as syntax. */
    public static long of(@Nullable Object thing) {
        if (thing == null || thing instanceof Enum || thing instanceof TsqlType) {
            return 0;
        } else if (thing instanceof String text) {
            return OBJECT + (long) Character.BYTES * text.length();
        } else if (thing instanceof byte[] bytes) {
            return OBJECT + (long) bytes.length;
        } else if (thing instanceof Value value) {
            return OBJECT + of(value.content());
        }
        long size = OBJECT;
        if (thing instanceof Collection<?> elements) {
            for (Object element : elements) {
                size += Integer.BYTES + of(element);
            }
        } else if (thing instanceof Record) {
            for (Method component : COMPONENTS.get(thing.getClass())) {
                size += component.getReturnType().isPrimitive() ? 0 : of(read(component, thing));
            }
        }
        return size;
    }

    private static @Nullable Object read(Method component, Object record) {
        try {
            return component.invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
