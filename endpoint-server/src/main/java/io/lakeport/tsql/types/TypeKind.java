package io.lakeport.tsql.types;

import java.util.Locale;

/**
 * T-SQL's data types, from the lowest precedence to the highest. Each names the Java class of its values.
 */
public enum TypeKind {
    /** A bare {@code NULL}, which takes the type of what it meets and is {@code int} on its own. */
    NULL(Family.INTEGER),
    BINARY(Family.BYTES),
    VARBINARY(Family.BYTES),
    CHAR(Family.STRING),
    VARCHAR(Family.STRING),
    NCHAR(Family.STRING),
    NVARCHAR(Family.STRING),
    UNIQUEIDENTIFIER(Family.GUID),
    BIT(Family.BIT),
    TINYINT(Family.INTEGER),
    SMALLINT(Family.INTEGER),
    INT(Family.INTEGER),
    BIGINT(Family.INTEGER),
    SMALLMONEY(Family.MONEY),
    MONEY(Family.MONEY),
    DECIMAL(Family.DECIMAL),
    REAL(Family.FLOAT),
    FLOAT(Family.FLOAT),
    TIME(Family.TIME),
    DATE(Family.DATE),
    SMALLDATETIME(Family.DATE_TIME),
    DATETIME(Family.DATE_TIME),
    DATETIME2(Family.DATE_TIME),
    DATETIMEOFFSET(Family.OFFSET_DATE_TIME),
    XML(Family.XML),
    SQL_VARIANT(Family.VARIANT);

    /** Kinds whose values share a Java class. SQL's NULL is Java's null in all of them. */
    public enum Family {
        /** {@code Boolean} */
        BIT,
        /** {@code Long} */
        INTEGER,
        /** {@code BigDecimal} at the type's scale */
        DECIMAL,
        /** {@code BigDecimal} at scale 4 */
        MONEY,
        /** {@code Double}; a {@code real} is widened exactly */
        FLOAT,
        /** {@code String} */
        STRING,
        /** {@code byte[]} */
        BYTES,
        /** {@code LocalDate} */
        DATE,
        /** {@code LocalTime} */
        TIME,
        /** {@code LocalDateTime}; a {@code datetime} holds its 1/300 second to the nearest microsecond */
        DATE_TIME,
        /** {@code OffsetDateTime} */
        OFFSET_DATE_TIME,
        /** {@code UUID} */
        GUID,
        /** {@code String}, as SQL Server writes the document or fragment */
        XML,
        /** A {@link Value} of any other type, never a null one */
        VARIANT
    }

    private final Family family;

    TypeKind(Family family) {
        this.family = family;
    }

    public Family family() {
        return family;
    }

    public boolean outranks(TypeKind other) {
        return compareTo(other) > 0;
    }

    public String sqlName() {
        return this == NULL ? "int" : name().toLowerCase(Locale.ROOT);
    }
}
