package io.lakeport.tsql.convert;

import io.lakeport.tsql.error.XmlError;
import io.lakeport.tsql.types.TsqlType;
import io.lakeport.tsql.xml.XmlReader;
import io.lakeport.tsql.xml.XmlWriter;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Converts strings and bytes to {@code xml}, and back. */
final class XmlConversions {
    private static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final Pattern ENCODING = Pattern.compile("<\\?xml[^>]*encoding\\s*=\\s*['\"](\\w[\\w.-]*)");
    private static final int LONGEST_DECLARATION = 200;

    private XmlConversions() {}

    /** @param style its lowest bit keeps the white space between elements */
    static String parse(Object value, int style) {
        XmlWriter writer = new XmlWriter();
        XmlReader.read(
                value instanceof byte[] bytes ? new String(bytes, charset(bytes)) : (String) value,
                (style & 1) == 1,
                writer);
        return writer.toString();
    }

    /** Unlike a string, a document is never cut short. */
    static Object convert(String xml, TsqlType to, ConversionOptions options) {
        Object whole = to.isBytes() ? (BYTE_ORDER_MARK + xml).getBytes(StandardCharsets.UTF_16LE) : xml;
        int length = whole instanceof byte[] bytes ? bytes.length : xml.length();
        if (!to.isMax() && length > to.length()) {
            throw XmlError.TARGET_TOO_SMALL.with();
        }
        return Conversions.convert(whole, to.isBytes() ? TsqlType.VARBINARY_MAX : TsqlType.NVARCHAR_MAX, to, options);
    }

    /** As in appendix F of the XML specification. */
    private static Charset charset(byte[] bytes) {
        if (bytes.length > 1 && (bytes[0] == (byte) 0xFF || bytes[1] == 0)) {
            return StandardCharsets.UTF_16LE;
        }
        Matcher declared = ENCODING.matcher(
                new String(bytes, 0, Math.min(bytes.length, LONGEST_DECLARATION), StandardCharsets.ISO_8859_1));
        return declared.lookingAt() && Charset.isSupported(declared.group(1))
                ? Charset.forName(declared.group(1))
                : StandardCharsets.UTF_8;
    }
}
