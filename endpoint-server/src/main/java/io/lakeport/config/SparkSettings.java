package io.lakeport.config;

/**
 * Where big scans are sent.
 *
 * @param link how Spark's Thrift server is reached
 * @param minScanSize the bytes that a part of a query must read, after file skipping, to be sent without a hint
 */
public record SparkSettings(Link link, long minScanSize) {
    private static final long MIN_SCAN_SIZE = 50L << 30;
    private static final int QUERY_SECONDS = 3600;

    static SparkSettings read(Setting setting) {
        Setting section = setting.withKeys(
                "url", "user", "password", "driverPath", "minScanSize", "poolSize", "connectTimeout", "queryTimeout");
        Setting url = section.require("url");
        // Without a host, the driver would start a server of its own inside this one.
        if (!url.text().matches("(?s)jdbc:hive2://[^/;?#].*")) {
            throw url.invalid("must name Spark's Thrift server, as in jdbc:hive2://host:10000");
        }
        return new SparkSettings(
                Link.of(section, QUERY_SECONDS),
                section.find("minScanSize")
                        .map(size -> size.text().equals("0") ? 0 : size.bytes())
                        .orElse(MIN_SCAN_SIZE));
    }
}
