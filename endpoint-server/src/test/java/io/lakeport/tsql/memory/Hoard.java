package io.lakeport.tsql.memory;

import io.lakeport.testing.Sql;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A way to make the server hold memory. Each asks for several times the whole heap of {@link SmallHeapTest}. */
record Hoard(String name, Attempt attempt) {
    interface Attempt {
        void run(Sql sql) throws SQLException;
    }

    private static final String X = "CAST('x' AS varchar(max))";

    /** A variable of two million characters. */
    private static final String BIG = "DECLARE @big varchar(max) = REPLICATE(" + X + ", 2000000); ";

    private static final String WIDE_ROWS =
            "SELECT REPLICATE(" + X + ", 600000 + value) AS s FROM GENERATE_SERIES(1, 1400)";

    /** These need the procedures and functions of {@link #DEFINITIONS}, and end in error 701. */
    static final List<Hoard> ALL = List.of(
            batch("a doubling string", BIG + "WHILE 1 = 1 SET @big += @big"),
            batch("doubling bytes", "DECLARE @b varbinary(max) = 0x01; WHILE 1 = 1 SET @b += @b"),
            batch("many variables", BIG + each(500, "DECLARE @v# varchar(max) = @big + '#'", "; ")),
            batch(
                    "a gathered string",
                    "DECLARE @s varchar(max) = ''; SELECT @s = @s + REPLICATE('x', 4000 - value % 2) FROM GENERATE_SERIES(1, 500000)"),
            batch("nested calls", BIG + "EXEC deeper @big"),
            batch("arguments", BIG + "EXEC (" + each(1000, "@big", " + ") + ")"),
            batch("constants", "SELECT " + each(100, "REPLICATE(" + X + ", 10000000 + #)", ", ")),
            batch("one variable in many columns", BIG + "SELECT " + each(500, "@big", ", ")),
            batch(
                    "one variable in many conditions",
                    BIG + "SELECT n FROM ticks WHERE "
                            + each(500, "CHARINDEX(CAST(n + # AS varchar), @big) > 0", " OR ")),
            batch("a long separator", BIG + "SELECT LEN(CONCAT_WS(@big, " + each(250, "'#'", ", ") + "))"),
            doubling("CHAR(1)", "SELECT @n = LEN(STRING_ESCAPE(@s, 'json'))"),
            doubling("'1,'", "SELECT @n = COUNT(*) FROM OPENJSON('[' + @s + '1]')"),
            doubling("'.a'", "SELECT @n = LEN(JSON_VALUE('{}', '$' + @s))"),
            doubling("'[a]'", "SELECT @n = PATINDEX(@s, 'a')"),
            doubling("'&'", "SELECT @n = LEN((SELECT @s FOR XML PATH('')))"),
            doubling("'d'", "SELECT @n = LEN(FORMAT(GETDATE(), @s))"),
            doubling("'1:'", "SELECT @n = ISDATE(@s)"),
            doubling(
                    "'x'",
                    "SELECT @n = LEN(DECOMPRESS(COMPRESS(CONVERT(varchar(max), CAST(@s AS varbinary(max)), 2))))"),
            batch(
                    "one huge value",
                    "SELECT STRING_AGG(CAST(REPLICATE('x', 3000) AS varchar(max)), '') FROM GENERATE_SERIES(1, 50000)"),
            batch(
                    "one huge value in a variable",
                    "DECLARE @s varchar(max) = (SELECT STRING_AGG(CAST(REPLICATE('x', 3000) AS varchar(max)), '') FROM GENERATE_SERIES(1, 50000))"),
            batch("results of a Java function", WIDE_ROWS),
            batch("results of a user's function", "SELECT MAX(dbo.long_text(value)) FROM GENERATE_SERIES(1, 2000)"),
            batch("a table function", "SELECT COUNT(*) FROM dbo.many_rows()"),
            batch(
                    "INSERT EXEC",
                    "CREATE TABLE #t (n int); INSERT #t EXEC ('SELECT value FROM GENERATE_SERIES(1, 50000000)')"),
            batch(
                    "dynamic SQL",
                    "DECLARE @sql varchar(max) = 'SELECT 1 WHERE 1 IN (' + REPLICATE(CAST('1,' AS varchar(max)), 2000000) + '1)'; EXEC (@sql)"),
            batch(
                    "savepoints",
                    "BEGIN TRAN; DECLARE @n varchar(8000) = REPLICATE('x', 8000); WHILE 1 = 1 BEGIN SET @n = REVERSE(@n); SAVE TRAN @n END"),
            batch(
                    "prepared statements",
                    BIG
                            + "DECLARE @h int, @sql nvarchar(max) = 'SELECT 1 --' + @big; WHILE 1 = 1 EXEC sp_prepare @h OUTPUT, NULL, @sql"),
            batches("cursors that keep variables", 500, BIG + "DECLARE c# CURSOR FOR SELECT @big"),
            batches(
                    "cursors that have fetched",
                    500,
                    "DECLARE c# CURSOR FOR SELECT REPLICATE(" + X
                            + ", 1000000 + value) FROM GENERATE_SERIES(1, 1); OPEN c#; DECLARE @s varchar(1); FETCH c# INTO @s"),
            batches(
                    "defaults of temporary tables",
                    1000,
                    "CREATE TABLE [§t#] (s varchar(max) DEFAULT '" + "x".repeat(1_000_000) + "')"),
            new Hoard("a large request", sql -> sql.run("--" + "x".repeat(30_000_000))),
            new Hoard("large parameters", sql -> {
                try (PreparedStatement call =
                        sql.connection().prepareStatement("SELECT 1 WHERE ? IN (" + each(29, "?", ", ") + ")")) {
                    for (int i = 1; i <= 30; i++) {
                        call.setString(i, "x".repeat(1_000_000));
                    }
                    call.execute();
                }
            }));

    static final String[] DEFINITIONS = {
        "CREATE PROCEDURE deeper @s varchar(max) AS SET @s += 'x'; EXEC deeper @s",
        "CREATE FUNCTION long_text (@n int) RETURNS varchar(max) AS BEGIN DECLARE @s varchar(max) = 'x';"
                + " WHILE LEN(@s) < 500000 SET @s = REPLICATE(@s, 1000); RETURN @s + CAST(@n AS varchar) END",
        "CREATE FUNCTION many_rows () RETURNS @t TABLE (n int) AS BEGIN"
                + " INSERT @t SELECT value FROM GENERATE_SERIES(1, 5000000); RETURN END"
    };

    /** Uses ever longer copies of a text, up to the longest that the budget allows. */
    private static Hoard doubling(String text, String use) {
        return batch(
                "doubling " + text + " in " + use,
                "DECLARE @s varchar(max) = REPLICATE(CAST(" + text + " AS varchar(max)), 100000), @n bigint;"
                        + " WHILE 1 = 1 BEGIN BEGIN TRY " + use + " END TRY BEGIN CATCH END CATCH; SET @s += @s END");
    }

    private static Hoard batch(String name, String text) {
        return new Hoard(name, sql -> sql.run(text));
    }

    /** In the text, # is the batch's number, and § is the sign of a temporary table. */
    private static Hoard batches(String name, int count, String text) {
        return new Hoard(name, sql -> {
            for (int i = 0; i < count; i++) {
                sql.run(text.replace("#", "" + i).replace('§', '#'));
            }
        });
    }

    private static String each(int count, String text, String separator) {
        return IntStream.range(0, count)
                .mapToObj(i -> text.replace("#", "" + i))
                .collect(Collectors.joining(separator));
    }
}
