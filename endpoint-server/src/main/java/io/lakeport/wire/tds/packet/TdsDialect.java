package io.lakeport.wire.tds.packet;

/**
 * What one client understands.
 *
 * @param version the agreed TDS version, as LOGINACK reports it
 * @param utf8 whether it can read {@code varchar} in UTF-8
 * @param padsText whether it pads a {@code char} value to the length of its column
 */
public record TdsDialect(int version, boolean utf8, boolean padsText) {
    public static final int TDS_7_1 = 0x71000001;
    public static final int TDS_7_4 = 0x74000004;

    public TdsDialect(int version, boolean utf8) {
        this(version, utf8, false);
    }

    /** TDS 7.2 widened counts and line numbers, and added request headers and the {@code max} types. */
    public boolean since72() {
        return version >>> 24 >= 0x72;
    }

    /** TDS 7.3 added {@code date}, {@code time}, {@code datetime2} and {@code datetimeoffset}. */
    public boolean since73() {
        return version >>> 24 >= 0x73;
    }
}
