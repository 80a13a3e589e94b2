package io.lakeport.tsql.error;

import static io.lakeport.tsql.error.ErrorCode.Reach.BATCH;
import static io.lakeport.tsql.error.ErrorCode.Reach.SCOPE;

/** Queries whose names do not resolve, or whose clauses do not fit together. */
public enum QueryError implements ErrorCode {
    UNKNOWN_OBJECT(208, 16, SCOPE, "Invalid object name '%s'.%s"),
    UNKNOWN_COLUMN(207, 16, SCOPE, "Invalid column name '%s'."),
    AMBIGUOUS_COLUMN(209, 16, SCOPE, "Ambiguous column name '%s'."),
    UNBOUND_IDENTIFIER(4104, 16, SCOPE, "The multi-part identifier \"%s\" could not be bound."),
    UNKNOWN_PREFIX(
            107, 15, SCOPE, "The column prefix '%s' does not match with a table name or alias name used in the query."),
    UNKNOWN_ROUTINE(
            4121,
            16,
            SCOPE,
            "Cannot find either column \"%s\" or the user-defined function or aggregate \"%s\", or the name is "
                    + "ambiguous."),
    UNKNOWN_VARIABLE(137, 15, SCOPE, "Must declare the scalar variable \"%s\"."),
    STAR_WITHOUT_TABLE(263, 16, SCOPE, "Must specify table to select from."),
    DUPLICATE_ALIAS(1011, 16, SCOPE, "The correlation name '%s' is specified multiple times in a FROM clause."),
    DUPLICATE_TABLE(
            1013,
            16,
            SCOPE,
            "The objects \"%s\" and \"%s\" in the FROM clause have the same exposed names. Use correlation names "
                    + "to distinguish them."),
    DUPLICATE_COMMON_TABLE(239, 16, SCOPE, "Duplicate common table expression name '%s' was specified."),
    UNNAMED_COLUMN(8155, 16, SCOPE, "No column name was specified for column %s of '%s'."),
    DUPLICATE_COLUMN(8156, 16, SCOPE, "The column '%s' was specified multiple times for '%s'."),
    TOO_FEW_COLUMN_NAMES(8158, 16, SCOPE, "'%s' has more columns than were specified in the column list."),
    TOO_MANY_COLUMN_NAMES(8159, 16, SCOPE, "'%s' has fewer columns than were specified in the column list."),
    TOO_MANY_COLUMNS(
            1056,
            15,
            SCOPE,
            "The number of elements in the select list exceeds the maximum allowed number of %s elements."),
    UNEQUAL_BRANCHES(
            205,
            16,
            SCOPE,
            "All queries combined using a UNION, INTERSECT or EXCEPT operator must have an equal number of "
                    + "expressions in their target lists."),
    SUBQUERY_COLUMNS(
            116,
            16,
            SCOPE,
            "Only one expression can be specified in the select list when the subquery is not introduced with"
                    + " EXISTS."),
    NOT_GROUPED_IN_SELECT(
            8120,
            16,
            SCOPE,
            "Column '%s' is invalid in the select list because it is not contained in either an aggregate "
                    + "function or the GROUP BY clause."),
    NOT_GROUPED_IN_HAVING(
            8121,
            16,
            SCOPE,
            "Column '%s' is invalid in the HAVING clause because it is not contained in either an aggregate "
                    + "function or the GROUP BY clause."),
    NOT_GROUPED_IN_ORDER(
            8127,
            16,
            SCOPE,
            "Column \"%s\" is invalid in the ORDER BY clause because it is not contained in either an aggregate"
                    + " function or the GROUP BY clause."),
    SAMPLE_PERCENT(476, 15, SCOPE, "Invalid PERCENT tablesample size \"%s\". It must be a constant between 0 and 100."),
    SAMPLE_ROWS(
            479,
            15,
            SCOPE,
            "Invalid ROWS value or REPEATABLE seed in the TABLESAMPLE clause. It must be a constant greater than 0."),
    CONSTANT_GROUP(
            164,
            15,
            SCOPE,
            "Each GROUP BY expression must contain at least one column that is not an outer reference."),
    AGGREGATE_IN_GROUP(
            144,
            15,
            SCOPE,
            "Cannot use an aggregate or a subquery in an expression used for the group by list of a GROUP BY "
                    + "clause."),
    AGGREGATE_IN_WHERE(
            147,
            15,
            SCOPE,
            "An aggregate may not appear in the WHERE clause unless it is in a subquery contained in a HAVING"
                    + " clause or a select list, and the column being aggregated is an outer reference."),
    AGGREGATE_ACROSS_APPLY(
            4101, 15, SCOPE, "Aggregates on the right side of an APPLY cannot reference columns from the left side."),
    NESTED_AGGREGATE(
            130,
            15,
            SCOPE,
            "Cannot perform an aggregate function on an expression containing an aggregate or a subquery."),
    MIXED_OUTER_AGGREGATE(
            8124,
            16,
            SCOPE,
            "Multiple columns are specified in an aggregated expression containing an outer reference. If an "
                    + "expression being aggregated contains an outer reference, then that outer reference must be the "
                    + "only column referenced in the expression."),
    NOT_A_GROUPING_KEY(
            8161,
            16,
            SCOPE,
            "Argument %s of the %s function does not match any of the expressions in the GROUP BY clause."),
    TOO_MANY_GROUPING_SETS(10703, 16, SCOPE, "Too many grouping sets. The maximum number is 4096."),
    MISPLACED_WINDOW(4108, 15, SCOPE, "Windowed functions can only appear in the SELECT or ORDER BY clauses."),
    NESTED_WINDOW(
            4109,
            15,
            SCOPE,
            "Windowed functions cannot be used in the context of another windowed function or aggregate."),
    WINDOW_NEEDS_OVER(10753, 15, SCOPE, "The function '%s' must have an OVER clause."),
    WINDOW_NEEDS_ORDER(4112, 15, SCOPE, "The function '%s' must have an OVER clause with ORDER BY."),
    NOT_A_WINDOW_FUNCTION(
            4113,
            15,
            SCOPE,
            "The function '%s' is not a valid windowing function, and cannot be used with the OVER clause."),
    FRAME_NOT_ALLOWED(10752, 15, SCOPE, "The function '%s' may not have a window frame."),
    FRAME_NEEDS_ORDER(10756, 15, SCOPE, "Window frame with ROWS or RANGE must have an ORDER BY clause."),
    RANGE_WITH_OFFSET(
            4194, 16, SCOPE, "RANGE is only supported with UNBOUNDED and CURRENT ROW window frame delimiters."),
    BACKWARD_FRAME(
            4193, 16, SCOPE, "The window frame starts after it ends, which cannot be used with the OVER clause."),
    DISTINCT_IN_WINDOW(10759, 15, SCOPE, "Use of DISTINCT is not allowed with the OVER clause."),
    UNKNOWN_WINDOW(5362, 15, SCOPE, "Window '%s' is undefined."),
    CYCLIC_WINDOW(5365, 15, SCOPE, "Cyclic window references are not permitted."),
    INDEX_IN_WINDOW_ORDER(
            5308,
            16,
            SCOPE,
            "Windowed functions, aggregates and NEXT VALUE FOR functions do not support integer indices as "
                    + "ORDER BY clause expressions."),
    CONSTANT_IN_WINDOW_ORDER(
            5309,
            16,
            SCOPE,
            "Windowed functions, aggregates and NEXT VALUE FOR functions do not support constants as ORDER BY"
                    + " clause expressions."),
    WITHIN_GROUP_NOT_ALLOWED(10757, 15, SCOPE, "The function '%s' may not have a WITHIN GROUP clause."),
    WITHIN_GROUP_NEEDED(10754, 15, SCOPE, "The function '%s' must have a WITHIN GROUP clause."),
    ORDER_WITHOUT_TOP(
            1033,
            15,
            SCOPE,
            "The ORDER BY clause is invalid in views, inline functions, derived tables, subqueries, and "
                    + "common table expressions, unless TOP, OFFSET or FOR XML is also specified."),
    ORDER_NOT_SELECTED_DISTINCT(
            145, 15, SCOPE, "ORDER BY items must appear in the select list if SELECT DISTINCT is specified."),
    ORDER_NOT_SELECTED_UNION(
            104,
            16,
            SCOPE,
            "ORDER BY items must appear in the select list if the statement contains a UNION, INTERSECT or "
                    + "EXCEPT operator."),
    ORDER_POSITION(
            108,
            16,
            SCOPE,
            "The ORDER BY position number %s is out of range of the number of items in the select list."),
    CONSTANT_ORDER(408, 16, SCOPE, "A constant expression was encountered in the ORDER BY list, position %s."),
    REPEATED_ORDER(
            169,
            15,
            SCOPE,
            "A column has been specified more than once in the order by list. Columns in the order by list must be"
                    + " unique."),
    VARIABLE_ORDER(
            1008,
            15,
            SCOPE,
            "The SELECT item identified by the ORDER BY number %s contains a variable as part of the "
                    + "expression identifying a column position. Variables are only allowed when ordering by an "
                    + "expression referencing a column name."),
    TIES_NEED_ORDER(
            1062, 15, SCOPE, "The TOP N WITH TIES clause is not allowed without a corresponding ORDER BY clause."),
    TOP_WITH_OFFSET(10741, 15, SCOPE, "A TOP can not be used in the same query or sub-query as a OFFSET."),
    TOP_NOT_INTEGER(
            1060,
            15,
            SCOPE,
            "The number of rows provided for a TOP or FETCH clauses row count parameter must be an integer."),
    TOP_INVALID(1014, 15, SCOPE, "A TOP or FETCH clause contains an invalid value."),
    TOP_NEGATIVE(127, 15, SCOPE, "A TOP N or FETCH rowcount value may not be negative."),
    PERCENT_RANGE(1031, 15, SCOPE, "Percent values must be between 0 and 100."),
    OFFSET_NOT_INTEGER(10743, 15, SCOPE, "The number of rows provided for a OFFSET clause must be an integer."),
    OFFSET_NEGATIVE(10742, 15, SCOPE, "The offset specified in a OFFSET clause may not be negative."),
    FETCH_NOT_POSITIVE(10744, 15, SCOPE, "The number of rows provided for a FETCH clause must be greater then zero."),
    RECURSION_WITHOUT_UNION(
            252, 16, SCOPE, "Recursive common table expression '%s' does not contain a top-level UNION ALL operator."),
    RECURSION_WITHOUT_ANCHOR(246, 16, SCOPE, "No anchor member was specified for recursive query \"%s\"."),
    RECURSION_TWICE(
            253, 16, SCOPE, "Recursive member of a common table expression '%s' has multiple recursive references."),
    RECURSION_TYPES(
            240,
            16,
            SCOPE,
            "Types don't match between the anchor and the recursive part in column \"%s\" of recursive query "
                    + "\"%s\"."),
    RECURSION_DISTINCT(
            460,
            16,
            SCOPE,
            "DISTINCT operator is not allowed in the recursive part of a recursive common table expression " + "'%s'."),
    RECURSION_TOP(
            461,
            16,
            SCOPE,
            "The TOP or OFFSET operator is not allowed in the recursive part of a recursive common table "
                    + "expression '%s'."),
    RECURSION_OUTER_JOIN(
            462,
            16,
            SCOPE,
            "Outer join is not allowed in the recursive part of a recursive common table expression '%s'."),
    RECURSION_IN_SUBQUERY(465, 16, SCOPE, "Recursive references are not allowed in subqueries."),
    RECURSION_GROUPED(
            467,
            16,
            SCOPE,
            "GROUP BY, HAVING, or aggregate functions are not allowed in the recursive part of a recursive "
                    + "common table expression '%s'."),
    WINDOW_REDEFINED(4123, 15, SCOPE, "Window element in OVER clause can not also be specified in WINDOW clause."),
    MISPLACED_DEFAULT(156, 15, SCOPE, "Incorrect syntax near the keyword 'DEFAULT'."),
    UNKNOWN_AGGREGATE(195, 15, SCOPE, "'%s' is not a recognized aggregate function."),
    INVALID_PIVOT_AGGREGATE(
            406, 16, SCOPE, "%s cannot be used in the PIVOT operator because it is not invariant to NULLs."),
    UNPIVOT_TYPES(
            8167,
            16,
            SCOPE,
            "The type of column \"%s\" conflicts with the type of other columns specified in the UNPIVOT list."),
    TOO_FEW_ARGUMENTS(
            313, 16, SCOPE, "An insufficient number of arguments were supplied for the procedure or function %s."),
    TOO_MANY_ARGUMENTS(8144, 16, SCOPE, "Procedure or function %s has too many arguments specified."),
    RECURSION_EXHAUSTED(
            530,
            16,
            BATCH,
            "The statement terminated. The maximum recursion %s has been exhausted before statement " + "completion.");

    private final Definition definition;

    QueryError(int number, int severity, Reach reach, String template) {
        definition = new Definition(number, severity, reach, template);
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
