package io.lakeport.catalog.system.functions;

import static io.lakeport.catalog.system.functions.SystemFunctions.catalog;
import static io.lakeport.catalog.system.functions.SystemFunctions.facts;
import static io.lakeport.catalog.system.functions.SystemFunctions.lookUp;
import static io.lakeport.tsql.types.TsqlType.INT;
import static io.lakeport.tsql.types.TsqlType.NVARCHAR_MAX;
import static io.lakeport.tsql.types.TsqlType.SQL_VARIANT;
import static io.lakeport.tsql.types.TsqlType.SYSNAME;

import io.lakeport.catalog.activity.SessionInfo;
import io.lakeport.catalog.system.CatalogView;
import io.lakeport.catalog.system.views.SessionViews;
import io.lakeport.plan.Expr;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.types.Value;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The caller's connection, and its {@code SET} options. */
final class ConnectionFunctions {
    /** In the order of their bits in {@code @@OPTIONS}. */
    private static final List<String> OPTION_BITS = List.of(
            "DISABLE_DEF_CNST_CHK",
            "IMPLICIT_TRANSACTIONS",
            "CURSOR_CLOSE_ON_COMMIT",
            "ANSI_WARNINGS",
            "ANSI_PADDING",
            "ANSI_NULLS",
            "ARITHABORT",
            "ARITHIGNORE",
            "QUOTED_IDENTIFIER",
            "NOCOUNT",
            "ANSI_NULL_DFLT_ON",
            "ANSI_NULL_DFLT_OFF",
            "CONCAT_NULL_YIELDS_NULL",
            "NUMERIC_ROUNDABORT",
            "XACT_ABORT");

    private static final Set<String> ON_AT_FIRST =
            Set.of("ANSI_WARNINGS", "ANSI_PADDING", "ANSI_NULLS", "ANSI_NULL_DFLT_ON", "CONCAT_NULL_YIELDS_NULL");
    private static final Set<String> SESSION_PROPERTIES = Set.of(
            "ANSI_NULLS",
            "ANSI_PADDING",
            "ANSI_WARNINGS",
            "ARITHABORT",
            "CONCAT_NULL_YIELDS_NULL",
            "NUMERIC_ROUNDABORT",
            "QUOTED_IDENTIFIER");

    static final BuiltIn OPTIONS = BuiltIn.scalar("@@OPTIONS")
            .is(call -> Expr.constant(
                    INT,
                    IntStream.range(0, OPTION_BITS.size())
                            .filter(bit -> isOn(call, OPTION_BITS.get(bit)))
                            .mapToLong(bit -> 1L << bit)
                            .sum()));

    static final BuiltIn LOCK_TIMEOUT = numericOption("LOCK_TIMEOUT");
    static final BuiltIn TEXTSIZE = numericOption("TEXTSIZE");

    static final BuiltIn SESSIONPROPERTY = BuiltIn.scalar("SESSIONPROPERTY")
            .takes(1)
            .is(call -> lookUp(call, SQL_VARIANT, List.of(NVARCHAR_MAX), row -> {
                String option = row.text(0).toUpperCase(Locale.ROOT);
                return SESSION_PROPERTIES.contains(option) ? Value.ofInt(isOn(call, option) ? 1 : 0) : null;
            }));

    static final BuiltIn CONNECTIONPROPERTY = BuiltIn.scalar("CONNECTIONPROPERTY")
            .takes(1)
            .is(call -> lookUp(call, SQL_VARIANT, List.of(NVARCHAR_MAX), row -> switch (PropertyFunctions.property(
                    row)) {
                case "net_transport", "physical_net_transport" -> new Value(SYSNAME, "TCP");
                case "protocol_type" -> new Value(SYSNAME, "TSQL");
                case "auth_scheme" -> new Value(SYSNAME, "SQL");
                case "client_net_address" -> new Value(SYSNAME, client(call).address());
                default -> null;
            }));

    static final BuiltIn CONTEXT_INFO = BuiltIn.scalar("CONTEXT_INFO")
            .is(call -> Expr.constant(TsqlType.varbinary(128), facts(call).contextInfo()));

    static final BuiltIn APP_NAME = ofClient("APP_NAME", SessionInfo.Client::program);
    static final BuiltIn HOST_NAME = ofClient("HOST_NAME", SessionInfo.Client::host);
    static final BuiltIn HOST_ID =
            ofClient("HOST_ID", client -> String.valueOf(client.driver().processId()));

    private ConnectionFunctions() {}

    private static boolean isOn(Call call, String option) {
        String value = facts(call).options().get(option);
        return value == null ? ON_AT_FIRST.contains(option) : value.equals("ON");
    }

    private static BuiltIn numericOption(String option) {
        return BuiltIn.scalar("@@" + option)
                .is(call -> Expr.constant(
                        INT, (long) SessionViews.number(facts(call).options(), option)));
    }

    private static BuiltIn ofClient(String name, Function<SessionInfo.Client, String> fact) {
        return BuiltIn.scalar(name)
                .is(call -> Expr.constant(SYSNAME, CatalogView.cut(fact.apply(client(call)), SYSNAME.length())));
    }

    private static SessionInfo.Client client(Call call) {
        return catalog(call).activity().session().client();
    }
}
