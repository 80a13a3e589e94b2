package io.lakeport.catalog.system.functions;

import static io.lakeport.catalog.system.functions.SystemFunctions.catalog;
import static io.lakeport.catalog.system.functions.SystemFunctions.lookUp;
import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.NVARCHAR_MAX;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;

import io.lakeport.catalog.system.SchemaObject;
import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.tsql.collation.CollationFacts;
import io.lakeport.tsql.types.Collation;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.io.File;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** What the server says it is. It answers as Fabric's endpoint does, because tools carry code for exactly that. */
final class ServerFunctions {
    private static final String PRODUCT_VERSION = "12.0.2000.8";
    private static final String NAME = "Lakeport";

    private static final Map<String, Value> PROPERTIES = Map.of(
            "edition", text("SQL Azure"),
            "editionid", new Value(TsqlType.BIGINT, 1674378470L),
            "engineedition", Value.ofInt(11),
            "productversion", text(PRODUCT_VERSION),
            "productmajorversion", text("12"),
            "productlevel", text("RTM"),
            "servername", text(NAME),
            "machinename", text(NAME));

    private static final Set<String> ABSENT = Set.of(
            "isclustered",
            "isfulltextinstalled",
            "ishadrenabled",
            "isadvancedanalyticsinstalled",
            "isbigdatacluster",
            "isexternalauthenticationonly",
            "isexternalgovernanceenabled",
            "isserversuspendedforsnapshotbackup",
            "istempdbmetadatamemoryoptimized",
            "filestreamconfiguredlevel",
            "filestreameffectivelevel",
            "suspendeddatabasecount",
            "isintegratedsecurityonly",
            "islocaldb",
            "ispolybaseinstalled",
            "issingleuser",
            "isxtpsupported");

    static final BuiltIn VERSION = constant(
            "@@VERSION",
            new Value(
                    TsqlType.nvarchar(300),
                    "Microsoft Azure SQL Data Warehouse (RTM) - " + PRODUCT_VERSION + "\n\t" + NAME + " "
                            + Objects.requireNonNullElse(
                                    ServerFunctions.class.getPackage().getImplementationVersion(), "development build")
                            + ", which is not a product of Microsoft's"));

    static final BuiltIn MICROSOFT_VERSION = constant("@@MICROSOFTVERSION", new Value(INT, 0x0C0007D0L));
    static final BuiltIn SERVERNAME = constant("@@SERVERNAME", text(NAME));

    static final BuiltIn SERVICENAME = constant("@@SERVICENAME", text("MSSQLSERVER"));
    static final BuiltIn REMSERVER = constant("@@REMSERVER", new Value(SYSNAME, null));
    static final BuiltIn MAX_CONNECTIONS = constant("@@MAX_CONNECTIONS", Value.ofInt(Short.MAX_VALUE));
    static final BuiltIn TIMETICKS = constant("@@TIMETICKS", Value.ofInt(31_250));
    static final BuiltIn DBTS = constant("@@DBTS", new Value(TsqlType.varbinary(8), new byte[8]));

    static final BuiltIn SERVERPROPERTY = BuiltIn.scalar("SERVERPROPERTY")
            .takes(1)
            .is(call -> lookUp(call, TsqlType.SQL_VARIANT, List.of(NVARCHAR_MAX), row -> {
                String property = row.text(0).toLowerCase(Locale.ROOT);
                Collation collation = catalog(call).database().collation();
                return switch (property) {
                    case "collation" -> text(collation.name());
                    case "lcid", "comparisonstyle" -> TypeFunctions.ofCollation(collation, property);
                    case "productminorversion" -> text("0");
                    case "productbuild" -> text("2000");
                    case "collationid" ->
                        Value.ofInt(ByteBuffer.wrap(new CollationFacts(collation).bytes())
                                .order(ByteOrder.LITTLE_ENDIAN)
                                .getInt());
                    case "resourceversion" -> text("12.00.2000");
                    case "resourcelastupdatedatetime" -> new Value(TsqlType.DATETIME, SchemaObject.moment(0));
                    case "buildclrversion" -> text("v4.0.30319");
                    case "licensetype" -> text("DISABLED");
                    case "pathseparator" -> text(File.separator);
                    case "hadrmanagerstatus" -> Value.ofInt(2);
                    case "sqlcharset" -> new Value(TsqlType.TINYINT, 1L);
                    case "sqlcharsetname" -> text("iso_1");
                    case "sqlsortorder" -> new Value(TsqlType.TINYINT, (long) collation.sortId());
                    case "sqlsortordername" ->
                        text(
                                collation.sortId() == 0
                                        ? "bin_ascii_8"
                                        : collation.ignoresCase() ? "nocase_iso" : "dictionary_iso");
                    default -> ABSENT.contains(property) ? Value.ofInt(0) : PROPERTIES.get(property);
                };
            }));

    private ServerFunctions() {}

    private static BuiltIn constant(String name, Value value) {
        return BuiltIn.scalar(name).is(call -> Expr.constant(value));
    }

    private static Value text(String text) {
        return new Value(SYSNAME, text);
    }
}
