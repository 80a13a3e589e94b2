package io.lakeport.catalog.script;

import io.lakeport.config.StartException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a script as sqlcmd does. {@code GO} and {@code :setvar} do not count in a string, quoted name or comment. */
public final class ScriptBatches {
    private static final Pattern GO =
            Pattern.compile("\\s*+[Gg][Oo](?:\\s++(\\d++))?\\s*+;?\\s*+(?:--.*+|/\\*(?:(?!/\\*|\\*/).)*+\\*/)?\\s*+");
    private static final String NAME = "([\\p{L}_][\\p{L}\\p{N}_-]*+)";
    private static final Pattern SET_VARIABLE = Pattern.compile("\\s*+(?i::setvar)\\s++" + NAME
            + "(?:\\s++(?:\"((?:[^\"]++|\"\")*+)\"|([^\\s\"]++)))?\\s*+(?:--.*+)?\\s*+");
    private static final Pattern STOP_ON_ERROR = Pattern.compile("(?i)\\s*+:on\\s++error\\s++exit\\s*+");
    private static final Pattern COMMAND = Pattern.compile(
            "(?i)\\s*+(:(?:setvar|on|r|connect|out|error|exit|quit|reset|list|listvar|xml))(?:\\s|\\z)");
    private static final Pattern VARIABLE = Pattern.compile("\\$\\(" + NAME + "\\)");
    private static final Pattern LINE = Pattern.compile("[^\\r\\n]*+(?:\\r\\n|\\r|\\n)|.++", Pattern.DOTALL);
    private static final int MAX_CHARACTERS = 128 << 20;

    /** @param firstLine where it starts in the script, from 1 */
    public record Batch(String sql, int firstLine, int times) {}

    private final Map<String, String> variables;
    private final boolean obeysSqlcmd;
    private final List<Batch> batches = new ArrayList<>();
    private final StringBuilder batch = new StringBuilder();
    private int line;
    private int firstLine = 1;
    private long substituted;
    private boolean hasCode;
    private char closingQuote;
    private int commentDepth;

    private ScriptBatches(Map<String, String> variables, boolean obeysSqlcmd) {
        this.obeysSqlcmd = obeysSqlcmd;
        this.variables = variables;
    }

    /** Leaves out the batches that hold only comments. {@code :setvar} changes the variables. */
    public static List<Batch> split(String script, Map<String, String> variables) {
        return new ScriptBatches(variables, true).readAll(script);
    }

    /** Knows only {@code GO}, as SSMS does, and leaves sqlcmd's commands and variables as they are. */
    public static List<Batch> split(String script) {
        return new ScriptBatches(Map.of(), false).readAll(script);
    }

    private List<Batch> readAll(String script) {
        for (Matcher lines = LINE.matcher(script); lines.find(); ) {
            read(lines.group());
        }
        endBatch(1);
        return batches;
    }

    private void read(String text) {
        line++;
        boolean isCode = closingQuote == 0 && commentDepth == 0;
        Matcher go = GO.matcher(text);
        Matcher command = COMMAND.matcher(text);
        if (isCode && go.matches()) {
            endBatch(times(go.group(1)));
        } else if (isCode && obeysSqlcmd && command.lookingAt()) {
            obey(command.group(1), text);
            batch.append('\n');
        } else {
            scan(text);
        }
    }

    private int times(@Nullable String count) {
        if (count != null && (count.length() > 9 || Integer.parseInt(count) == 0)) {
            throw fault("GO takes a count from 1 to 999999999.");
        }
        return count == null ? 1 : Integer.parseInt(count);
    }

    private void endBatch(int times) {
        // A comment that never ends has swallowed the rest, and the server says so.
        if (hasCode || commentDepth > 0) {
            batches.add(new Batch(batch.toString(), firstLine, times));
        }
        batch.setLength(0);
        hasCode = false;
        firstLine = line + 1;
    }

    private void obey(String command, String text) {
        Matcher set = SET_VARIABLE.matcher(text);
        if (!set.matches()) {
            if (!STOP_ON_ERROR.matcher(text).matches()) {
                throw fault(
                        command.equalsIgnoreCase(":setvar")
                                ? "Write :setvar NAME VALUE, or :setvar NAME \"A VALUE\"."
                                : "The sqlcmd command " + command + " is not supported.");
            }
        } else if (set.group(2) == null && set.group(3) == null) {
            variables.remove(set.group(1));
        } else {
            String value = set.group(2) == null ? set.group(3) : set.group(2).replace("\"\"", "\"");
            variables.put(
                    set.group(1),
                    VARIABLE.matcher(value).replaceAll(use -> Matcher.quoteReplacement(value(use.group(1)))));
        }
    }

    /** Adds a line to the batch, with the values of the variables outside its comments. */
    private void scan(String text) {
        int copied = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '$' && obeysSqlcmd && commentDepth == 0) {
                Matcher use = VARIABLE.matcher(text).region(i, text.length());
                if (use.lookingAt()) {
                    batch.append(text, copied, i).append(value(use.group(1)));
                    copied = use.end();
                }
                hasCode = true;
            } else if (closingQuote != 0) {
                if (c == closingQuote && i + 1 < text.length() && text.charAt(i + 1) == c) {
                    i++;
                } else if (c == closingQuote) {
                    closingQuote = 0;
                }
            } else if (text.startsWith("/*", i) || (commentDepth > 0 && text.startsWith("*/", i))) {
                commentDepth += c == '/' ? 1 : -1;
                i++;
            } else if (commentDepth == 0 && text.startsWith("--", i)) {
                break;
            } else if (commentDepth == 0) {
                hasCode |= c != ';' && !Character.isWhitespace(c);
                closingQuote = switch (c) {
                    case '\'', '"' -> c;
                    case '[' -> ']';
                    default -> 0;
                };
            }
        }
        batch.append(text, copied, text.length());
    }

    private String value(String name) {
        String value = variables.get(name);
        if (value == null) {
            throw fault("The variable " + name + " has no value. Give it one with --variable or :setvar.");
        }
        substituted += value.length();
        if (substituted > MAX_CHARACTERS) {
            throw fault("The variables add more than 128 Mi characters to the script.");
        }
        return value;
    }

    private StartException fault(String cause) {
        return new StartException("Line " + line + ": " + cause);
    }
}
