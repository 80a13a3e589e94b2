package io.lakeport.plan.functions.library.markup;

import io.lakeport.tsql.error.XmlError;
import io.lakeport.tsql.memory.MemoryContext;
import io.lakeport.tsql.memory.Sizes;
import io.lakeport.tsql.xml.XmlReader;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import net.sf.saxon.s9api.Axis;
import net.sf.saxon.s9api.BuildingContentHandler;
import net.sf.saxon.s9api.Processor;
import net.sf.saxon.s9api.SaxonApiException;
import net.sf.saxon.s9api.XdmItem;
import net.sf.saxon.s9api.XdmNode;

/**
 * The documents that one statement has parsed, and the references to their nodes that {@code nodes()} gives. A reference is
 * the node's number, then the document. A long document is kept here and named by its digest, so that shredding it does not
 * copy it for each node.
 */
final class XmlDocuments {
    private static final int DIGITS = 10;
    private static final int LONGEST_IN_REFERENCE = 16 << 10;
    /** No document has this character. */
    private static final String KEPT = "\1";

    private static final int BYTES_PER_TREE = 2048;
    private static final int BYTES_PER_CHARACTER = 16;
    private static final long CACHED_BYTES = 16 << 20;

    private final Processor processor;
    private final MemoryContext memory = MemoryContext.current();
    private final Map<String, String> kept = new ConcurrentHashMap<>();

    /** By text or digest, the least recently used first. */
    private final Map<String, Tree> trees = new LinkedHashMap<>(16, 0.75f, true);

    private long cached;

    private static final class Tree {
        final XdmNode root;
        final long bytes;
        private final List<XdmNode> nodes = new ArrayList<>();

        Tree(XdmNode root, long bytes) {
            this.root = root;
            this.bytes = bytes;
        }

        /** All of them, in the document's order. */
        synchronized List<XdmNode> nodes() {
            if (nodes.isEmpty()) {
                root.axisIterator(Axis.DESCENDANT_OR_SELF).forEachRemaining(node -> {
                    nodes.add(node);
                    node.axisIterator(Axis.ATTRIBUTE).forEachRemaining(nodes::add);
                });
            }
            return nodes;
        }
    }

    /** A node, with the means to number the others of its tree. */
    static final class Place {
        private final Tree tree;
        final XdmNode node;

        private Place(Tree tree, XdmNode node) {
            this.tree = tree;
            this.node = node;
        }

        /** The start of a reference to the item. */
        String number(XdmItem item) {
            if (!(item instanceof XdmNode other) || !other.getRoot().equals(tree.root)) {
                throw XmlError.NOT_NODES.with();
            }
            String number = String.valueOf(Collections.binarySearch(
                    tree.nodes(), other, (a, b) -> a.getUnderlyingNode().compareOrder(b.getUnderlyingNode())));
            return "0".repeat(DIGITS - number.length()) + number;
        }
    }

    XmlDocuments(Processor processor) {
        this.processor = processor;
    }

    /** The root of a document, or the node of a reference. */
    Place find(String value, boolean isReference) {
        Tree tree = tree(isReference ? value.substring(DIGITS) : value);
        return new Place(tree, isReference ? tree.nodes().get(Integer.parseInt(value, 0, DIGITS, 10)) : tree.root);
    }

    /** The end of the references into the same document. */
    String name(String value, boolean isReference) {
        if (isReference || value.length() <= LONGEST_IN_REFERENCE) {
            return isReference ? value.substring(DIGITS) : value;
        }
        try {
            String name = KEPT
                    + HexFormat.of()
                            .formatHex(MessageDigest.getInstance("SHA-256")
                                    .digest(value.getBytes(StandardCharsets.UTF_8)));
            if (kept.putIfAbsent(name, value) == null) {
                memory.add(Sizes.of(value));
            }
            return name;
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private Tree tree(String name) {
        synchronized (this) {
            Tree known = trees.get(name);
            if (known != null) {
                return known;
            }
        }
        String text = kept.getOrDefault(name, name);
        try {
            BuildingContentHandler builder = processor.newDocumentBuilder().newBuildingContentHandler();
            XmlReader.read(text, true, builder);
            return remember(
                    name,
                    new Tree(builder.getDocumentNode(), BYTES_PER_TREE + (long) BYTES_PER_CHARACTER * text.length()));
        } catch (SaxonApiException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Each thread of the engine may be at work on a large document, so that many stay whatever they take. */
    private synchronized Tree remember(String name, Tree tree) {
        cached += trees.put(name, tree) == null ? tree.bytes : 0;
        Iterator<Tree> oldest = trees.values().iterator();
        while (cached > CACHED_BYTES && trees.size() > Runtime.getRuntime().availableProcessors() + 1) {
            cached -= oldest.next().bytes;
            oldest.remove();
        }
        memory.needWorkspace(cached);
        return tree;
    }
}
