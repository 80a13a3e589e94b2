package io.lakeport.tsql.collation;

import io.lakeport.tsql.error.DataError;
import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.types.Collation;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds a collation by SQL Server's name for it. */
public final class Collations {
    private static final Pattern NAME = Pattern.compile(
            "(?<stem>\\w+?)(?:_(?<version>90|100|140))?"
                    + "(?<rules>_(?:BIN2?|C[IS]_A[IS](?:_KS)?(?:_WS)?(?:_VSS)?(?:_SC)?)(?:_UTF8)?)",
            Pattern.CASE_INSENSITIVE);

    /** From this version on, every collation knows supplementary characters, and no name says {@code _SC}. */
    private static final int ALWAYS_SUPPLEMENTARY = 140;

    private Collations() {}

    /** The caller resolves {@code DATABASE_DEFAULT} and {@code CATALOG_DEFAULT} itself. */
    public static Collation named(String name) {
        Matcher parts = NAME.matcher(name);
        if (!parts.matches()) {
            throw DataError.INVALID_COLLATION.with(name);
        }
        String stem = parts.group("stem");
        String rules = parts.group("rules").toUpperCase(Locale.ROOT);
        int version = Integer.parseInt(Objects.requireNonNullElse(parts.group("version"), "0"));
        return CollationFamily.named(stem)
                .filter(family -> family.versions().contains(version))
                .map(family -> of(family.nameIn(version), rules, family.lcid(), family.codePage(), 0))
                .or(() -> SortOrder.nearest(stem, rules)
                        .filter(order -> version == 0)
                        .map(order -> of(order.stem(), rules, order.lcid(), order.codePage(), order.id())))
                .orElseThrow(() -> ServerError.UNSUPPORTED.with("The collation " + name));
    }

    public static Optional<Collation> find(String name) {
        try {
            return Optional.of(named(name));
        } catch (SqlException unknown) {
            return Optional.empty();
        }
    }

    /** What {@code sys.fn_helpcollations} lists. */
    public static List<Collation> all() {
        List<Collation> all = new ArrayList<>();
        for (CollationFamily family : CollationFamily.ALL) {
            for (int version : family.versions()) {
                rulesOf(version)
                        .forEach(rules ->
                                all.add(of(family.nameIn(version), rules, family.lcid(), family.codePage(), 0)));
            }
        }
        all.add(Collation.BINARY);
        SortOrder.ALL.forEach(
                order -> all.add(of(order.stem(), order.rules(), order.lcid(), order.codePage(), order.id())));
        return all;
    }

    private static List<String> rulesOf(int version) {
        List<String> endings = switch (version) {
            case 0 -> List.of("");
            case ALWAYS_SUPPLEMENTARY -> List.of("", "_VSS", "_UTF8", "_VSS_UTF8");
            default -> List.of("", "_SC", "_SC_UTF8");
        };
        List<String> rules = new ArrayList<>(List.of("_BIN", "_BIN2"));
        for (String ending : endings) {
            for (String letters : List.of("_CI_AI", "_CI_AS", "_CS_AI", "_CS_AS")) {
                List.of("", "_WS", "_KS", "_KS_WS").forEach(forms -> rules.add(letters + forms + ending));
            }
        }
        return rules;
    }

    private static Collation of(String stem, String rules, int lcid, int codePage, int sortId) {
        return new Collation(
                stem + rules,
                lcid,
                rules.endsWith("_UTF8") ? Collation.UTF8 : codePage,
                sortId,
                rules.startsWith("_BIN"),
                rules.startsWith("_CI"),
                rules.contains("_AI"));
    }
}
