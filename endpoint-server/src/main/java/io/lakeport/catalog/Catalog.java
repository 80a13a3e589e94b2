package io.lakeport.catalog;

import io.lakeport.config.Configuration;
import io.lakeport.remote.linked.LinkedDatabase;
import io.lakeport.sync.Lakehouse;
import io.lakeport.sync.Lakehouses;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** The server's databases. */
public record Catalog(
        Lakehouses lakehouses, Map<String, Configuration.Lakehouse> settings, List<LinkedDatabase> links) {
    /** The lakehouses in their configured order, the linked databases, then {@code master}. */
    public List<Database> databases() {
        return Stream.of(
                        lakehouses.all().stream()
                                .filter(lakehouse -> link(lakehouse.name()).isEmpty())
                                .map(this::database),
                        links.stream().map(Database::of),
                        Stream.of(Database.MASTER))
                .flatMap(databases -> databases)
                .toList();
    }

    public Optional<Database> database(String name) {
        return name.equalsIgnoreCase(Database.MASTER.name())
                ? Optional.of(Database.MASTER)
                : link(name).or(() -> lakehouses.find(name).map(this::database));
    }

    /** A link hides a lakehouse of its name that turns up in the workspace, which would otherwise get its grants. */
    private Optional<Database> link(String name) {
        return links.stream()
                .filter(link -> link.name().equalsIgnoreCase(name))
                .findFirst()
                .map(Database::of);
    }

    private Database database(Lakehouse lakehouse) {
        Configuration.Lakehouse setting = settings.getOrDefault(
                lakehouse.name(),
                Configuration.Lakehouse.at(lakehouse.location().toString()));
        Integer length = setting.stringLength();
        return new Database(
                lakehouse.name(),
                Optional.of(lakehouse),
                setting.collation(),
                length == null ? OptionalInt.empty() : OptionalInt.of(length),
                setting.timestampType(),
                Optional.empty());
    }
}
