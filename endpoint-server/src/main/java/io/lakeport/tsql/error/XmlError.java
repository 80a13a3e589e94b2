package io.lakeport.tsql.error;

import static io.lakeport.tsql.error.ErrorCode.Reach.BATCH;
import static io.lakeport.tsql.error.ErrorCode.Reach.SCOPE;
import static io.lakeport.tsql.error.ErrorCode.Reach.STATEMENT;

import io.lakeport.tsql.error.ErrorCode.Reach;

/** Faults in xml values, in XQuery and in {@code FOR XML}. */
public enum XmlError implements ErrorCode {
    MALFORMED(9400, 16, BATCH, "XML parsing: line %s, character %s: %s"),
    TOO_DEEP(
            6335,
            16,
            BATCH,
            "XML datatype instance has too many levels of nested nodes. Maximum allowed depth is 128 levels."),
    TARGET_TOO_SMALL(6354, 16, STATEMENT, "Target string size is too small to represent the XML instance."),
    NOT_COMPARABLE(
            305, 16, SCOPE, "The XML data type cannot be compared or sorted, except when using the IS NULL operator."),
    NOT_XML(258, 15, SCOPE, "Cannot call methods on %s. CAST the value to xml first."),
    NODE_USED_DIRECTLY(
            493,
            16,
            SCOPE,
            "The column that was returned from the nodes() method cannot be used directly. It can only be used with "
                    + "exist(), nodes(), query() and value(), or in IS NULL and IS NOT NULL checks."),
    NOT_A_LITERAL(8172, 16, SCOPE, "The argument %s of the XML data type method \"%s\" must be a string literal."),
    VALUE_TYPE(9500, 16, SCOPE, "The data type '%s' used in the VALUE method is invalid."),
    QUERY_SYNTAX(2209, 16, SCOPE, "XQuery: %s"),
    QUERY_FUNCTION(2395, 16, SCOPE, "XQuery: There is no function '%s()'."),
    QUERY_CONSTRUCT(9335, 16, SCOPE, "XQuery: The XQuery syntax '%s' is not supported."),
    QUERY_FAILED(2203, 16, STATEMENT, "XQuery: %s"),
    NOT_A_SINGLETON(
            2389, 16, SCOPE, "XQuery [value()]: 'value()' requires a singleton (or empty sequence). Write (path)[1]."),
    NOT_NODES(2374, 16, SCOPE, "XQuery [nodes()]: A node or set of nodes of the xml value is required."),
    BARE_ATTRIBUTE(2396, 16, SCOPE, "XQuery [query()]: Attribute may not appear outside of an element."),
    AUTO_WITHOUT_TABLE(
            6800,
            16,
            SCOPE,
            "FOR XML AUTO requires at least one table for generating XML tags. Use FOR XML RAW or add a FROM clause "
                    + "with a table name."),
    EXPLICIT_COLUMNS(
            6801,
            16,
            SCOPE,
            "FOR XML EXPLICIT requires at least three columns, including the tag column, the parent column, and at "
                    + "least one data column."),
    EXPLICIT_NAME(
            6802,
            16,
            SCOPE,
            "FOR XML EXPLICIT query contains the invalid column name '%s'. Use the TAGNAME!TAGID!ATTRIBUTENAME[!..] "
                    + "format where TAGID is a positive integer."),
    UNDECLARED_TAG(6806, 16, STATEMENT, "Undeclared tag ID %s is used in a FOR XML EXPLICIT query."),
    UNNAMED_COLUMN(
            6809,
            16,
            SCOPE,
            "Unnamed tables cannot be used as XML identifiers as well as unnamed columns cannot be used for attribute "
                    + "names. Name unnamed columns/tables using AS in the SELECT statement."),
    REPEATED_ATTRIBUTE(
            6810,
            16,
            SCOPE,
            "Column name '%s' is repeated. The same attribute cannot be generated more than once on the same XML tag."),
    PARENT_NOT_OPEN(
            6833,
            16,
            STATEMENT,
            "Parent tag ID %s is not among the open tags. FOR XML EXPLICIT requires parent tags to be opened first. "
                    + "Check the ordering of the result set."),
    UNDECLARED_PREFIX(6846, 16, SCOPE, "XML name space prefix '%s' declaration is missing for FOR XML name '%s'."),
    CONTROL_CHARACTER(
            6841,
            16,
            STATEMENT,
            "FOR XML could not serialize the data because it contains a control character, which is not allowed in XML."),
    INVALID_NAME(6850, 16, SCOPE, "Column name '%s' contains an invalid XML identifier as required by FOR XML."),
    XML_AS_ATTRIBUTE(
            6851,
            16,
            SCOPE,
            "Column '%s' has invalid data type for attribute-centric XML serialization in FOR XML PATH."),
    ATTRIBUTE_LATE(
            6852,
            16,
            SCOPE,
            "Attribute-centric column '%s' must not come after a non-attribute-centric sibling in XML hierarchy "
                    + "in FOR XML PATH."),
    ATTRIBUTE_WITHOUT_ROW(
            6864,
            16,
            SCOPE,
            "Row tag omission (empty row tag name) cannot be used with attribute-centric FOR XML serialization.");

    private final Definition definition;

    XmlError(int number, int severity, Reach reach, String template) {
        definition = new Definition(number, severity, reach, template);
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
