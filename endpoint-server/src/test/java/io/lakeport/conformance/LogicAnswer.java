package io.lakeport.conformance;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** Writes a result as sqllogictest does. */
final class LogicAnswer {
    private LogicAnswer() {}

    static List<String> of(Connection connection, LogicScript.Query query) throws SQLException {
        List<String[]> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query.sql())) {
            while (result.next()) {
                String[] row = new String[result.getMetaData().getColumnCount()];
                for (int i = 0; i < row.length; i++) {
                    row[i] = text(result.getObject(i + 1), query.types().charAt(i));
                }
                rows.add(row);
            }
        }
        if (query.sort().equals("rowsort")) {
            rows.sort(Arrays::compare);
        }
        List<String> values =
                new ArrayList<>(rows.stream().flatMap(Arrays::stream).toList());
        if (query.sort().equals("valuesort")) {
            values.sort(null);
        }
        boolean isHashed =
                query.expected().size() == 1 && query.expected().get(0).contains(" values hashing to ");
        return isHashed ? List.of(values.size() + " values hashing to " + hash(values)) : values;
    }

    private static String text(Object value, char type) {
        if (value == null) {
            return "NULL";
        } else if (type == 'T') {
            return value.equals("") ? "(empty)" : value.toString();
        } else if (!(value instanceof Number)) {
            // SQLite reads a word as the number 0.
            return text(0, type);
        }
        BigDecimal number = value instanceof Double real ? new BigDecimal(real) : new BigDecimal(value.toString());
        return (type == 'I' ? number.setScale(0, RoundingMode.DOWN) : number.setScale(3, RoundingMode.HALF_UP))
                .toPlainString();
    }

    private static String hash(List<String> values) {
        try {
            MessageDigest digest = MessageDigest.getInstance("MD5");
            values.forEach(value -> digest.update((value + "\n").getBytes(StandardCharsets.UTF_8)));
            return HexFormat.of().formatHex(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
