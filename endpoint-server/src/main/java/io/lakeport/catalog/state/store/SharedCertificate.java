package io.lakeport.catalog.state.store;

import io.lakeport.config.Configuration;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The generated certificate of servers that share a state, as PEM text with its key; empty until there is one. */
public final class SharedCertificate {
    private final PostgresConnector connector;

    public SharedCertificate(Configuration configuration) {
        connector = new PostgresConnector(configuration, PostgresState.ANSWER_SECONDS);
    }

    public String read() {
        try (Connection connection = connector.getConnection()) {
            if (!PostgresState.isSetUp(connection)) {
                return "";
            }
            try (Statement statement = connection.createStatement();
                    ResultSet row = statement.executeQuery("SELECT certificate FROM lakeport")) {
                row.next();
                return row.getString(1);
            }
        } catch (SQLException e) {
            throw PostgresState.cannotOpen(e);
        }
    }

    /** Does nothing if another server has replaced it first. */
    public void replace(String old, String renewed) {
        try (Connection connection = connector.getConnection();
                PreparedStatement update =
                        connection.prepareStatement("UPDATE lakeport SET certificate = ? WHERE certificate = ?")) {
            update.setString(1, renewed);
            update.setString(2, old);
            PostgresState.setUp(connection, update::executeUpdate);
        } catch (SQLException e) {
            throw PostgresState.cannotOpen(e);
        }
    }
}
