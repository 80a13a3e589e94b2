package io.lakeport.session.checks.alerts;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.stream.Stream;

/** A report as chat programs take it. Names and values stand only where no markup is read. */
final class ChatMessages {
    private static final String OPEN = "Open the run";

    private ChatMessages() {}

    /** Block Kit, for an incoming webhook. A message has at most 50 blocks, and a section 3,000 characters. */
    static ObjectNode slack(Report report) {
        ObjectNode message = JsonNodeFactory.instance
                .objectNode()
                .put("text", escaped(report.headline()))
                .put("mrkdwn", false)
                .put("unfurl_links", false);
        ArrayNode blocks = message.putArray("blocks");
        Stream.concat(Stream.of(report.headline() + "."), report.details().stream())
                .forEach(line -> section(blocks, "plain_text", escaped(line)).put("emoji", false));
        report.link()
                .ifPresent(link ->
                        section(blocks, "mrkdwn", "<" + link + "|" + OPEN + ">").put("verbatim", true));
        return message;
    }

    /** An Adaptive Card, for a workflow's webhook. Unlike a TextBlock, a TextRun is not read as Markdown. */
    static ObjectNode teams(Report report) {
        ObjectNode message = JsonNodeFactory.instance.objectNode().put("type", "message");
        ObjectNode card = message.putArray("attachments")
                .addObject()
                .put("contentType", "application/vnd.microsoft.card.adaptive")
                .putObject("content")
                .put("$schema", "http://adaptivecards.io/schemas/adaptive-card.json")
                .put("type", "AdaptiveCard")
                .put("version", "1.2");
        ArrayNode body = card.putArray("body");
        paragraph(body, report.headline() + ".").put("weight", "bolder");
        report.details().forEach(line -> paragraph(body, line));
        report.link()
                .ifPresent(link -> card.putArray("actions")
                        .addObject()
                        .put("type", "Action.OpenUrl")
                        .put("title", OPEN)
                        .put("url", link));
        return message;
    }

    private static ObjectNode section(ArrayNode blocks, String type, String text) {
        return blocks.addObject()
                .put("type", "section")
                .putObject("text")
                .put("type", type)
                .put("text", text);
    }

    private static ObjectNode paragraph(ArrayNode body, String text) {
        return body.addObject()
                .put("type", "RichTextBlock")
                .putArray("inlines")
                .addObject()
                .put("type", "TextRun")
                .put("text", text);
    }

    private static String escaped(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
