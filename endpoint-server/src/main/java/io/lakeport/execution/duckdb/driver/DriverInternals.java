package io.lakeport.execution.duckdb.driver;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.SQLException;
import java.util.Objects;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/** All that Lakeport uses of DuckDB's driver beyond its public interface. This is why its version is pinned. */
public final class DriverInternals {
    /** {@code DUCKDB_TYPE_ANY} of the C interface. */
    private static final int ANY_TYPE = 34;

    private static final Method CHECK_ERROR = method("DuckDBChunkedResult", "checkError");
    private static final Method INTERRUPT = method("DuckDBNative", "duckdb_jdbc_interrupt", ByteBuffer.class);
    private static final Method CREATE_TYPE = method("DuckDBBindings", "duckdb_create_logical_type", int.class);
    private static final Field CONNECTION = field(DuckDBConnection.class, "connRef");
    private static final Field DATA = field(DuckDBReadableVector.class, "data");
    private static final Field OUTPUT = field(DuckDBWritableVector.class, "data");
    private static final Field OUTPUT_VALIDITY = field(DuckDBWritableVector.class, "validity");
    private static final Field VALIDITY = field(DuckDBReadableVector.class, "validity");
    private static final MethodHandle STRING_AT = stringAt();

    private DriverInternals() {}

    /** After an error or an interrupt the chunks just end, as if they were complete. Only this tells. */
    public static void checkError(DuckDBChunkedResult result) throws SQLException {
        try {
            CHECK_ERROR.invoke(result);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof SQLException failure ? failure : new SQLException(e);
        } catch (IllegalAccessException e) {
            throw new LinkageError("checkError", e);
        }
    }

    /** {@code Statement.cancel()} does nothing once rows stream. This can block while DuckDB plans. */
    public static void interrupt(DuckDBConnection connection) {
        try {
            INTERRUPT.invoke(null, CONNECTION.get(connection));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("interrupt", e);
        }
    }

    /** The parameter type that takes an argument of any type as it is. */
    public static DuckDBLogicalType anyType() {
        try {
            Constructor<DuckDBLogicalType> constructor =
                    DuckDBLogicalType.class.getDeclaredConstructor(ByteBuffer.class);
            constructor.setAccessible(true);
            return constructor.newInstance(CREATE_TYPE.invoke(null, ANY_TYPE));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("ANY", e);
        }
    }

    /** The vector's values, as DuckDB lays them out. The public getters take a lock for each one. */
    public static ByteBuffer data(DuckDBReadableVector vector) {
        return Objects.requireNonNull(buffer(DATA, vector));
    }

    /** Where a function's results go, none of which can be null. The driver starts with all of them null. */
    public static ByteBuffer dataWithoutNulls(DuckDBWritableVector vector) {
        ByteBuffer validity = validity(vector);
        for (int at = 0; at < validity.capacity(); at += Long.BYTES) {
            validity.putLong(at, -1);
        }
        return data(vector);
    }

    static ByteBuffer data(DuckDBWritableVector vector) {
        return Objects.requireNonNull(buffer(OUTPUT, vector));
    }

    static ByteBuffer validity(DuckDBWritableVector vector) {
        return Objects.requireNonNull(buffer(OUTPUT_VALIDITY, vector));
    }

    /** One bit for each row, set where it is not null; or null if none is. */
    public static @Nullable ByteBuffer validity(DuckDBReadableVector vector) {
        return buffer(VALIDITY, vector);
    }

    public static byte[] stringAt(ByteBuffer data, int row) {
        try {
            return (byte[]) STRING_AT.invokeExact(data, (long) row);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    private static @Nullable ByteBuffer buffer(Field field, Object vector) {
        try {
            ByteBuffer buffer = (ByteBuffer) field.get(vector);
            return buffer == null ? null : buffer.order(ByteOrder.LITTLE_ENDIAN);
        } catch (IllegalAccessException e) {
            throw new LinkageError(field.getName(), e);
        }
    }

    private static MethodHandle stringAt() {
        try {
            return MethodHandles.lookup()
                    .unreflect(method("DuckDBBindings", "duckdb_vector_get_string", ByteBuffer.class, long.class))
                    .asType(MethodType.methodType(byte[].class, ByteBuffer.class, long.class));
        } catch (IllegalAccessException e) {
            throw new LinkageError("duckdb_vector_get_string", e);
        }
    }

    private static Method method(String owner, String name, Class<?>... parameters) {
        try {
            Method method = Class.forName("org.duckdb." + owner).getDeclaredMethod(name, parameters);
            method.setAccessible(true);
            return method;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
    }

    private static Field field(Class<?> owner, String name) {
        try {
            Field field = owner.getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException e) {
            throw new LinkageError(name, e);
        }
    }
}
