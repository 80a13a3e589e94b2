package io.lakeport.catalog.security;

import io.lakeport.catalog.Database;
import io.lakeport.catalog.state.Principal;
import io.lakeport.catalog.state.State;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The principals that stand for a token's bearer. Lakeport cannot ask the issuer what a name means, so a principal goes
 * by its name or its {@code OBJECT_ID} until a token shows whether that is a person or a group. Then it stays so.
 */
record ExternalPrincipals(State state, Caller.External bearer) {
    /** Starts the credential of a principal that is known to be one person, whom no group of that id can stand for. */
    private static final String PERSON = "person:";

    private static final Pattern GUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    boolean includes(Principal principal) {
        return isBearer(principal) || isGroup(principal);
    }

    /**
     * Whether it is, or may turn out to be, a group of which the token does not tell whether the bearer is in it: the
     * token lists no groups, or lists ids where the group has only a name.
     */
    boolean mayInclude(Principal principal) {
        boolean mayBeGroup = principal.type() == Principal.Type.EXTERNAL_GROUP
                || (isUndecided(principal) && !principal.name().contains("@"));
        boolean listsOnlyIds =
                !bearer.groups().isEmpty() && bearer.groups().stream().allMatch(GUID.asMatchPredicate());
        return mayBeGroup
                && !includes(principal)
                && (!bearer.listsGroups()
                        || (listsOnlyIds && !GUID.matcher(groupId(principal)).matches()));
    }

    /** The principals that this token is the first to show the meaning of, as they are from now on. */
    List<Principal> newlyBound() {
        return state.all(Principal.class).stream()
                .filter(principal -> isUndecided(principal) && includes(principal))
                .map(principal -> isGroup(principal) && !principal.credential().equals(bearer.subject())
                        ? principal.identified(Principal.Type.EXTERNAL_GROUP, principal.credential())
                        : principal.identified(Principal.Type.EXTERNAL, PERSON + bearer.subject()))
                .toList();
    }

    /** Security predicates know people by name, so a token must not bring the name of someone else who can sign in. */
    boolean isNameTaken() {
        Principals logins = new Principals(state, Principals.SERVER);
        Stream<Principal> stored = state.all(Principal.class).stream()
                .filter(principal -> principal.isNamed(bearer.name()))
                .flatMap(principal -> principal.type() == Principal.Type.MAPPED
                        ? logins.byId(principal.login()).stream()
                        : Stream.of(principal));
        Stream<Principal> fixed = new Principals(State.EMPTY, Database.MASTER.name()).named(bearer.name()).stream();
        return Stream.concat(stored, fixed).anyMatch(principal -> !principal.isRole() && !includes(principal));
    }

    private boolean isBearer(Principal principal) {
        String id = principal.credential();
        if (principal.type() != Principal.Type.EXTERNAL) {
            return false;
        } else if (!isUndecided(principal)) {
            return id.equals(PERSON + bearer.subject());
        } else if (id.isEmpty()) {
            return isSameName(principal.name(), bearer.name());
        }
        return GUID.matcher(id).matches() ? id.equalsIgnoreCase(bearer.subject()) : id.equals(bearer.subject());
    }

    private boolean isGroup(Principal principal) {
        String id = groupId(principal);
        return (principal.type() == Principal.Type.EXTERNAL_GROUP || isUndecided(principal))
                && bearer.groups().stream().anyMatch(id::equalsIgnoreCase);
    }

    private static String groupId(Principal principal) {
        return principal.credential().isEmpty() ? principal.name() : principal.credential();
    }

    /** Not {@code equalsIgnoreCase}, to which a dotless i is an i: a collation tells those apart. */
    private static boolean isSameName(String one, String other) {
        return one.stripTrailing().toLowerCase(Locale.ROOT).equals(other.toLowerCase(Locale.ROOT));
    }

    private static boolean isUndecided(Principal principal) {
        return principal.type() == Principal.Type.EXTERNAL
                && !principal.credential().startsWith(PERSON);
    }
}
