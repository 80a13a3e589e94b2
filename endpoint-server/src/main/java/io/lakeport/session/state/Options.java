package io.lakeport.session.state;

import io.lakeport.plan.functions.AnsiOptions;
import io.lakeport.tsql.convert.DateOrder;
import io.lakeport.tsql.convert.Language;
import io.lakeport.tsql.error.BatchError;
import io.lakeport.tsql.error.ServerError;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The {@code SET} options, by their names in upper case. One that would change answers in a way that Lakeport does not follow is refused. */
public record Options(Map<String, String> values) {
    private static final String ISOLATION = "TRANSACTION ISOLATION LEVEL";
    private static final String IDENTITY_INSERT = "IDENTITY_INSERT";
    private static final String ON = "ON";

    /** Only the value of an option that has no effect can be longer, and the history of sessions would keep it. */
    private static final int LONGEST_VALUE = 128;

    public static final Options DEFAULT = new Options(Map.of(
            "QUOTED_IDENTIFIER",
            ON,
            "DATEFIRST",
            "7",
            "DATEFORMAT",
            "MDY",
            "ROWCOUNT",
            "0",
            ISOLATION,
            "READ COMMITTED"));

    private static final Set<String> ANSI_DEFAULTS =
            Set.of("ANSI_NULLS", "ANSI_PADDING", "ANSI_WARNINGS", "IMPLICIT_TRANSACTIONS", "QUOTED_IDENTIFIER");
    private static final Set<String> KEEPING_VERSIONS = Set.of("SNAPSHOT", "REPEATABLE READ", "SERIALIZABLE");

    /** @param language as the login names it; empty for the default */
    public static Options atLogin(String language) {
        return language.isEmpty() ? DEFAULT : DEFAULT.with("LANGUAGE", language);
    }

    Options withIsolationOf(Options other) {
        return with(ISOLATION, other.get(ISOLATION));
    }

    public Options with(String name, String written) {
        String value = written.strip().toUpperCase(Locale.ROOT);
        check(name, value);
        Map<String, String> changed = new HashMap<>(values);
        changed.put(name, value.substring(0, Math.min(value.length(), LONGEST_VALUE)));
        if (name.equals("LANGUAGE")) {
            Language language = Language.named(written.strip());
            changed.put(name, language.name());
            changed.put("DATEFIRST", String.valueOf(language.dateFirst()));
            changed.put("DATEFORMAT", language.dateOrder().name());
        } else if (name.equals("ANSI_DEFAULTS")) {
            ANSI_DEFAULTS.forEach(option -> changed.put(option, value));
        }
        return new Options(changed);
    }

    public Options showingOnlyPlans() {
        return with(SetOption.PLANS_ONLY.sqlName(), ON);
    }

    public boolean isOn(SetOption option) {
        return ON.equals(values.get(option.sqlName()));
    }

    public boolean isOff(SetOption option) {
        return "OFF".equals(values.get(option.sqlName()));
    }

    public AnsiOptions ansi() {
        return new AnsiOptions(
                !isOff(SetOption.ANSI_NULLS),
                !isOff(SetOption.ANSI_WARNINGS),
                isOn(SetOption.ARITHABORT),
                !isOff(SetOption.CONCAT_NULL_YIELDS_NULL));
    }

    public int dateFirst() {
        return Integer.parseInt(get("DATEFIRST"));
    }

    public DateOrder dateOrder() {
        return DateOrder.valueOf(get("DATEFORMAT"));
    }

    public Language language() {
        return values.containsKey("LANGUAGE") ? Language.named(get("LANGUAGE")) : Language.ENGLISH;
    }

    /** The most rows that a statement returns; 0 for all. */
    public long rowLimit() {
        return Long.parseLong(get("ROWCOUNT"));
    }

    /** Whether {@code IDENTITY_INSERT} is on for the scratch table with this id. */
    public boolean insertsIdentity(int table) {
        return get(IDENTITY_INSERT).equals(String.valueOf(table));
    }

    public Options insertingIdentity(int table, boolean on) {
        return on || insertsIdentity(table) ? with(IDENTITY_INSERT, on ? String.valueOf(table) : "") : this;
    }

    /** Whether a transaction goes on reading the version of a table that it read first. */
    public boolean keepsVersions() {
        return KEEPING_VERSIONS.contains(get(ISOLATION));
    }

    private String get(String name) {
        return values.getOrDefault(name, "");
    }

    private static void check(String name, String value) {
        if (name.equals("NUMERIC_ROUNDABORT") && value.equals(ON)) {
            throw ServerError.UNSUPPORTED.with("SET " + name + " " + value);
        } else if (name.equals("DATEFIRST") && !value.matches("[1-7]")) {
            throw BatchError.INVALID_FIRST_DAY.with(value);
        } else if (name.equals("DATEFORMAT")
                && Arrays.stream(DateOrder.values())
                        .noneMatch(order -> order.name().equals(value))) {
            throw BatchError.INVALID_DATE_ORDER.with(value);
        } else if (name.equals("ROWCOUNT") && !value.matches("\\d{1,18}")) {
            throw BatchError.INVALID_ROW_COUNT.with();
        }
    }
}
