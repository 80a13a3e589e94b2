package io.lakeport.bind.expression;

import io.lakeport.bind.scope.ExpressionBinding;
import io.lakeport.bind.scope.Windows;
import io.lakeport.plan.functions.BuiltIn;
import io.lakeport.plan.functions.BuiltIn.Kind;
import io.lakeport.plan.functions.Call.Ordered;
import io.lakeport.tsql.error.QueryError;
import io.lakeport.tsql.syntax.tree.Expression;
import io.lakeport.tsql.syntax.tree.QueryBody.NamedWindow;
import io.lakeport.tsql.syntax.tree.SortKey;
import io.lakeport.tsql.syntax.tree.Window;
import io.lakeport.tsql.types.Names;
import java.util.List;

/** Binds what follows {@code OVER}, and checks that it suits the function. */
record WindowBinder(ExpressionBinding expressions, List<NamedWindow> named) {
    Windows.Over bind(Window written, BuiltIn function) {
        Window window = completed(written, 0);
        boolean needsOrder = function.kind() == Kind.RANKING || function.kind() == Kind.FRAMED;
        if (needsOrder && window.orderBy().isEmpty()) {
            throw QueryError.WINDOW_NEEDS_ORDER.with(function.name());
        }
        boolean takesFrame = function.kind() == Kind.AGGREGATE || function.kind() == Kind.FRAMED;
        Window.Frame frame = window.frame();
        if ((frame != null && !takesFrame)
                || (function.kind() == Kind.PERCENTILE && !window.orderBy().isEmpty())) {
            throw QueryError.FRAME_NOT_ALLOWED.with(function.name());
        } else if (frame != null && window.orderBy().isEmpty()) {
            throw QueryError.FRAME_NEEDS_ORDER.with();
        }
        return new Windows.Over(
                expressions.bindAll(window.partitionBy()),
                order(window.orderBy(), expressions),
                frame == null ? null : checked(frame));
    }

    static List<Ordered> order(List<SortKey> keys, ExpressionBinding expressions) {
        for (SortKey key : keys) {
            if (key.expression() instanceof Expression.Literal literal) {
                boolean isIndex = literal.value().content() instanceof Long;
                throw (isIndex ? QueryError.INDEX_IN_WINDOW_ORDER : QueryError.CONSTANT_IN_WINDOW_ORDER).with();
            }
        }
        return keys.stream()
                .map(key -> new Ordered(expressions.bind(key.expression()), key.descending()))
                .toList();
    }

    /** With the parts that it takes from the {@code WINDOW} clause. */
    private Window completed(Window window, int depth) {
        String name = window.base();
        if (name == null) {
            return window;
        } else if (depth > named.size()) {
            throw QueryError.CYCLIC_WINDOW.with();
        }
        NamedWindow found = Names.match(name, named, NamedWindow::name).stream()
                .findFirst()
                .orElseThrow(() -> QueryError.UNKNOWN_WINDOW.with(name));
        Window base = completed(found.window(), depth + 1);
        if ((!window.partitionBy().isEmpty() && !base.partitionBy().isEmpty())
                || (!window.orderBy().isEmpty() && !base.orderBy().isEmpty())
                || (window.frame() != null && base.frame() != null)) {
            throw QueryError.WINDOW_REDEFINED.with();
        }
        return new Window(
                null,
                window.partitionBy().isEmpty() ? base.partitionBy() : window.partitionBy(),
                window.orderBy().isEmpty() ? base.orderBy() : window.orderBy(),
                window.frame() == null ? base.frame() : window.frame());
    }

    private static Window.Frame checked(Window.Frame frame) {
        if (!frame.rows() && (frame.start().hasOffset() || frame.end().hasOffset())) {
            throw QueryError.RANGE_WITH_OFFSET.with();
        } else if (frame.start().kind().compareTo(frame.end().kind()) > 0) {
            throw QueryError.BACKWARD_FRAME.with();
        }
        return frame;
    }
}
