package io.lakeport.testing;

import io.lakeport.config.Configuration;
import io.lakeport.config.ConfigurationFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Links databases as the configuration file does. */
public final class Links {
    private Links() {}

    /** @param settings YAML, such as {@code url: "jdbc:sqlite:old.db", poolSize: 2}; paths start at the folder */
    public static void add(Configuration.Builder builder, Path folder, String name, String settings) {
        try {
            Path file = Files.writeString(
                    folder.resolve("link.yaml"), "linkedDatabases: { " + name + ": { " + settings + " } }");
            ConfigurationFile.read(file, Map.of()).build().links().forEach(builder::link);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String settings(String url, String user, String password) {
        return "url: \"" + url + "\", user: \"" + user + "\", password: \"" + password + "\"";
    }
}
