package io.lakeport.catalog.state;

import java.util.Locale;

/** @param value a {@code sql_variant} as text; empty for NULL */
public record ExtendedProperty(Subject subject, String name, String value) implements Entity {
    public static final State.Index<Securable, ExtendedProperty> BY_PARENT = new State.Index<>(
            ExtendedProperty.class, property -> property.subject().parent());

    /**
     * What a property describes: a securable, or something inside one.
     *
     * @param member {@link ColumnKey#NONE} for the whole
     */
    public record Subject(Securable parent, Part part, ColumnKey member) {
        public static Subject whole(Securable parent) {
            return new Subject(parent, Part.WHOLE, ColumnKey.NONE);
        }

        public static Subject of(Securable parent, Part part, String name) {
            return new Subject(parent, part, new ColumnKey(name, name));
        }
    }

    /** The last two are inside a schema, and the others inside a table or a module. */
    public enum Part {
        WHOLE,
        COLUMN,
        PARAMETER,
        CONSTRAINT,
        INDEX,
        TYPE,
        SECURITY_POLICY
    }

    @Override
    public String key() {
        return Entity.key(
                subject.parent().key(),
                subject.part(),
                subject.member().name(),
                subject.member().physicalName(),
                name.toLowerCase(Locale.ROOT));
    }
}
