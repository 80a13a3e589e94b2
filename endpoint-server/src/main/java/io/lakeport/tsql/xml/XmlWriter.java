package io.lakeport.tsql.xml;

import io.lakeport.tsql.memory.MemoryContext;
import java.util.HexFormat;
import org.xml.sax.Attributes;
import org.xml.sax.ext.DefaultHandler2;

/** Writes XML as SQL Server does, which is the form in which {@code xml} values are held. */
public final class XmlWriter extends DefaultHandler2 {
    private static final long WORKSPACE_PER_CHARACTER = 4;

    private final StringBuilder xml = new StringBuilder();
    private final StringBuilder text = new StringBuilder();
    private final StringBuilder namespaces = new StringBuilder();
    private boolean isInTag;

    public static String attribute(String name, String value) {
        return " " + name + "=\"" + escape(value, true) + "\"";
    }

    public static String escape(String text) {
        return escape(text, false);
    }

    static boolean isBlank(CharSequence text) {
        return text.chars().allMatch(character -> " \t\r\n".indexOf(character) >= 0);
    }

    @Override
    public void startPrefixMapping(String prefix, String uri) {
        namespaces.append(attribute(prefix.isEmpty() ? "xmlns" : "xmlns:" + prefix, uri));
    }

    @Override
    public void startElement(String uri, String localName, String name, Attributes attributes) {
        content().append('<').append(name).append(namespaces);
        namespaces.setLength(0);
        for (int i = 0; i < attributes.getLength(); i++) {
            xml.append(attribute(attributes.getQName(i), attributes.getValue(i)));
        }
        isInTag = true;
    }

    @Override
    public void endElement(String uri, String localName, String name) {
        if (isInTag && text.isEmpty()) {
            xml.append("/>");
            isInTag = false;
        } else {
            content().append("</").append(name).append('>');
        }
    }

    @Override
    public void characters(char[] characters, int start, int length) {
        text.append(characters, start, length);
    }

    @Override
    public void comment(char[] characters, int start, int length) {
        content().append("<!--").append(characters, start, length).append("-->");
    }

    @Override
    public void processingInstruction(String target, String data) {
        content().append("<?").append(target).append(' ').append(data).append("?>");
    }

    @Override
    public String toString() {
        return xml + escape(text.toString());
    }

    /** Ends the open tag and the text so far. */
    private StringBuilder content() {
        // A query can repeat a large node many times.
        MemoryContext.current().needWorkspace(WORKSPACE_PER_CHARACTER * xml.capacity());
        xml.append(isInTag ? ">" : "").append(escape(text.toString()));
        isInTag = false;
        text.setLength(0);
        return xml;
    }

    /** Text of blanks alone has its last one escaped, so that an XML parser keeps it. */
    private static String escape(String text, boolean inAttribute) {
        boolean blank = !inAttribute && isBlank(text);
        StringBuilder escaped = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char character = text.charAt(i);
            boolean control = character < ' ' && (inAttribute || (character != '\t' && character != '\n'));
            if (control || (blank && i == text.length() - 1)) {
                escaped.append("&#x")
                        .append(HexFormat.of().withUpperCase().toHexDigits((byte) character))
                        .append(';');
            } else {
                switch (character) {
                    case '&' -> escaped.append("&amp;");
                    case '<' -> escaped.append("&lt;");
                    case '>' -> escaped.append("&gt;");
                    case '"' -> escaped.append(inAttribute ? "&quot;" : "\"");
                    default -> escaped.append(character);
                }
            }
        }
        return escaped.toString();
    }
}
