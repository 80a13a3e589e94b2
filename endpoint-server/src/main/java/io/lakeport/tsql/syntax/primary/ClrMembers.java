package io.lakeport.tsql.syntax.primary;

import io.lakeport.tsql.error.ServerError;
import io.lakeport.tsql.error.SqlException;
import io.lakeport.tsql.syntax.lexer.Tokens;
import java.util.Optional;
import java.util.regex.Pattern;

/** Knows the methods and properties of the spatial types and {@code hierarchyid}, to refuse them by name. */
public final class ClrMembers {
    private static final Pattern SPATIAL = Pattern.compile(
            "ST[A-Z]\\w*|Lat|Long|Z|M|Has[ZM]|As(Gml|TextZM|BinaryZM)|BufferWith\\w+|CurveToLineWithTolerance|Envelope(Angle|Center)"
                    + "|Filter|InstanceOf|IsValidDetailed|MakeValid|MinDbCompatibilityLevel|NumRings|Reduce|ReorientObject|RingN|ShortestLineTo");
    private static final Pattern HIERARCHY =
            Pattern.compile("Get(Ancestor|Descendant|Level|ReparentedValue)|IsDescendantOf");

    private ClrMembers() {}

    /** The refusal, if the name is that of such a member. They are case-sensitive. */
    public static Optional<SqlException> refusal(String member) {
        if (SPATIAL.matcher(member).matches()) {
            return Optional.of(ServerError.UNSUPPORTED.with(member + " of the spatial types geography and geometry"));
        } else if (HIERARCHY.matcher(member).matches()) {
            return Optional.of(ServerError.UNSUPPORTED.with(member + " of the data type hierarchyid"));
        }
        return member.equals("ToString")
                ? Optional.of(ServerError.UNSUPPORTED.with("ToString of hierarchyid, geography and geometry"))
                : Optional.empty();
    }

    /** Call after a value that is no column, where a dot can only lead to a member of a CLR type. */
    public static void refuseNext(Tokens tokens) {
        if (tokens.is(".") && tokens.peek(1).isIdentifier()) {
            String member = tokens.peek(1).text();
            Optional<SqlException> known = refusal(member);
            if (known.isPresent() || tokens.peek(2).is("(")) {
                throw known.orElseGet(() -> ServerError.UNSUPPORTED.with("The method " + member))
                        .atLine(tokens.line());
            }
        }
    }
}
