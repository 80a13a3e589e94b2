package io.lakeport.catalog;

import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.Securable;
import io.lakeport.remote.linked.source.SourceTable;
import io.lakeport.sync.LakehouseTable;
import io.lakeport.tsql.error.ServerError;

/** What a name in a schema stands for. */
public sealed interface CatalogObject {
    Database database();

    String schema();

    String name();

    Securable securable();

    default String fullName() {
        return database().name() + "." + schema() + "." + name();
    }

    record Table(Database database, LakehouseTable table) implements CatalogObject {
        @Override
        public String schema() {
            return table.schema();
        }

        @Override
        public String name() {
            return table.name();
        }

        @Override
        public Securable securable() {
            return Securable.table(database.name(), schema(), name());
        }
    }

    /** A table or view of a linked database. */
    record Linked(Database database, SourceTable table) implements CatalogObject {
        @Override
        public String schema() {
            return table.schema();
        }

        @Override
        public String name() {
            return table.name();
        }

        @Override
        public Securable securable() {
            return Securable.table(database.name(), schema(), name());
        }
    }

    record Defined(Database database, Module module) implements CatalogObject {
        public static Defined in(Catalog catalog, Module module) {
            return new Defined(
                    catalog.database(module.database())
                            .orElseThrow(() -> ServerError.UNKNOWN_DATABASE.with(module.database())),
                    module);
        }

        @Override
        public String schema() {
            return module.schema();
        }

        @Override
        public String name() {
            return module.name();
        }

        @Override
        public Securable securable() {
            return Securable.of(module);
        }
    }
}
