package io.lakeport.catalog.system;

import io.lakeport.catalog.UserTypes;
import io.lakeport.catalog.security.ColumnSet;
import io.lakeport.catalog.state.Securable;
import io.lakeport.catalog.state.UserType;
import io.lakeport.catalog.system.VisibleCatalog.ObjectColumn;
import io.lakeport.tsql.convert.TypeNames;
import io.lakeport.tsql.result.Column;
import io.lakeport.tsql.syntax.tree.TableDefinition;
import io.lakeport.tsql.syntax.tree.TypeName;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.TypeKind;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A named type, at its widest short of {@code max}. */
public record DataType(String name, int systemId, int userId, TsqlType widest, Optional<UserType> user) {
    public static final int TABLE = 243;
    private static final int CLR = 240;
    private static final int ROW_VERSION = 189;

    public static final List<DataType> ALL = Stream.concat(
                    Arrays.stream(TypeKind.values())
                            .filter(kind -> kind != TypeKind.NULL)
                            .map(DataType::of),
                    Stream.of(
                            new DataType("numeric", 108, 108, TsqlType.decimal(TsqlType.MAX_PRECISION, 38)),
                            new DataType("sysname", 231, 256, TsqlType.SYSNAME)))
            .toList();

    /** SQL Server's types that no column of the catalog has. {@code sys.types} lists them all the same. */
    private static final List<DataType> UNUSED = List.of(
            new DataType("image", 34, 34, TsqlType.varbinary(16)),
            new DataType("text", 35, 35, TsqlType.varchar(16)),
            new DataType("ntext", 99, 99, TsqlType.nvarchar(8)),
            new DataType("hierarchyid", CLR, 128, TsqlType.varbinary(892)),
            new DataType("geometry", CLR, 129, TsqlType.VARBINARY_MAX),
            new DataType("geography", CLR, 130, TsqlType.VARBINARY_MAX),
            new DataType("timestamp", ROW_VERSION, ROW_VERSION, TsqlType.varbinary(8)));

    private DataType(String name, int systemId, int userId, TsqlType widest) {
        this(name, systemId, userId, widest, Optional.empty());
    }

    /** The built-in types, and those of the database. */
    public static List<DataType> all(VisibleCatalog catalog) {
        return Stream.of(
                        ALL.stream(),
                        UNUSED.stream(),
                        catalog.userTypes().stream().map(DataType::of))
                .flatMap(types -> types)
                .toList();
    }

    /** The catalog gives a table type the sizes of {@code varbinary(max)}. */
    public static DataType of(UserType type) {
        Optional<TsqlType> base =
                Optional.ofNullable(UserTypes.syntax(type).base()).map(TypeName::declared);
        return new DataType(
                type.name(),
                base.map(SystemTypes::id).orElse(TABLE),
                type.id(),
                base.orElse(TsqlType.VARBINARY_MAX),
                Optional.of(type));
    }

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

    /** Of the built-in types only {@code sysname} is one, and it takes neither a size nor NULL. */
    public boolean isAlias() {
        return userId != systemId && !isClr();
    }

    public boolean isClr() {
        return systemId == CLR;
    }

    public boolean isTable() {
        return systemId == TABLE;
    }

    public boolean isNullable() {
        return user.map(type -> !isTable() && UserTypes.syntax(type).nullable())
                .orElse(!isAlias() && systemId != ROW_VERSION);
    }

    public int schemaId(VisibleCatalog catalog) {
        return catalog.schemaIds().getOrDefault(user.map(UserType::schema).orElse("sys"), 0);
    }

    /** A table type's columns, but for the computed ones. They stand under the type's own id. */
    public List<ObjectColumn> columns(VisibleCatalog catalog) {
        TableDefinition table = user.map(type -> UserTypes.syntax(type).table()).orElse(null);
        if (table == null) {
            return List.of();
        }
        List<Column> columns = table.columns().stream()
                .flatMap(column -> Stream.ofNullable(column.type())
                        .map(type -> new Column(
                                column.name(),
                                type.declared().collated(catalog.database().collation(), Collation.Strength.IMPLICIT),
                                column.nullable())))
                .toList();
        UserType type = user.orElseThrow();
        SchemaObject object = new SchemaObject(
                userId,
                type.database(),
                type.schema(),
                schemaId(catalog),
                name,
                SchemaObject.ObjectType.TYPE_TABLE,
                Securable.schema(type.database(), type.schema()),
                Optional.empty(),
                0,
                0);
        return ObjectColumn.of(object, columns, ColumnSet.of(columns));
    }
}
