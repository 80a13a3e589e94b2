package io.lakeport.tsql.xml;

import io.lakeport.tsql.error.XmlError;
import io.lakeport.tsql.memory.MemoryContext;
import java.io.IOException;
import java.io.StringReader;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.Attributes;
import org.xml.sax.ContentHandler;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.XMLReader;
import org.xml.sax.ext.DefaultHandler2;
import org.xml.sax.ext.LexicalHandler;

/**
 * Parses a document or a fragment. The text is read as the content of an element, where no DTD can stand, so it can
 * define no entity and name no file.
 */
public final class XmlReader extends DefaultHandler2 {
    private static final Pattern PROLOG = Pattern.compile("\uFEFF?(<\\?xml\\s[^>]*\\?>)?");
    private static final Pattern ESCAPE_AT_END_OF_TEXT = Pattern.compile(
            "<!--.*?(?:-->|\\z)|<!\\[CDATA\\[.*?(?:]]>|\\z)|<\\?.*?(?:\\?>|\\z)|(&#(?:x0*[9AaDd]|x0*20|0*(?:9|10|13|32));)(?=\\s*+(?:<|\\z))",
            Pattern.DOTALL);
    private static final String START = "<xml>";
    private static final int DEEPEST = 128;
    private static final int WORKSPACE_PER_CHARACTER = 12;

    /** A parser takes longer to make than a short text to read. One that has read a long text keeps its buffers. */
    private static final Queue<XMLReader> IDLE = new ArrayBlockingQueue<>(8);

    private static final int LONGEST_FOR_REUSE = 64 << 10;

    private final ContentHandler target;
    private final StringBuilder text = new StringBuilder();

    /** At each depth, whether text of blanks alone is kept. */
    private final boolean[] keepsBlanks = new boolean[DEEPEST + 2];

    private int depth;
    private boolean isSignificant;

    private XmlReader(boolean keepsAllBlanks, ContentHandler target) {
        this.target = target;
        keepsBlanks[0] = keepsAllBlanks;
    }

    /** @param keepsBlanks otherwise text of blanks alone is dropped, unless it is escaped or under {@code xml:space} */
    public static void read(String xml, boolean keepsBlanks, ContentHandler target) {
        MemoryContext.current().needWorkspace((long) WORKSPACE_PER_CHARACTER * xml.length());
        Matcher prolog = PROLOG.matcher(xml);
        int start = prolog.lookingAt() ? prolog.end() : 0;
        try {
            XMLReader idle = IDLE.poll();
            XMLReader parser = idle == null ? newParser() : idle;
            listen(parser, new XmlReader(keepsBlanks, target));
            target.startDocument();
            parser.parse(new InputSource(new StringReader(START + markingEscapes(xml.substring(start)) + "</xml>")));
            target.endDocument();
            if (xml.length() <= LONGEST_FOR_REUSE) {
                listen(parser, new DefaultHandler2());
                IDLE.offer(parser);
            }
        } catch (SAXParseException e) {
            int shift = e.getLineNumber() == 1 ? start - START.length() : 0;
            throw XmlError.MALFORMED.with(e.getLineNumber(), e.getColumnNumber() + shift - 1, e.getMessage());
        } catch (SAXException e) {
            // The JDK's parser has no message of its own for a DTD inside an element.
            throw XmlError.MALFORMED.with(1, 1, "A DTD is not allowed.").causedBy(e);
        } catch (IOException | ParserConfigurationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The parser does not tell an escaped blank from a plain one, but it does tell of an empty CDATA section beside it. */
    private static String markingEscapes(String xml) {
        return xml.contains("&#")
                ? ESCAPE_AT_END_OF_TEXT
                        .matcher(xml)
                        .replaceAll(found -> found.group(1) == null ? "$0" : "$0<![CDATA[]]>")
                : xml;
    }

    private static XMLReader newParser() throws ParserConfigurationException, SAXException {
        XMLReader parser =
                SAXParserFactory.newDefaultNSInstance().newSAXParser().getXMLReader();
        parser.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);

        parser.setFeature("jdk.xml.resetSymbolTable", true);
        parser.setProperty("http://apache.org/xml/properties/locale", Locale.ROOT);
        return parser;
    }

    private static void listen(XMLReader parser, DefaultHandler2 handler) throws SAXException {
        parser.setContentHandler(handler);
        parser.setErrorHandler(handler);
        parser.setProperty("http://xml.org/sax/properties/lexical-handler", handler);
    }

    @Override
    public void startPrefixMapping(String prefix, String uri) throws SAXException {
        endText();
        target.startPrefixMapping(prefix, uri);
    }

    @Override
    public void startElement(String uri, String localName, String name, Attributes attributes) throws SAXException {
        endText();
        if (depth > DEEPEST) {
            throw XmlError.TOO_DEEP.with();
        } else if (depth > 0) {
            target.startElement(uri, localName, name, attributes);
        }
        String space = attributes.getValue("xml:space");
        depth++;
        keepsBlanks[depth] = space == null ? keepsBlanks[depth - 1] : space.equals("preserve") || keepsBlanks[0];
    }

    @Override
    public void endElement(String uri, String localName, String name) throws SAXException {
        endText();
        if (--depth > 0) {
            target.endElement(uri, localName, name);
        }
    }

    @Override
    public void characters(char[] characters, int start, int length) {
        text.append(characters, start, length);
    }

    @Override
    public void startCDATA() {
        isSignificant = true;
    }

    @Override
    public void comment(char[] characters, int start, int length) throws SAXException {
        endText();
        if (target instanceof LexicalHandler comments) {
            comments.comment(characters, start, length);
        }
    }

    @Override
    public void processingInstruction(String name, String data) throws SAXException {
        endText();
        target.processingInstruction(name, data);
    }

    private void endText() throws SAXException {
        if (!text.isEmpty() && (isSignificant || keepsBlanks[depth] || !XmlWriter.isBlank(text))) {
            target.characters(text.toString().toCharArray(), 0, text.length());
        }
        text.setLength(0);
        isSignificant = false;
    }
}
