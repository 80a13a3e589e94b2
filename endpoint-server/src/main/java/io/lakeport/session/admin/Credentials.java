package io.lakeport.session.admin;

import com.nulabinc.zxcvbn.Zxcvbn;
import io.lakeport.catalog.security.PasswordHash;
import io.lakeport.catalog.state.Principal;
import io.lakeport.tsql.error.DefinitionError;
import io.lakeport.tsql.error.server.AccessError;
import io.lakeport.tsql.syntax.tree.SecurityStatement.Password;
import java.util.List;
import java.util.Map;

/** How a new or changed principal signs in. */
final class Credentials {
    private static final int SHORTEST = 8;
    private static final int LONGEST = 128;

    /** Refuses the common passwords, also with a capital, a digit for a letter or a short ending. */
    private static final double FEWEST_GUESSES = 100_000;

    private Credentials() {}

    static boolean waivesPolicy(Map<String, String> options) {
        return "OFF".equalsIgnoreCase(options.get("CHECK_POLICY"));
    }

    static String hash(String name, Password password, Map<String, String> options) {
        int length = password.text().length();
        if (length > LONGEST || length < (waivesPolicy(options) ? 1 : SHORTEST)) {
            throw DefinitionError.WEAK_PASSWORD.with();
        } else if (!waivesPolicy(options)
                && (password.text().equalsIgnoreCase(name) || guesses(password.text()) < FEWEST_GUESSES)) {
            throw DefinitionError.COMMON_PASSWORD.with();
        }
        return PasswordHash.of(password.text()).text();
    }

    /** The estimate's time grows steeply with the length, so only the start is judged. */
    private static double guesses(String password) {
        return Estimator.ZXCVBN
                .measure(password.substring(0, Math.min(password.length(), 40)), List.of("lakeport"))
                .getGuesses();
    }

    /** Its dictionaries are loaded when the first password is set. */
    private static final class Estimator {
        static final Zxcvbn ZXCVBN = new Zxcvbn();
    }

    /** An old password that was shown in a transaction counts no longer once someone has reset it. */
    static void checkStillKnown(boolean wasShown, Principal then, Principal now, String noun) {
        if (wasShown && !now.credential().equals(then.credential())) {
            throw AccessError.CANNOT_FIND.with("alter", noun, now.name());
        }
    }

    /** {@code OBJECT_ID} gives the issuer's id at once, and {@code TYPE = X} says that it is a group. */
    static Principal external(Principal principal, Map<String, String> options) {
        Principal.Type type =
                "X".equalsIgnoreCase(options.get("TYPE")) ? Principal.Type.EXTERNAL_GROUP : Principal.Type.EXTERNAL;
        return principal.identified(type, options.getOrDefault("OBJECT_ID", ""));
    }

    /** A group that goes by its name must still be that group under a new one. */
    static Principal renamed(Principal principal, String name) {
        boolean goesByName = principal.type() == Principal.Type.EXTERNAL_GROUP
                && principal.credential().isEmpty();
        return (goesByName ? principal.identified(principal.type(), principal.name()) : principal).named(name);
    }
}
