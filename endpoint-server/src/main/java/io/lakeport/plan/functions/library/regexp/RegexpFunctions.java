package io.lakeport.plan.functions.library.regexp;

import static io.lakeport.plan.functions.BuiltIn.scalar;
import static io.lakeport.plan.functions.library.operand.Operands.orJava;

import io.lakeport.plan.Arguments;
import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.functions.library.operand.Operands;
import io.lakeport.plan.functions.library.regexp.Regexp.Matches;
import io.lakeport.plan.functions.library.text.BuildingFunctions;
import io.lakeport.plan.operators.CommonType;
import io.lakeport.tsql.error.FunctionError;
import io.lakeport.tsql.types.TsqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The scalar functions of regular expressions. The collation plays no part in them. */
public final class RegexpFunctions {
    /** DuckDB cannot be stopped within one value, so it gets only short ones where it looks for all matches. */
    private static final String IS_SHORT = "strlen({0}) <= 1000";

    /** What may follow the text and the pattern. */
    enum Parameter {
        REPLACEMENT("", 0),
        FLAGS("", 0),
        START(1L, 1),
        OCCURRENCE(1L, 1),
        OCCURRENCE_OR_ALL(0L, 0),
        RETURN_OPTION(0L, 0),
        GROUP(0L, 0);

        @SuppressWarnings("ImmutableEnumChecker") // A string or a number.
        private final Object standard;

        private final long least;

        Parameter(Object standard, long least) {
            this.standard = standard;
            this.least = least;
        }
    }

    /** Computes one row from its matches. Its arguments are all there, with the defaults of those left out. */
    interface Search {
        @Nullable
        Object apply(Matches matches, Arguments row);
    }

    static final BuiltIn REGEXP_LIKE = scalar("REGEXP_LIKE")
            .takes(2, 3)
            .is(call -> search(
                    call,
                    TsqlType.BIT,
                    List.of(Parameter.FLAGS),
                    "regexp_matches({0}, {pattern})",
                    (matches, row) -> matches.next()));

    static final BuiltIn REGEXP_COUNT = scalar("REGEXP_COUNT")
            .takes(2, 4)
            .is(call -> search(
                    call,
                    TsqlType.INT,
                    List.of(Parameter.START, Parameter.FLAGS),
                    orJava(IS_SHORT, "len(regexp_extract_all({0}, {pattern}))"),
                    (matches, row) -> {
                        long count = 0;
                        while (matches.next()) {
                            count++;
                        }
                        return count;
                    }));

    static final BuiltIn REGEXP_INSTR = scalar("REGEXP_INSTR")
            .takes(2, 7)
            .is(call -> search(
                    call,
                    TsqlType.INT,
                    List.of(
                            Parameter.START,
                            Parameter.OCCURRENCE,
                            Parameter.RETURN_OPTION,
                            Parameter.FLAGS,
                            Parameter.GROUP),
                    Operation.Java.CALL,
                    (matches, row) -> {
                        if (!matches.skip(row.integer(3)) || !matches.has(row.integer(6))) {
                            return 0L;
                        }
                        int group = (int) row.integer(6);
                        return row.text(0)
                                        .codePointCount(
                                                0, row.integer(4) == 0 ? matches.start(group) : matches.end(group))
                                + 1L;
                    }));

    static final BuiltIn REGEXP_SUBSTR = scalar("REGEXP_SUBSTR")
            .takes(2, 6)
            .is(call -> search(
                    call,
                    partType(call),
                    List.of(Parameter.START, Parameter.OCCURRENCE, Parameter.FLAGS, Parameter.GROUP),
                    "nullif(regexp_extract({0}, {pattern}), '')",
                    (matches, row) -> matches.skip(row.integer(3)) && matches.has(row.integer(5))
                            ? matches.text((int) row.integer(5))
                            : null));

    static final BuiltIn REGEXP_REPLACE = scalar("REGEXP_REPLACE").takes(2, 6).is(call -> {
        List<Expr> text = List.of(Operands.strictText(call, 0));
        Expr replaced = search(
                call,
                Operands.textType(text, TsqlType.MAX),
                List.of(Parameter.REPLACEMENT, Parameter.START, Parameter.OCCURRENCE_OR_ALL, Parameter.FLAGS),
                orJava(
                        IS_SHORT + " AND strlen({2}) <= 100 AND NOT contains({2}, chr(92))",
                        "regexp_replace({0}, {pattern}, {2}, 'g')"),
                RegexpFunctions::replace);
        return call.casts().explicit(replaced, Operands.textType(text, Operands.grown(text.get(0))));
    });

    private RegexpFunctions() {}

    /** The type of a part of the text. */
    static TsqlType partType(Call call) {
        TsqlType whole = Operands.strictText(call, 0).type();
        return whole.withKind(CommonType.varying(whole));
    }

    /** @param template serves where the pattern is a constant that DuckDB can take, and every number has its default */
    static Expr search(Call call, TsqlType type, List<Parameter> parameters, String template, Search search) {
        List<Expr> operands = new ArrayList<>(List.of(Operands.strictText(call, 0), Operands.strictText(call, 1)));
        boolean hasDefaults = true;
        for (Parameter parameter : parameters) {
            boolean isText = parameter.standard instanceof String;
            int index = operands.size();
            Expr operand = index >= call.size()
                    ? Expr.constant(isText ? TsqlType.VARCHAR_MAX : TsqlType.BIGINT, parameter.standard)
                    : isText ? Operands.strictText(call, index) : Operands.whole(call, index);
            hasDefaults &= isText || Operands.knownInteger(operand).equals(Optional.of(parameter.standard));
            operands.add(operand);
        }
        int flags = 2 + parameters.indexOf(Parameter.FLAGS);
        int start = 2 + parameters.indexOf(Parameter.START);
        Optional<String> pattern = hasDefaults && !template.equals(Operation.Java.CALL)
                ? knownText(operands.get(1))
                        .flatMap(source -> knownText(operands.get(flags))
                                .flatMap(letters -> Regexp.forDuckDb(source, letters, type.equals(TsqlType.BIT))))
                : Optional.empty();
        String shortcut =
                pattern.isEmpty() ? Operation.Java.CALL : template.replace("{pattern}", "{" + operands.size() + "}");
        pattern.ifPresent(known -> operands.add(Expr.constant(TsqlType.VARCHAR_MAX, known)));
        BiFunction<String, String, Regexp> compiler = Regexp.compiler();
        String name = call.name();
        boolean hasStart = parameters.contains(Parameter.START);
        return call.java(type, operands, shortcut, row -> {
            checkNumbers(name, parameters, row);
            Regexp regexp = compiler.apply(row.text(1), row.text(flags));
            return search.apply(regexp.in(row.text(0), hasStart ? row.integer(start) : 1), row);
        });
    }

    private static Optional<String> knownText(Expr operand) {
        return operand.value().map(value -> (String) value.content());
    }

    private static void checkNumbers(String function, List<Parameter> parameters, Arguments row) {
        for (int i = 0; i < parameters.size(); i++) {
            Parameter parameter = parameters.get(i);
            if (row.get(2 + i) instanceof Long number
                    && (number < parameter.least || (parameter == Parameter.RETURN_OPTION && number > 1))) {
                throw FunctionError.REGEXP_ARGUMENT.with(
                        parameter.name().replace("_OR_ALL", ""), parameter.least, number, function);
            }
        }
    }

    private static String replace(Matches matches, Arguments row) {
        String text = row.text(0);
        long occurrence = row.integer(4);
        StringBuilder result = new StringBuilder();
        int done = 0;
        boolean found = !row.text(1).isEmpty() && matches.skip(Math.max(occurrence, 1));
        while (found) {
            appendReplacement(matches, row.text(2), result.append(text, done, matches.start(0)));
            done = matches.end(0);
            found = occurrence == 0 && matches.next();
        }
        return result.append(text, done, text.length()).toString();
    }

    /** {@code \1} to {@code \9} stand for groups, {@code \&} for the whole match, and two backslashes for one. */
    private static void appendReplacement(Matches match, String replacement, StringBuilder result) {
        int at = 0;
        while (at < replacement.length()) {
            char character = replacement.charAt(at++);
            char next = character == '\\' && at < replacement.length() ? replacement.charAt(at) : 0;
            if (next >= '1' && next <= '9') {
                result.append(match.has(next - '0') ? match.text(next - '0') : "");
                at++;
            } else if (next == '&') {
                result.append(match.text(0));
                at++;
            } else {
                result.append(character);
                at += next == '\\' ? 1 : 0;
            }
            BuildingFunctions.checkSize(result.length());
        }
    }
}
