package io.lakeport.tsql.collation;

import io.lakeport.tsql.types.Collation;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** How SQL Server describes a collation, in its catalog and on the wire. */
public record CollationFacts(Collation collation) {
    /** As MS-TDS 2.2.5.1.2 lays them out: 20 bits of LCID, 8 of flags, 4 of version, and a byte for the sort order. */
    public static final int BYTES = 5;

    private static final int LCID_BITS = 20;
    private static final int VERSION_SHIFT = 28;
    private static final List<Integer> VERSIONS = List.of(0, 90, 100, 140);

    private static final int IGNORE_CASE = 0x01;
    private static final int IGNORE_ACCENT = 0x02;
    private static final int IGNORE_WIDTH = 0x04;
    private static final int IGNORE_KANA = 0x08;
    private static final int BINARY = 0x10;
    private static final int BINARY2 = 0x20;
    private static final int UTF8 = 0x40;

    private static final int STYLE_IGNORE_KANA = 0x10000;
    private static final int STYLE_IGNORE_WIDTH = 0x20000;

    public int comparisonStyle() {
        return (flags() & (IGNORE_CASE | IGNORE_ACCENT))
                | (collation.ignoresKana() ? STYLE_IGNORE_KANA : 0)
                | (collation.ignoresWidth() ? STYLE_IGNORE_WIDTH : 0);
    }

    public int version() {
        return IntStream.range(0, VERSIONS.size())
                .filter(i -> has("_" + VERSIONS.get(i) + "_"))
                .findFirst()
                .orElse(0);
    }

    public byte[] bytes() {
        return bytes(collation.codePage() == Collation.UTF8);
    }

    /** The bytes of this collation, or of its nearest relative, for text that is or is not in UTF-8. */
    public byte[] bytes(boolean inUtf8) {
        int version = inUtf8 ? Math.max(version(), VERSIONS.indexOf(100)) : version();
        int flags = inUtf8 && collation.binary() ? BINARY2 | UTF8 : flags() | (inUtf8 ? UTF8 : 0);
        return ByteBuffer.allocate(BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(collation.lcid() | (flags << LCID_BITS) | (version << VERSION_SHIFT))
                .put((byte) (inUtf8 ? 0 : collation.sortId()))
                .array();
    }

    /** The collation that has these bytes, or else the nearest of its language. */
    public static Optional<Collation> read(byte[] wire) {
        if (wire.length != BYTES) {
            return Optional.empty();
        }
        int bits = ByteBuffer.wrap(wire).order(ByteOrder.LITTLE_ENDIAN).getInt();
        int sortId = Byte.toUnsignedInt(wire[Integer.BYTES]);
        if (sortId != 0) {
            return SortOrder.ALL.stream()
                    .filter(order -> order.id() == sortId)
                    .findFirst()
                    .map(order -> Collations.named(order.stem() + order.rules()));
        }
        int version = VERSIONS.get(Math.min(bits >>> VERSION_SHIFT, VERSIONS.size() - 1));
        List<CollationFamily> families = CollationFamily.withLcid(bits & ((1 << LCID_BITS) - 1));
        return families.stream()
                .filter(family -> family.versions().contains(version))
                .map(family -> family.nameIn(version))
                .findFirst()
                .or(() -> families.stream()
                        .map(family -> family.nameIn(family.versions().get(0)))
                        .findFirst())
                .map(stem -> Collations.named(stem + rules(bits >> LCID_BITS)));
    }

    /** In the words of {@code sys.fn_helpcollations}. */
    public String description() {
        List<String> parts = new ArrayList<>();
        parts.add(collation
                .name()
                .replaceAll("^SQL_|(_Pref)?(_CP\\d+)?_(BIN|C[IS]_A).*", "")
                .replace('_', '-'));
        if (collation.binary()) {
            parts.add(has("_BIN2") ? "binary code point comparison sort" : "binary sort");
        } else {
            parts.add(sensitivity("case", collation.ignoresCase()));
            parts.add(sensitivity("accent", collation.ignoresAccents()));
            parts.add(sensitivity("kanatype", collation.ignoresKana()));
            parts.add(sensitivity("width", collation.ignoresWidth()));
        }
        return String.join(", ", parts)
                + (has("_SC") ? ", supplementary characters" : "")
                + (has("_UTF8") ? ", UTF8" : "")
                + (collation.sortId() == 0
                        ? ""
                        : " for Unicode Data, SQL Server Sort Order " + collation.sortId() + " on Code Page "
                                + collation.codePage() + " for non-Unicode Data");
    }

    private static String sensitivity(String subject, boolean ignores) {
        return subject + (ignores ? "-insensitive" : "-sensitive");
    }

    private int flags() {
        if (collation.binary()) {
            return has("_BIN2") ? BINARY2 : BINARY;
        }
        return (collation.ignoresCase() ? IGNORE_CASE : 0)
                | (collation.ignoresAccents() ? IGNORE_ACCENT : 0)
                | (collation.ignoresWidth() ? IGNORE_WIDTH : 0)
                | (collation.ignoresKana() ? IGNORE_KANA : 0);
    }

    private static String rules(int flags) {
        boolean isUtf8 = (flags & UTF8) != 0;
        if ((flags & (BINARY | BINARY2)) != 0) {
            return ((flags & BINARY2) != 0 ? "_BIN2" : "_BIN") + (isUtf8 ? "_UTF8" : "");
        }
        return ((flags & IGNORE_CASE) == 0 ? "_CS" : "_CI")
                + ((flags & IGNORE_ACCENT) == 0 ? "_AS" : "_AI")
                + ((flags & IGNORE_KANA) == 0 ? "_KS" : "")
                + ((flags & IGNORE_WIDTH) == 0 ? "_WS" : "")
                + (isUtf8 ? "_SC_UTF8" : "");
    }

    private boolean has(String option) {
        return collation.name().contains(option);
    }
}
