package io.lakeport.execution.cache;

import io.lakeport.plan.Carrier;
import io.lakeport.plan.Operation;
import io.lakeport.plan.OperationKind;
import io.lakeport.plan.PlanOperator;
import io.lakeport.plan.node.AggregateOperator;
import io.lakeport.plan.node.Barrier;
import io.lakeport.plan.node.LateralJoin;
import io.lakeport.plan.node.Leaf;
import io.lakeport.plan.node.Recursion;
import io.lakeport.plan.node.RowSource;
import io.lakeport.plan.node.Windowed;
import io.lakeport.tsql.types.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;

/**
 * A bound plan, written out in full: plans with equal keys give the same rows. Views, security predicates, masks, variables,
 * the time and the user's name are all in the plan by then, so a change to any of them makes another key.
 *
 * @param versions the identities of the snapshots that it reads
 */
public record PlanKey(String text, List<Long> versions) {
    private static final int LONGEST = 200_000;

    /**
     * Empty for a plan that is very large, is random, or reads what can change without a new version.
     *
     * @param settings those of the session by which a Java function can compute otherwise
     */
    public static Optional<PlanKey> of(RelNode plan, String settings) {
        Writer writer = new Writer();
        writer.word(settings);
        return writer.node(plan)
                ? Optional.of(new PlanKey(writer.text.toString(), List.copyOf(writer.versions)))
                : Optional.empty();
    }

    public long memory() {
        return 2L * text.length() + 256;
    }

    public Sources sources() {
        return new Sources(versions, List.of());
    }

    /** Each method tells whether its part could be written. Whatever is not known here cannot. */
    private static final class Writer {
        final StringBuilder text = new StringBuilder();
        final List<Long> versions = new ArrayList<>();

        boolean node(RelNode node) {
            return word(node.getRelTypeName())
                    && word(node.getInputs().size())
                    && details(node)
                    && node.getInputs().stream().allMatch(this::node);
        }

        private boolean details(RelNode node) {
            if (node instanceof Leaf leaf) {
                return word(leaf.getRowType().getFullTypeString()) && source(leaf.source());
            } else if (node instanceof Project project) {
                return expressions(project.getProjects());
            } else if (node instanceof Filter filter) {
                return expression(filter.getCondition());
            } else if (node instanceof Join join) {
                Map<Integer, RexNode> parameters =
                        new TreeMap<>(join instanceof LateralJoin lateral ? lateral.parameters() : Map.of());
                return word(join.getJoinType())
                        && expression(join.getCondition())
                        && word(parameters.keySet())
                        && expressions(parameters.values());
            } else if (node instanceof Aggregate aggregate) {
                return word(aggregate.getGroupSet())
                        && word(aggregate.getGroupSets())
                        && word(aggregate.getRowType().getFullTypeString())
                        && aggregate.getAggCallList().stream()
                                .allMatch(call -> word(AggregateOperator.of(call)) && word(call.getArgList()));
            } else if (node instanceof Windowed windowed) {
                return expressions(windowed.calls());
            } else if (node instanceof Sort sort) {
                return word(sort.getCollation()) && word(sort.offset + " " + sort.fetch);
            } else if (node instanceof Recursion recursion) {
                return word(recursion.recursion());
            }
            return node instanceof Barrier || (node instanceof Union union && union.all);
        }

        private boolean source(RowSource source) {
            word(source.getClass().getSimpleName());
            if (source instanceof RowSource.Delta delta) {
                versions.add(delta.snapshot().identity());
                return word(delta.snapshot().identity()) && word(delta.stringLength());
            } else if (source instanceof RowSource.Known known) {
                return word(known.rows().size()) && known.rows().stream().allMatch(this::values);
            } else if (source instanceof RowSource.Computed computed) {
                return word(computed.rows().size()) && computed.rows().stream().allMatch(this::expressions);
            } else if (source instanceof RowSource.Generated generated) {
                return expressions(generated.columns());
            } else if (source instanceof RowSource.Series series) {
                return expressions(series.bounds());
            }
            return source instanceof RowSource.LastStep step && word(step.recursion());
        }

        private boolean expressions(Collection<RexNode> nodes) {
            return word(nodes.size()) && nodes.stream().allMatch(this::expression);
        }

        private boolean expression(RexNode node) {
            if (node instanceof RexCall call) {
                Optional<Operation> operation = PlanOperator.of(call);
                return word(call.getType().getFullTypeString())
                        && (operation.isPresent() ? operation(operation.get()) : word(call.getKind()))
                        && expressions(call.getOperands());
            }
            return (node instanceof RexInputRef || node instanceof RexDynamicParam || node instanceof RexLiteral)
                    && word(node);
        }

        private boolean operation(Operation operation) {
            word(operation.getClass().getSimpleName());
            if (operation.kind().is(OperationKind.Property.VOLATILE)) {
                return false;
            } else if (operation instanceof Operation.Constant constant) {
                return values(List.of(constant.value()));
            } else if (operation instanceof Operation.Native call) {
                return word(call.template());
            } else if (operation instanceof Operation.Over over) {
                return word(over);
            } else if (operation instanceof Operation.Comparison comparison) {
                return word(comparison.comparator());
            } else if (operation instanceof Operation.InList list) {
                return values(list.values());
            } else if (operation instanceof Operation.Java java) {
                return word(java.identity()) && word(java.template());
            } else if (operation instanceof Operation.SubQuery query) {
                return word(query.form()) && word(query.parameters()) && node(query.plan());
            }
            return operation instanceof Operation.IsNull;
        }

        private boolean values(List<Value> values) {
            return word(values.size())
                    && values.stream().allMatch(value -> {
                        Object content = value.content();
                        return word(content == null ? "" : "=" + Carrier.text(value.type(), content));
                    });
        }

        /** With its length, so that no two lists of words give the same text. */
        boolean word(Object part) {
            String word = part.toString();
            text.append(word.length()).append(':').append(word);
            return text.length() <= LONGEST;
        }
    }
}
