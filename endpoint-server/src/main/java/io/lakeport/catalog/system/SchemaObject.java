package io.lakeport.catalog.system;

import io.lakeport.catalog.state.Constraint;
import io.lakeport.catalog.state.Module;
import io.lakeport.catalog.state.Securable;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** A row of {@code sys.objects}. */
public record SchemaObject(
        int id,
        String database,
        String schema,
        int schemaId,
        String name,
        ObjectType type,
        Securable securable,
        Optional<Module> module,
        long created,
        long modified) {

    /** The constant's name is SQL Server's {@code type_desc}. */
    public enum ObjectType {
        USER_TABLE("U "),
        VIEW("V "),
        SQL_INLINE_TABLE_VALUED_FUNCTION("IF"),
        SQL_SCALAR_FUNCTION("FN"),
        SQL_TABLE_VALUED_FUNCTION("TF"),
        SQL_STORED_PROCEDURE("P "),
        SYNONYM("SN"),
        SECURITY_POLICY("SP"),
        INTERNAL_TABLE("IT"),
        TYPE_TABLE("TT"),
        PRIMARY_KEY_CONSTRAINT("PK"),
        UNIQUE_CONSTRAINT("UQ"),
        FOREIGN_KEY_CONSTRAINT("F ");

        private final String code;

        ObjectType(String code) {
            this.code = code;
        }

        public String code() {
            return code;
        }

        static ObjectType of(Constraint.Kind kind) {
            return switch (kind) {
                case PRIMARY_KEY -> PRIMARY_KEY_CONSTRAINT;
                case UNIQUE -> UNIQUE_CONSTRAINT;
                case FOREIGN_KEY -> FOREIGN_KEY_CONSTRAINT;
            };
        }

        static ObjectType of(Module.Kind kind) {
            return switch (kind) {
                case VIEW -> VIEW;
                case INLINE_FUNCTION -> SQL_INLINE_TABLE_VALUED_FUNCTION;
                case SCALAR_FUNCTION -> SQL_SCALAR_FUNCTION;
                case TABLE_FUNCTION -> SQL_TABLE_VALUED_FUNCTION;
                case PROCEDURE -> SQL_STORED_PROCEDURE;
                case SYNONYM -> SYNONYM;
            };
        }
    }

    public boolean isTableOrView() {
        return type == ObjectType.USER_TABLE || type == ObjectType.VIEW;
    }

    /** A key has its table's securable. */
    public boolean isKey() {
        return type == ObjectType.PRIMARY_KEY_CONSTRAINT
                || type == ObjectType.UNIQUE_CONSTRAINT
                || type == ObjectType.FOREIGN_KEY_CONSTRAINT;
    }

    /** Whether it is a catalog view or an internal table. As in SQL Server, their ids are negative. */
    public boolean isSystem() {
        return id < 0;
    }

    /** A procedure or a function. */
    public boolean isRoutine() {
        return module.isPresent() && type != ObjectType.VIEW && type != ObjectType.SYNONYM;
    }

    public boolean isProcedure() {
        return type == ObjectType.SQL_STORED_PROCEDURE;
    }

    /** As a {@code datetime}, in UTC. */
    public static LocalDateTime moment(long epochMillis) {
        return LocalDateTime.ofInstant(
                Instant.ofEpochMilli(epochMillis).truncatedTo(ChronoUnit.SECONDS), ZoneOffset.UTC);
    }
}
