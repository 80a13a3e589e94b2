package io.lakeport.tsql.collation;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * One of the numbered orders behind the collations whose names start with {@code SQL_}. They order {@code varchar}
 * alone: for {@code nvarchar}, such a collation is the Windows collation of its language.
 *
 * @param stem the name up to and with the code page
 * @param rules the rest of the name, such as {@code _CI_AS}
 */
record SortOrder(int id, String stem, String rules, int lcid) {
    static final List<SortOrder> ALL =
            """
            Latin1_General_CP1 409 CI_AS=52 CS_AS=51 CI_AI=54
            Latin1_General_Pref_CP1 409 CI_AS=53
            Latin1_General_CP437 409 CI_AS=32 CS_AS=31 CI_AI=34 BIN=30 BIN2=30
            Latin1_General_CP850 409 CI_AS=42 CS_AS=41 CI_AI=44 BIN=40 BIN2=40
            Latin1_General_CP1250 409 CI_AS=82 CS_AS=81
            Latin1_General_CP1251 409 CI_AS=106 CS_AS=105
            Latin1_General_CP1253 409 CI_AS=114 CS_AS=113 CI_AI=124
            Latin1_General_CP1254 41F CI_AS=130 CS_AS=129
            Latin1_General_CP1255 409 CI_AS=138 CS_AS=137
            Latin1_General_CP1256 409 CI_AS=146 CS_AS=145
            Latin1_General_CP1257 409 CI_AS=154 CS_AS=153
            Croatian_CP1250 41A CI_AS=92 CS_AS=91
            Czech_CP1250 405 CI_AS=84 CS_AS=83
            Danish_Pref_CP1 406 CI_AS=183
            Estonian_CP1257 425 CI_AS=156 CS_AS=155
            Hungarian_CP1250 40E CI_AS=86 CS_AS=85
            Icelandic_Pref_CP1 40F CI_AS=186
            Latvian_CP1257 426 CI_AS=158 CS_AS=157
            Lithuanian_CP1257 427 CI_AS=160 CS_AS=159
            Polish_CP1250 415 CI_AS=88 CS_AS=87
            Romanian_CP1250 418 CI_AS=90 CS_AS=89
            Scandinavian_CP850 40B CI_AS=60 CS_AS=59
            Slovak_CP1250 41B CI_AS=94 CS_AS=93
            Slovenian_CP1250 424 CI_AS=96 CS_AS=95
            SwedishStd_Pref_CP1 40B CI_AS=185
            Ukrainian_CP1251 422 CI_AS=108 CS_AS=107
            """.lines().flatMap(line -> read(line).stream()).toList();

    /** The order of that name, or else the first with its stem. */
    static Optional<SortOrder> nearest(String stem, String rules) {
        List<SortOrder> alike =
                ALL.stream().filter(order -> order.stem.equalsIgnoreCase(stem)).toList();
        return alike.stream()
                .filter(order -> order.rules.equals(rules))
                .findFirst()
                .or(() -> alike.stream().findFirst());
    }

    int codePage() {
        int number = Integer.parseInt(stem.substring(stem.lastIndexOf("_CP") + "_CP".length()));
        return number == 1 ? CodePage.WESTERN : number;
    }

    private static List<SortOrder> read(String line) {
        String[] fields = line.split(" ");
        return Arrays.stream(fields)
                .skip(2)
                .map(field -> field.split("="))
                .map(pair -> new SortOrder(
                        Integer.parseInt(pair[1]), "SQL_" + fields[0], "_" + pair[0], Integer.parseInt(fields[1], 16)))
                .toList();
    }
}
