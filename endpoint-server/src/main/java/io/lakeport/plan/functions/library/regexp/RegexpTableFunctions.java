package io.lakeport.plan.functions.library.regexp;

import io.lakeport.plan.Expr;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.functions.Call;
import io.lakeport.plan.functions.TableFunction;
import io.lakeport.plan.functions.library.json.JsonText;
import io.lakeport.plan.functions.library.regexp.Regexp.Matches;
import io.lakeport.plan.functions.library.regexp.RegexpFunctions.Parameter;
import io.lakeport.plan.functions.library.text.BuildingFunctions;
import io.lakeport.tsql.types.TsqlType;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;

/** Turns the matches of a regular expression, or what lies between them, into rows. */
public final class RegexpTableFunctions {
    /** Gives the rows of one text. */
    private interface Rows {
        void write(Matches matches, String text, Consumer<List<Object>> rows);
    }

    static final TableFunction REGEXP_MATCHES = new TableFunction(
            "REGEXP_MATCHES",
            2,
            3,
            call -> columns(
                    call,
                    List.of("match_id", "start_position", "end_position", "match_value", "substring_matches"),
                    List.of(
                            TsqlType.BIGINT,
                            TsqlType.INT,
                            TsqlType.INT,
                            RegexpFunctions.partType(call),
                            TsqlType.VARCHAR_MAX),
                    RegexpTableFunctions::matches));

    static final TableFunction REGEXP_SPLIT_TO_TABLE = new TableFunction(
            "REGEXP_SPLIT_TO_TABLE",
            2,
            3,
            call -> columns(
                    call,
                    List.of("value", "ordinal"),
                    List.of(RegexpFunctions.partType(call), TsqlType.BIGINT),
                    RegexpTableFunctions::split));

    private RegexpTableFunctions() {}

    /** Java gives DuckDB all rows as one string, with each cell in hexadecimal so that none can hold a separator. */
    private static List<TableFunction.Output> columns(Call call, List<String> names, List<TsqlType> types, Rows rows) {
        Expr table = RegexpFunctions.search(
                call, TsqlType.VARCHAR_MAX, List.of(Parameter.FLAGS), Operation.Java.CALL, (matches, row) -> {
                    StringBuilder text = new StringBuilder();
                    rows.write(matches, row.text(0), cells -> {
                        text.append(text.isEmpty() ? "" : ";");
                        cells.forEach(cell -> HexFormat.of()
                                .formatHex(text, cell.toString().getBytes(StandardCharsets.UTF_8))
                                .append(','));
                        BuildingFunctions.checkSize(text.length());
                    });
                    return text.isEmpty() ? null : text.toString();
                });
        List<TableFunction.Output> outputs = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            String cell = "decode(unhex(split_part(unnest(string_split({0}, ';')), ',', " + (i + 1) + ")))";
            outputs.add(new TableFunction.Output(
                    names.get(i), Expr.sql(types.get(i), cell, table).as(OperationKind.UNNEST)));
        }
        return outputs;
    }

    private static void matches(Matches matches, String text, Consumer<List<Object>> rows) {
        int length = text.codePointCount(0, text.length());
        int index = 0;
        int position = 1;
        for (long id = 1; matches.next(); id++) {
            position += text.codePointCount(index, matches.start(0));
            index = matches.start(0);
            StringJoiner groups = new StringJoiner(",", "[", "]");
            for (int group = Math.min(1, matches.groups()); group <= matches.groups(); group++) {
                groups.add(
                        matches.has(group)
                                ? "{\"value\":" + JsonText.quote(matches.text(group))
                                        + ",\"start\":" + (position + text.codePointCount(index, matches.start(group)))
                                        + ",\"length\":" + text.codePointCount(matches.start(group), matches.end(group))
                                        + "}"
                                : "{\"value\":null,\"start\":null,\"length\":null}");
                BuildingFunctions.checkSize(groups.length());
            }
            int start = Math.min(position, length);
            int end = start + Math.max(0, text.codePointCount(index, matches.end(0)) - 1);
            rows.accept(List.of(id, start, end, matches.text(0), groups));
        }
    }

    /** A match of nothing parts the text only between two characters, and not right after another match. */
    private static void split(Matches matches, String text, Consumer<List<Object>> rows) {
        int done = 0;
        long ordinal = 1;
        while (matches.next()) {
            int start = matches.start(0);
            if (matches.end(0) > start || (start > done && start < text.length())) {
                rows.accept(List.of(text.substring(done, start), ordinal++));
                done = matches.end(0);
            }
        }
        rows.accept(List.of(text.substring(done), ordinal));
    }
}
