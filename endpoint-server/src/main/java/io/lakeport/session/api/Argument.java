package io.lakeport.session.api;

import io.lakeport.tsql.types.Value;

/**
 * An argument of a procedure call.
 *
 * @param name with its {@code @}, or empty when it is passed by position
 * @param output whether the caller wants the parameter's last value back
 * @param useDefault whether the caller asks for the parameter's default in place of the value
 */
public record Argument(String name, Value value, boolean output, boolean useDefault) {}
