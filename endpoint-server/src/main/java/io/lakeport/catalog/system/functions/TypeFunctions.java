package io.lakeport.catalog.system.functions;

import static io.lakeport.catalog.system.functions.SystemFunctions.lookUp;
import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.NVARCHAR_MAX;
import static io.lakeport.tsql.types.TsqlType.SQL_VARIANT;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;
import static io.lakeport.tsql.types.TsqlType.TINYINT;

import io.lakeport.catalog.system.DataType;
import io.lakeport.catalog.system.SystemTypes;
import io.lakeport.catalog.system.VisibleCatalog;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.tsql.collation.CollationFacts;
import io.lakeport.tsql.collation.Collations;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Facts about types and collations. */
final class TypeFunctions {
    static final BuiltIn TYPE_ID = BuiltIn.scalar("TYPE_ID")
            .takes(1)
            .is(call -> lookUp(
                    call,
                    INT,
                    List.of(NVARCHAR_MAX),
                    row -> type(call, row.text(0))
                            .map(type -> (long) type.userId())
                            .orElse(null)));

    static final BuiltIn TYPEPROPERTY = BuiltIn.scalar("TYPEPROPERTY")
            .takes(2)
            .is(call -> lookUp(
                    call,
                    INT,
                    List.of(NVARCHAR_MAX, NVARCHAR_MAX),
                    row -> type(call, row.text(0))
                            .map(type -> ofType(type, PropertyFunctions.property(row)))
                            .orElse(null)));

    static final BuiltIn COLLATIONPROPERTY = BuiltIn.scalar("COLLATIONPROPERTY")
            .takes(2)
            .is(call -> lookUp(
                    call,
                    SQL_VARIANT,
                    List.of(NVARCHAR_MAX, NVARCHAR_MAX),
                    row -> Collations.find(row.text(0))
                            .map(found -> ofCollation(found, PropertyFunctions.property(row)))
                            .orElse(null)));

    /** OLE DB providers ask for the name of the collation that they got at login. */
    static final BuiltIn COLLATIONNAME = BuiltIn.scalar("COLLATIONNAME")
            .takes(1)
            .is(call -> lookUp(
                    call,
                    SYSNAME,
                    List.of(TsqlType.VARBINARY_MAX),
                    row -> row.get(0) instanceof byte[] wire
                            ? CollationFacts.read(wire).map(Collation::name).orElse(null)
                            : null));

    /** .NET's {@code GetSchema} asks for the scale as ODBC gives it, which only exact numbers and times have. */
    static final BuiltIn ODBCSCALE = BuiltIn.scalar("ODBCSCALE")
            .takes(2)
            .is(call -> lookUp(
                    call,
                    INT,
                    List.of(INT, INT),
                    row -> DataType.ALL.stream()
                                    .anyMatch(type -> type.systemId() == row.integer(0)
                                            && (type.widest().isExactNumber()
                                                    || type.widest().isTemporal()))
                            ? row.integer(1)
                            : null));

    private TypeFunctions() {}

    static @Nullable Value ofCollation(Collation collation, String property) {
        CollationFacts facts = new CollationFacts(collation);
        return switch (property) {
            case "codepage" -> Value.ofInt(collation.codePage());
            case "lcid" -> Value.ofInt(collation.lcid());
            case "sortid" -> new Value(TINYINT, (long) collation.sortId());
            case "tdscollation" -> new Value(TsqlType.varbinary(CollationFacts.BYTES), facts.bytes());
            case "comparisonstyle" -> Value.ofInt(facts.comparisonStyle());
            case "version" -> new Value(TINYINT, (long) facts.version());
            default -> null;
        };
    }

    private static Optional<DataType> type(Call call, String text) {
        VisibleCatalog catalog = SystemFunctions.catalog(call);
        return MetadataFunctions.parse(text)
                .flatMap(name -> DataType.ALL.stream()
                        .filter(type -> (name.size() == 1 || name.fromEnd(1).equalsIgnoreCase("sys"))
                                && type.name().equalsIgnoreCase(name.last()))
                        .findFirst()
                        .or(() -> catalog.names()
                                .types()
                                .find(name, catalog.rights()::defaultSchema)
                                .map(DataType::of)));
    }

    private static @Nullable Long ofType(DataType type, String property) {
        TsqlType widest = type.widest();
        return switch (property) {
            case "allowsnull" -> Long.valueOf(type.isNullable() ? 1 : 0);
            case "ownerid" -> type.user().isEmpty() ? Long.valueOf(4) : null;
            case "precision" ->
                Long.valueOf(widest.isString() || widest.isBytes() ? widest.length() : SystemTypes.precision(widest));
            case "scale" -> widest.isExactNumber() || widest.isTemporal() ? Long.valueOf(widest.scale()) : null;
            default -> null;
        };
    }
}
