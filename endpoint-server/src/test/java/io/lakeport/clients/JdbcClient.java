package io.lakeport.clients;

import io.lakeport.testing.TestServer;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

record JdbcClient(Connection connection) implements Client {
    JdbcClient(String url, int port) throws SQLException {
        this(DriverManager.getConnection(url.formatted("127.0.0.1:" + port), "sa", TestServer.PASSWORD));
    }

    @Override
    public List<List<String>> query(String sql, Object... parameters) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                query.setObject(i + 1, parameters[i]);
            }
            return query.execute() ? rows(query.getResultSet()) : List.of();
        }
    }

    @Override
    public void cancel(String endless) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.executeQuery(endless).next();
            statement.cancel();
        }
    }

    @Override
    public List<String> tables() throws SQLException {
        return rows(connection.getMetaData().getTables(null, null, "%", new String[] {"TABLE"})).stream()
                .map(row -> row.get(1) + "." + row.get(2))
                .toList();
    }

    @Override
    public List<String> columns(String schema, String table) throws SQLException {
        return rows(connection.getMetaData().getColumns(null, schema, table, null)).stream()
                .map(row -> row.get(3) + " " + row.get(5))
                .toList();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private static List<List<String>> rows(ResultSet result) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        while (result.next()) {
            List<String> row = new ArrayList<>();
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                Object value = result.getObject(i);
                boolean isBytes = value instanceof byte[] || value instanceof Blob;
                row.add(isBytes ? HexFormat.of().formatHex(result.getBytes(i)) : result.getString(i));
            }
            rows.add(row);
        }
        return rows;
    }
}
