package io.lakeport.clients;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * A driver in another language, behind a script that answers each line of JSON with one. A request has an {@code
 * action} and its {@code arguments}; an answer has {@code rows}, or an {@code error} number and a {@code message}.
 */
final class ScriptClient implements Client {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Conversation script;
    private final boolean namesParameters;
    private final boolean hasCatalogCalls;

    private ScriptClient(List<String> command, boolean namesParameters, boolean hasCatalogCalls) throws IOException {
        script = new Conversation(command);
        this.namesParameters = namesParameters;
        this.hasCatalogCalls = hasCatalogCalls;
    }

    static ScriptClient pyodbc(int port) throws Exception {
        return new ScriptClient(
                Toolbox.PYTHON.command(port, Toolbox.script("python_client.py"), "pyodbc"), false, true);
    }

    static ScriptClient microsoftOdbc(int port, String options) throws Exception {
        return new ScriptClient(
                Toolbox.MICROSOFT.command(
                        port, Toolbox.script("python_client.py"), "microsoft", "TrustServerCertificate=yes;" + options),
                false,
                true);
    }

    static ScriptClient pymssql(int port) throws Exception {
        return new ScriptClient(
                Toolbox.PYTHON.command(port, Toolbox.script("python_client.py"), "pymssql"), false, false);
    }

    static ScriptClient tedious(int port) throws Exception {
        return new ScriptClient(Toolbox.NODE.command(port, Toolbox.script("tedious_client.js")), true, false);
    }

    static ScriptClient sqlClient(int port) throws Exception {
        return new ScriptClient(
                Toolbox.POWERSHELL.command(port, "-NoProfile", "-File", Toolbox.script("sql_client.ps1")), true, true);
    }

    List<List<String>> ask(String action, Object... arguments) throws Exception {
        script.say(JSON.writeValueAsString(Map.of("action", action, "arguments", Arrays.asList(arguments))));
        JsonNode answer = JSON.readTree(script.hear());
        if (answer.has("error")) {
            throw Client.error(
                    answer.get("error").asInt(), answer.get("message").asText());
        }
        return JSON.convertValue(answer.get("rows"), new TypeReference<>() {});
    }

    @Override
    public List<List<String>> query(String sql, Object... parameters) throws Exception {
        return ask("query", namesParameters ? Client.withNames(sql) : sql, parameters);
    }

    @Override
    public void cancel(String endless) throws Exception {
        ask("cancel", endless);
    }

    @Override
    public List<String> tables() throws Exception {
        return hasCatalogCalls ? Client.firstColumn(ask("tables")) : Client.super.tables();
    }

    @Override
    public List<String> columns(String schema, String table) throws Exception {
        return hasCatalogCalls
                ? Client.firstColumn(ask("columns", schema, table))
                : Client.super.columns(schema, table);
    }

    @Override
    public void close() throws IOException {
        script.close();
    }
}
