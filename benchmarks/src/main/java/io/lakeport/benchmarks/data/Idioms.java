package io.lakeport.benchmarks.data;

import io.lakeport.app.demo.DeltaWriter;
import io.lakeport.app.demo.DuckParquetWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Everyday expressions over four million support tickets, each beside DuckDB's plain way to the same answer. */
public final class Idioms {
    private static final String TICKETS = """
            SELECT n AS ticket, 'User.' || hash(n, 1) % 400000 || '@Firm' || n % 3 || '.test' AS sender,
                ['Billing', 'Login', 'Größe', 'Returns'][CAST(hash(n, 2) % 4 + 1 AS INT)] AS topic,
                'queue;' || ['new', 'urgent', 'held'][CAST(hash(n, 3) % 3 + 1 AS INT)] || ';' || hash(n, 4) % 90000 AS tags,
                TIMESTAMP '2023-06-01' + to_seconds(n * 9) AS opened,
                strftime(DATE '2021-01-01' + CAST(hash(n, 5) % 1200 AS INT), '%d.%m.%Y') AS due_text,
                CAST(CAST(hash(n, 6) % 90000 * 0.01 AS DECIMAL(9, 2)) AS VARCHAR) AS refund_text,
                CAST(hash(n, 7) % 5000 * 0.01 AS DECIMAL(38, 18)) AS hours, CAST(40 + n % 5 AS DECIMAL(38, 18)) AS rate,
                '{"lang":"l' || hash(n, 8) % 9 || '","score":' || hash(n, 9) % 40 || '}' AS survey,
                {'channel': 'c' || hash(n, 10) % 5, 'trace': md5(CAST(n AS VARCHAR))} AS origin
            FROM range(4000000) numbers(n)""";

    private static final String IGNORING_CASE = " COLLATE Latin1_General_CI_AS";

    private static final List<Workload.Question> QUESTIONS = List.of(
            counting("a struct's field", "JSON_VALUE(origin, '$.channel')", "origin.channel"),
            counting("a key in JSON", "JSON_VALUE(survey, '$.lang')", "survey ->> 'lang'"),
            counting("FORMAT", "FORMAT(opened, 'MM/yyyy')", "strftime(opened, '%m/%Y')"),
            counting("CONVERT to a day", "CONVERT(varchar(10), opened, 120)", "strftime(opened, '%Y-%m-%d')"),
            counting("CONVERT to a minute", "CONVERT(char(5), opened, 108)", "strftime(opened, '%H:%M')"),
            counting("DATENAME", "DATENAME(month, opened)", "monthname(opened)"),
            counting(
                    "start of the year",
                    "CAST(DATEADD(year, DATEDIFF(year, 0, opened), 0) AS date)",
                    "CAST(date_trunc('year', opened) AS DATE)"),
            counting(
                    "AT TIME ZONE",
                    "DATEPART(hour, opened AT TIME ZONE 'UTC' AT TIME ZONE 'Eastern Standard Time')",
                    "hour(timezone('America/New_York', timezone('UTC', opened)))"),
            counting(
                    "text to date",
                    "MONTH(TRY_CONVERT(date, due_text, 104))",
                    "month(try_strptime(due_text, '%d.%m.%Y'))"),
            counting(
                    "part of a string",
                    "UPPER(SUBSTRING(sender, CHARINDEX('@', sender), 20))",
                    "upper(substring(sender, strpos(sender, '@'), 20))"),
            total(
                    "text to number",
                    "SUM(TRY_CAST(refund_text AS decimal(9, 2)))",
                    "SUM(TRY_CAST(refund_text AS decimal(9, 2)))"),
            total(
                    "wide decimals",
                    "SUM(hours * rate)",
                    "SUM(CAST(hours AS DECIMAL(9, 3)) * CAST(rate AS DECIMAL(9, 3)))"),
            total("LIKE", "SUM(IIF(tags LIKE '%urgent%', 1, 0))", "count_if(tags LIKE '%urgent%')"),
            total(
                    "LIKE a class",
                    "SUM(IIF(sender LIKE '%[0-4]@%', 1, 0))",
                    "count_if(regexp_matches(sender, '[0-4]@'))"),
            total("distinct strings", "COUNT(DISTINCT sender)", "COUNT(DISTINCT sender)"),
            total(
                    "distinct, ignoring case",
                    "COUNT(DISTINCT sender" + IGNORING_CASE + ")",
                    "COUNT(DISTINCT lower(sender))"),
            total(
                    "HASHBYTES",
                    "COUNT(DISTINCT HASHBYTES('MD5', CONCAT(sender, topic)))",
                    "COUNT(DISTINCT md5(concat(sender, topic)))"),
            same(
                    "newest of each",
                    "SELECT COUNT(*) FROM (SELECT topic, ROW_NUMBER() OVER (PARTITION BY sender ORDER BY opened DESC) AS place FROM tickets) t WHERE place = 1 AND topic = 'Login'"),
            new Workload.Question(
                    "STRING_SPLIT",
                    "SELECT COUNT(*) FROM tickets CROSS APPLY STRING_SPLIT(tags, ';') WHERE value = 'held'",
                    "SELECT COUNT(*) FROM (SELECT unnest(string_split(tags, ';')) AS tag FROM tickets) WHERE tag = 'held'"));

    private Idioms() {}

    public static Workload of(DataFolder data) throws IOException {
        Path lakehouse = data.get("tickets", folder -> {
            try (DuckParquetWriter parquet = new DuckParquetWriter()) {
                new DeltaWriter(parquet, folder.resolve("Tables/dbo/tickets")).append(TICKETS);
            }
        });
        return new Workload("Idioms", lakehouse, "dbo", List.of("tickets"), QUESTIONS);
    }

    private static Workload.Question counting(String name, String tsql, String standard) {
        String query = "SELECT label, COUNT(*) FROM (SELECT $ AS label FROM tickets) t GROUP BY label";
        return new Workload.Question(name, query.replace("$", tsql), query.replace("$", standard));
    }

    private static Workload.Question total(String name, String tsql, String standard) {
        return new Workload.Question(name, "SELECT " + tsql + " FROM tickets", "SELECT " + standard + " FROM tickets");
    }

    private static Workload.Question same(String name, String query) {
        return new Workload.Question(name, query, query);
    }
}
