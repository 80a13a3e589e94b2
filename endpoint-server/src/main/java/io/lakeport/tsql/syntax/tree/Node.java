package io.lakeport.tsql.syntax.tree;

import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A piece of the syntax tree. Every node is a record, and its children are those components that hold nodes. */
public interface Node {
    ClassValue<List<Method>> COMPONENTS = new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> type) {
            return Arrays.stream(type.getRecordComponents())
                    .map(RecordComponent::getAccessor)
                    .toList();
        }
    };

    /** The nodes directly below this one. */
    default List<Node> children() {
        List<Node> children = new ArrayList<>();
        for (Method component : COMPONENTS.get(getClass())) {
            try {
                collect(component.invoke(this), children);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }
        return children;
    }

    /** This node and all below it that are of a type, parents first. */
    default <T> List<T> findAll(Class<T> type) {
        return findAll(type, node -> true);
    }

    /** As {@link #findAll(Class)}, but looks below only this node and those that pass {@code enter}. */
    default <T> List<T> findAll(Class<T> type, Predicate<Node> enter) {
        List<T> found = new ArrayList<>();
        Deque<Node> pending = new ArrayDeque<>(List.of(this));
        boolean root = true;
        while (!pending.isEmpty()) {
            Node node = pending.pop();
            if (type.isInstance(node)) {
                found.add(type.cast(node));
            }
            if (root || enter.test(node)) {
                List<Node> children = node.children();
                for (int i = children.size() - 1; i >= 0; i--) {
                    pending.push(children.get(i));
                }
            }
            root = false;
        }
        return found;
    }

    private static void collect(@Nullable Object component, List<Node> nodes) {
        if (component instanceof Node node) {
            nodes.add(node);
        } else if (component instanceof List<?> list) {
            list.forEach(element -> collect(element, nodes));
        }
    }
}
