package io.lakeport.app.demo;

import java.nio.file.Path;
import java.time.YearMonth;
import java.util.Locale;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/**
 * The sample lakehouse of an imaginary retailer: {@code stockline.sales} with a commit for each month of 2022 to 2024,
 * 23 {@code stores}, and 20,000 {@code products} whose prices rise in their second version. The rows depend only on
 * their number.
 */
public final class RetailLakehouse {
    public static final int MONTHS = 36;
    private static final YearMonth FIRST_MONTH = YearMonth.of(2022, 1);
    /** How busy each month of the year is. */
    private static final int[] SEASON = {84, 80, 90, 95, 100, 102, 104, 100, 96, 100, 118, 140};

    static final String STORES = """
            SELECT i::INTEGER AS store_id,
                ['Leeds', 'Brighton', 'Norwich', 'Bristol', 'York', 'Southampton', 'Cambridge', 'Exeter', 'Newcastle',
                 'Portsmouth', 'Ipswich', 'Bath', 'Manchester', 'Reading', 'Colchester', 'Plymouth', 'Sheffield',
                 'Guildford', 'Peterborough', 'Cardiff', 'Durham', 'Winchester', 'Lincoln'][i] AS store_name,
                ['North', 'South', 'East', 'West'][1 + (i - 1) % 4] AS region
            FROM range(1, 24) AS r(i)""";

    private static final String PRICE = "((199 + (product_id * 7919) % 80 * 100) * 0.01)";

    private static final String PRODUCTS = """
            SELECT product_id::INTEGER AS product_id,
                ['Classic', 'Compact', 'Everyday', 'Heritage', 'Nordic', 'Premium', 'Rustic', 'Studio', 'Urban',
                 'Café'][1 + n // 20 %% 10] || ' ' ||
                ['black', 'white', 'navy', 'olive', 'sand', 'slate', 'red', 'teal', 'cream', 'grey'][1 + n // 200 %% 10]
                || ' ' ||
                ['kettle', 'frying pan', 'teapot', 'bread bin', 'desk lamp', 'cushion', 'wall clock', 'rug', 'planter',
                 'watering can', 'lantern', 'bird feeder', 'backpack', 'flask', 'umbrella', 'picnic blanket', 'notebook',
                 'fountain pen', 'desk tidy', 'diary'][1 + n %% 20] || ' No. ' || (1 + n // 2000) AS product_name,
                ['Kitchen', 'Home', 'Garden', 'Outdoors', 'Stationery'][1 + n %% 20 // 4] AS category,
                (%s + %s)::DECIMAL(10, 2) AS price
            FROM (SELECT n, n + 1 AS product_id FROM range(20000) AS r(n))""";

    // A power of a uniform number favours the small ones: some stores and products sell much more than others.
    @SuppressWarnings("InlineFormatString")
    private static final String SALES = """
            SELECT sale_id, store_id, product_id, moment::TIMESTAMPTZ AS sold_at, moment::DATE AS sale_date, quantity,
                (quantity * %s)::DECIMAL(12, 2) AS amount, channel
            FROM (
                SELECT sale_id,
                    (1 + floor(23 * pow(hash(sale_id, 1) %% 10000 / 10000, 1.3)))::INTEGER AS store_id,
                    (1 + floor(20000 * pow(hash(sale_id, 2) %% 1000000 / 1000000, 2)))::INTEGER AS product_id,
                    [1, 1, 1, 1, 2, 2, 2, 3, 4, 5][(1 + hash(sale_id, 3) %% 10)::INTEGER] AS quantity,
                    ['store', 'store', 'web', 'app'][(1 + hash(sale_id, 4) %% 4)::INTEGER] AS channel,
                    TIMESTAMP '%s-01 08:00:00' + to_seconds(open_second // 43200 * 86400 + open_second %% 43200) AS moment
                FROM (SELECT i + %d AS sale_id, i * %d // %d AS open_second FROM range(%d) AS r(i)))""";

    /** Declares the keys by which BI tools relate the tables, unless that was done before. */
    public static final String KEYS = """
            IF OBJECT_ID('stockline.pk_stores') IS NULL
                ALTER TABLE stockline.stores ADD CONSTRAINT pk_stores PRIMARY KEY (store_id) NOT ENFORCED
            IF OBJECT_ID('stockline.pk_products') IS NULL
                ALTER TABLE stockline.products ADD CONSTRAINT pk_products PRIMARY KEY (product_id) NOT ENFORCED
            IF OBJECT_ID('stockline.pk_sales') IS NULL
                ALTER TABLE stockline.sales ADD CONSTRAINT pk_sales PRIMARY KEY (sale_id) NOT ENFORCED
            IF OBJECT_ID('stockline.fk_sales_store') IS NULL
                ALTER TABLE stockline.sales ADD CONSTRAINT fk_sales_store
                    FOREIGN KEY (store_id) REFERENCES stockline.stores NOT ENFORCED
            IF OBJECT_ID('stockline.fk_sales_product') IS NULL
                ALTER TABLE stockline.sales ADD CONSTRAINT fk_sales_product
                    FOREIGN KEY (product_id) REFERENCES stockline.products NOT ENFORCED""";

    private RetailLakehouse() {}

    /** @param progress told how many sales have been written, after each month */
    public static void write(Path lakehouse, long sales, LongConsumer progress) {
        Path schema = lakehouse.resolve("Tables").resolve("stockline");
        try (DuckParquetWriter parquet = new DuckParquetWriter()) {
            new DeltaWriter(parquet, schema.resolve("stores")).append(STORES);
            DeltaWriter products = new DeltaWriter(parquet, schema.resolve("products"));
            products.append(String.format(Locale.ROOT, PRODUCTS, PRICE, "-0.50"));
            products.overwrite(String.format(Locale.ROOT, PRODUCTS, PRICE, "0"));
            for (int month = 0; month < MONTHS; month++) {
                long first = salesBefore(month, sales);
                long end = salesBefore(month + 1, sales);
                new DeltaWriter(parquet, schema.resolve("sales"))
                        .append(sales(FIRST_MONTH.plusMonths(month), first, end));
                progress.accept(end);
            }
        }
    }

    /** A DuckDB query for the sales with the numbers after {@code first}, up to {@code end}, spread over a month. */
    public static String sales(YearMonth month, long first, long end) {
        long openSeconds = month.lengthOfMonth() * 12L * 3600;
        long count = end - first;
        return String.format(Locale.ROOT, SALES, PRICE, month, first + 1, openSeconds, Math.max(1, count), count);
    }

    private static long salesBefore(int month, long sales) {
        return sales * tradeBefore(month) / tradeBefore(MONTHS);
    }

    /** The business grows by a tenth each year. */
    private static int tradeBefore(int month) {
        return IntStream.range(0, month)
                .map(i -> SEASON[i % 12] * (10 + i / 12))
                .sum();
    }
}
