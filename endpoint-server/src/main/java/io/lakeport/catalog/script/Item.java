package io.lakeport.catalog.script;

/**
 * One thing that a script states.
 *
 * @param name tells it from the others of its kind
 * @param definition differs if the thing does
 * @param drop the statement that removes it
 */
record Item(Kind kind, String name, String definition, String drop) {
    /** In an order in which they can be dropped. */
    enum Kind {
        CHECK,
        EXTENDED_PROPERTY,
        SECURITY_POLICY,
        MASK,
        KEY,
        PERMISSION,
        MEMBERSHIP,
        OWNER,
        COLUMN_TYPE,
        MODULE,
        TYPE,
        SCHEMA,
        USER,
        ROLE;

        /** These can stand in the way of what a script adds. The others can be in use until the script has run. */
        boolean isDroppedFirst() {
            return compareTo(MODULE) < 0;
        }
    }
}
