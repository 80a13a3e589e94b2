package io.lakeport.catalog.system;

import io.lakeport.tsql.types.Collation;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Locale;
import java.util.Optional;

/** How SQL Server's catalog describes a collation. All of Lakeport's are of the Latin1_General family. */
public record CollationFacts(Collation collation) {
    public static final int LCID = 1033;

    private static final int IGNORE_CASE = 1;
    private static final int IGNORE_ACCENT = 2;
    private static final int IGNORE_KANA = 0x10000;
    private static final int IGNORE_WIDTH = 0x20000;

    public int comparisonStyle() {
        return collation.binary()
                ? 0
                : (collation.ignoresCase() ? IGNORE_CASE : 0)
                        | (collation.ignoresAccents() ? IGNORE_ACCENT : 0)
                        | (has("_KS") ? 0 : IGNORE_KANA)
                        | (has("_WS") ? 0 : IGNORE_WIDTH);
    }

    public int codePage() {
        return has("_UTF8") ? 65001 : has("_CP437") ? 437 : has("_CP850") ? 850 : 1252;
    }

    public int version() {
        return has("_100") ? 2 : 0;
    }

    /** As MS-TDS 2.2.5.1.2 lays it out. */
    public byte[] bytes() {
        int style = comparisonStyle();
        int flags = (style & (IGNORE_CASE | IGNORE_ACCENT))
                | ((style & IGNORE_WIDTH) == 0 ? 0 : 0x4)
                | ((style & IGNORE_KANA) == 0 ? 0 : 0x8)
                | (has("_BIN2") ? 0x20 : collation.binary() ? 0x10 : 0)
                | (has("_UTF8") ? 0x40 : 0);
        return ByteBuffer.allocate(5)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(LCID | (flags << 20) | (version() << 28))
                .array();
    }

    /** The name of the collation that has these five bytes, if it is one of this family. */
    public static Optional<String> name(byte[] wire) {
        int bits = wire.length == 5
                ? ByteBuffer.wrap(wire).order(ByteOrder.LITTLE_ENDIAN).getInt()
                : 0;
        int flags = (bits >> 20) & 0xFF;
        if ((bits & 0xFFFFF) != LCID) {
            return Optional.empty();
        }
        String family =
                wire[4] != 0 ? "SQL_Latin1_General_CP1" : bits >>> 28 == 0 ? "Latin1_General" : "Latin1_General_100";
        boolean isUtf8 = (flags & 0x40) != 0;
        String rules = (flags & 0x30) != 0
                ? (flags & 0x20) != 0 ? "_BIN2" : "_BIN"
                : ((flags & IGNORE_CASE) == 0 ? "_CS" : "_CI")
                        + ((flags & IGNORE_ACCENT) == 0 ? "_AS" : "_AI")
                        + ((flags & 0x8) == 0 ? "_KS" : "")
                        + ((flags & 0x4) == 0 ? "_WS" : "")
                        + (isUtf8 ? "_SC" : "");
        return Optional.of(family + rules + (isUtf8 ? "_UTF8" : ""));
    }

    private boolean has(String option) {
        return collation.name().toUpperCase(Locale.ROOT).contains(option);
    }
}
