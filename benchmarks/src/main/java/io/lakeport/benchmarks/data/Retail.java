package io.lakeport.benchmarks.data;

import io.lakeport.app.demo.RetailLakehouse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Eight queries that analysts ask of the demo's sales. The same text is right in every dialect. */
public final class Retail {
    public static final long SMALL = 4_120_000;
    public static final long LARGE = 41_200_000;

    private static final List<Workload.Question> QUESTIONS = List.of(
            question(
                    "by store",
                    "SELECT store_id, SUM(amount) AS total, COUNT(*) AS n FROM stockline.sales GROUP BY store_id"),
            question("by channel", "SELECT channel, SUM(amount) AS total FROM stockline.sales GROUP BY channel"),
            question("by month", """
                    SELECT YEAR(sale_date) AS y, MONTH(sale_date) AS m, SUM(quantity) AS units
                    FROM stockline.sales GROUP BY YEAR(sale_date), MONTH(sale_date)"""),
            question(
                    "web only",
                    "SELECT store_id, SUM(amount) AS total FROM stockline.sales WHERE channel = 'web' GROUP BY store_id"),
            question("one quarter", """
                    SELECT store_id, SUM(amount * quantity) AS total FROM stockline.sales
                    WHERE sale_date >= CAST('2024-04-01' AS date) AND sale_date < CAST('2024-07-01' AS date)
                    GROUP BY store_id"""),
            question("star join", """
                    SELECT st.region, p.category, SUM(s.amount) AS total
                    FROM stockline.sales s
                    JOIN stockline.stores st ON st.store_id = s.store_id
                    JOIN stockline.products p ON p.product_id = s.product_id
                    GROUP BY st.region, p.category"""),
            question(
                    "distinct products",
                    "SELECT store_id, COUNT(DISTINCT product_id) AS n FROM stockline.sales GROUP BY store_id"),
            question("best sellers", """
                    SELECT store_id, product_id, total
                    FROM (SELECT store_id, product_id, SUM(amount) AS total,
                                 RANK() OVER (PARTITION BY store_id ORDER BY SUM(amount) DESC) AS place
                          FROM stockline.sales GROUP BY store_id, product_id) ranked
                    WHERE place <= 3"""));

    private Retail() {}

    public static Workload of(DataFolder data, long sales) throws IOException {
        Path lakehouse = data.get("retail-" + sales, folder -> RetailLakehouse.write(folder, sales, written -> {}));
        return new Workload(
                String.format(Locale.ROOT, "retail, %,d sales", sales),
                lakehouse,
                "stockline",
                List.of("sales", "stores", "products"),
                QUESTIONS);
    }

    private static Workload.Question question(String name, String sql) {
        return new Workload.Question(name, sql, sql);
    }
}
