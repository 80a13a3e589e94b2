package io.lakeport.catalog.system;

import io.lakeport.tsql.convert.TypeNames;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A named type, at its widest short of {@code max}. */
public record DataType(String name, int systemId, int userId, TsqlType widest) {
    public static final List<DataType> ALL = Stream.concat(
                    Arrays.stream(TypeKind.values())
                            .filter(kind -> kind != TypeKind.NULL)
                            .map(DataType::of),
                    Stream.of(
                            new DataType("numeric", 108, 108, TsqlType.decimal(TsqlType.MAX_PRECISION, 38)),
                            new DataType("sysname", 231, 256, TsqlType.SYSNAME)))
            .toList();

    private static DataType of(TypeKind kind) {
        TsqlType widest = switch (kind) {
            case BINARY, VARBINARY, CHAR, VARCHAR -> TsqlType.sized(kind, 8000);
            case NCHAR, NVARCHAR -> TsqlType.sized(kind, 4000);
            case DECIMAL -> TsqlType.decimal(TsqlType.MAX_PRECISION, 38);
            case TIME -> TsqlType.time(7);
            case DATETIME2 -> TsqlType.datetime2(7);
            case DATETIMEOFFSET -> TsqlType.datetimeoffset(7);
            case FLOAT -> TsqlType.FLOAT;
            default -> TypeNames.resolve(kind.sqlName(), List.of(), TypeNames.DECLARED_LENGTH);
        };
        return new DataType(kind.sqlName(), SystemTypes.id(widest), SystemTypes.id(widest), widest);
    }

    /** Only {@code sysname} is one, and it takes neither a size nor NULL. */
    public boolean isAlias() {
        return userId != systemId;
    }
}
