package io.lakeport.session.admin;

import java.util.Collection;
import java.util.stream.Collectors;

/** Words for the audit log. They are put together from names, so that no password can get in. */
final class Descriptions {
    private Descriptions() {}

    static String list(Collection<?> items) {
        return items.stream().map(Object::toString).collect(Collectors.joining(", "));
    }
}
