package io.lakeport.conformance;

import java.io.IOException;
import java.net.JarURLConnection;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;

/** One file of SQLite's sqllogictest, less the records that it marks as not for SQL Server. */
record LogicScript(String name, List<String> statements, List<Query> queries) {
    private static final String ENGINE = "mssql";

    /**
     * @param types a letter for each column: I, R or T
     * @param expected the values, or one line with their number and hash
     */
    record Query(String sql, String types, String sort, List<String> expected) {}

    static List<String> names(String pattern) throws IOException {
        return jar().stream()
                .map(ZipEntry::getName)
                .filter(name -> name.matches(pattern))
                .sorted()
                .toList();
    }

    static LogicScript read(String name) throws IOException {
        LogicScript script = new LogicScript(name, new ArrayList<>(), new ArrayList<>());
        List<String> record = new ArrayList<>();
        try (var in = jar().getInputStream(jar().getEntry(name))) {
            for (String line : (new String(in.readAllBytes(), StandardCharsets.UTF_8) + "\n\n")
                    .lines()
                    .toList()) {
                if (line.isEmpty()) {
                    script.add(record);
                    record.clear();
                } else if (!line.startsWith("#")) {
                    record.add(line);
                }
            }
        }
        return script;
    }

    private void add(List<String> record) {
        if (record.isEmpty()) {
            return;
        }
        String[] words = record.get(0).split(" ");
        List<String> rest = record.subList(1, record.size());
        if (words[0].equals("skipif") || words[0].equals("onlyif")) {
            if (words[1].equals(ENGINE) == words[0].equals("onlyif")) {
                add(rest);
            }
        } else if (words[0].equals("statement")) {
            statements.add(String.join("\n", rest));
        } else if (words[0].equals("query")) {
            int divider = rest.contains("----") ? rest.indexOf("----") : rest.size();
            queries.add(new Query(
                    String.join("\n", rest.subList(0, divider)),
                    words[1],
                    words[2],
                    rest.stream().skip(divider + 1).toList()));
        }
    }

    private static JarFile jar() throws IOException {
        return ((JarURLConnection)
                        LogicScript.class.getResource("/test/select1.test").openConnection())
                .getJarFile();
    }
}
