package io.lakeport.execution.duckdb.scan;

import io.lakeport.delta.parquet.FileLayout;
import io.lakeport.delta.parquet.JulianCalendar;
import io.lakeport.delta.parquet.StoredType;
import io.lakeport.delta.parquet.StoredType.Group;
import io.lakeport.delta.parquet.StoredType.Member;
import io.lakeport.delta.parquet.StoredType.Special;
import io.lakeport.delta.type.DeltaType;
import io.lakeport.delta.type.DeltaType.Decimal;
import io.lakeport.delta.type.DeltaType.Primitive;
import io.lakeport.delta.type.Field;
import io.lakeport.storage.LakehouseException;
import io.lakeport.storage.LakehouseException.Kind;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Finds and converts the values of one column, at any depth, in files of one layout. */
final class StoredValues {
    private static final Set<DeltaType> INTEGERS =
            Set.of(Primitive.BYTE, Primitive.SHORT, Primitive.INTEGER, Primitive.LONG);

    private final FileLayout layout;
    private final String column;
    private final String sampleFile;
    private boolean readsTextAsBytes;

    StoredValues(FileLayout layout, String column, String sampleFile) {
        this.layout = layout;
        this.column = column;
        this.sampleFile = sampleFile;
    }

    /** Whether a value that the file marks as text was wanted as binary. */
    boolean readsTextAsBytes() {
        return readsTextAsBytes;
    }

    /** The field's position among the stored ones, or -1 if the file is older than the field. */
    int find(Field field, Group stored) {
        if (field.type() == Primitive.VOID) {
            return -1;
        }
        if (field.id().isEmpty()) {
            return stored.indexOf(field.physicalName());
        }
        List<Member> members = stored.members();
        if (members.stream().allMatch(member -> member.id().isEmpty())) {
            throw Kind.CORRUPT_DATA.because(
                    "it maps columns by id, but the data file " + sampleFile + " has no field ids");
        }
        return members.stream().map(Member::id).toList().indexOf(field.id());
    }

    /** The stored scalar in the carrying type of the wanted one. A cast that would change its meaning is refused. */
    String scalar(String value, StoredType stored, DeltaType wanted) {
        String converted = null;
        if (stored instanceof Special special) {
            converted = fromSpecial(value, special, wanted);
        } else if (stored instanceof StoredType.Scalar scalar) {
            converted = fromScalar(value, scalar.type(), wanted);
        }
        if (converted == null) {
            throw mismatch(stored, wanted);
        }
        return cast(converted, wanted);
    }

    LakehouseException mismatch(StoredType stored, DeltaType wanted) {
        return Kind.UNSUPPORTED_FILE.because("the data file " + sampleFile + " stores column '" + column
                + "' as Parquet's " + inWords(stored) + ", which cannot be read as the schema's " + inWords(wanted));
    }

    private @Nullable String fromSpecial(String value, Special stored, DeltaType wanted) {
        return switch (stored) {
            case INT96 -> isTimestamp(wanted) ? timestamp(value, layout.julianInt96()) : null;
            case NANOSECONDS -> fromNanoseconds("epoch_ns(" + value + ")", wanted);
            case UNSIGNED -> isNumber(wanted) ? value : null;
            case UUID -> {
                String bytes = "unhex(replace(" + value + "::VARCHAR, '-', ''))";
                yield wanted == Primitive.STRING ? value : wanted == Primitive.BINARY ? bytes : null;
            }
            case GEOMETRY -> wanted == Primitive.BINARY ? "st_aswkb(" + value + ")" : null;
        };
    }

    /** DuckDB's own cast rounds, which can reach the next year. Spark can take the number as a long. */
    private static @Nullable String fromNanoseconds(String count, DeltaType wanted) {
        if (isTimestamp(wanted)) {
            return "make_timestamp(" + count + " // 1000 - (" + count + " % 1000 < 0)::BIGINT)";
        }
        return wanted == Primitive.LONG ? count : null;
    }

    private @Nullable String fromScalar(String value, DeltaType stored, DeltaType wanted) {
        if (stored == Primitive.VOID) {
            return "NULL";
        } else if (isTimestamp(stored) && isTimestamp(wanted)) {
            return timestamp(value, layout.julianDates() && wanted == Primitive.TIMESTAMP);
        } else if (stored == Primitive.DATE && (wanted == Primitive.DATE || isTimestamp(wanted))) {
            return date(value);
        } else if (stored == Primitive.INTEGER && wanted == Primitive.DATE) {
            return date(SqlText.dateOf(value));
        } else if (stored == Primitive.BINARY && wanted == Primitive.STRING) {
            return "decode(" + value + ", 'replace')";
        } else if (stored == Primitive.STRING && wanted == Primitive.BINARY) {
            readsTextAsBytes = true;
            return "encode(" + value + "::VARCHAR)";
        }
        return stored.equals(wanted) || keepsNumber(stored, wanted) ? value : null;
    }

    /** Whether a cast gives the same number, the nearest float, or an overflow. */
    private static boolean keepsNumber(DeltaType stored, DeltaType wanted) {
        if (stored instanceof Decimal decimal && decimal.scale() > 0) {
            return isFloat(wanted) || (wanted instanceof Decimal wide && wide.scale() >= decimal.scale());
        }
        return isFloat(stored) ? wanted == Primitive.DOUBLE : isNumber(stored) && isNumber(wanted);
    }

    private static boolean isNumber(DeltaType type) {
        return type instanceof Decimal || isFloat(type) || INTEGERS.contains(type);
    }

    private static boolean isFloat(DeltaType type) {
        return type == Primitive.FLOAT || type == Primitive.DOUBLE;
    }

    private static boolean isTimestamp(DeltaType type) {
        return type == Primitive.TIMESTAMP || type == Primitive.TIMESTAMP_NTZ;
    }

    private static String inWords(StoredType type) {
        if (type instanceof StoredType.Scalar scalar) {
            return inWords(scalar.type());
        } else if (type instanceof Special special) {
            return switch (special) {
                case INT96 -> "INT96 timestamp";
                case NANOSECONDS -> "nanosecond timestamp";
                case UNSIGNED -> "unsigned integer";
                case UUID -> "UUID";
                case GEOMETRY -> "geometry";
            };
        }
        return type instanceof StoredType.ListOf ? "list" : type instanceof Group ? "group" : "map";
    }

    private static String inWords(DeltaType type) {
        if (type instanceof Primitive primitive) {
            return primitive.name().toLowerCase(Locale.ROOT);
        } else if (type instanceof Decimal decimal) {
            return "decimal(" + decimal.precision() + "," + decimal.scale() + ")";
        } else if (type instanceof DeltaType.Unsupported other) {
            return other.name();
        }
        return type instanceof DeltaType.Array ? "array" : type instanceof DeltaType.Struct ? "struct" : "map";
    }

    private String date(String value) {
        String day = SqlText.epochDay(value);
        return layout.julianDates()
                ? "CASE WHEN " + day + " < " + JulianCalendar.FIRST_COMMON_DAY + " THEN "
                        + SqlText.dateOf("lp_julian_day(" + day + ")") + " ELSE " + value + " END"
                : value;
    }

    private String timestamp(String value, boolean julian) {
        if (!julian) {
            return SqlText.utc(value);
        }
        String micros = "epoch_us(" + value + ")";
        return "make_timestamp(CASE WHEN " + micros + " < " + JulianCalendar.FIRST_COMMON_MICROSECOND
                + " THEN lp_julian_micros(" + micros + ", " + SqlText.literal(layout.writerZone()) + ") ELSE " + micros
                + " END)";
    }

    private static String cast(String value, DeltaType wanted) {
        return "CAST(" + value + " AS " + SqlText.carrier(wanted) + ")";
    }
}
