package io.lanework.joins.internal.filter;

import io.lanework.joins.Comparison;
import io.lanework.joins.FloatEquality;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.Pairs;
import io.lanework.joins.internal.spec.Columns;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.joins.internal.spec.Key;
import io.lanework.kernels.internal.work.Operation;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The conditions of one join, made ready to test pairs. Each is prepared once, when it is first wanted. */
public final class Filter {
    private final IdentityHashMap<Condition, Operands> operands = new IdentityHashMap<>();
    private final Operation operation;

    public Filter(Operation operation) {
        this.operation = operation;
    }

    /**
     * Returns what gives each worker its own test. That keeps the pairs that pass all the conditions, which it applies in
     * order.
     */
    public Supplier<Consumer<Pairs>> of(List<Condition> conditions) {
        List<Supplier<Consumer<Pairs>>> makers = new ArrayList<>();
        for (Condition condition : conditions) {
            makers.add(of(condition));
        }
        return () -> {
            List<Consumer<Pairs>> tests = new ArrayList<>();
            for (Supplier<Consumer<Pairs>> maker : makers) {
                tests.add(maker.get());
            }
            return pairs -> {
                for (int i = 0; i < tests.size() && pairs.size > 0; i++) {
                    tests.get(i).accept(pairs);
                }
            };
        };
    }

    private Supplier<Consumer<Pairs>> of(Condition condition) {
        return switch (condition) {
            case Key key -> compare(key, key.columns(), key.floats(), Comparison.EQUAL, key.nullSafe());
            case Condition.Compared compared ->
                compare(compared, compared.columns(), FloatEquality.SQL, compared.comparison(), false);
            case Condition.Custom custom -> () -> new PredicateFilter(custom.predicate());
        };
    }

    private Supplier<Consumer<Pairs>> compare(
            Condition condition, Columns columns, FloatEquality floats, Comparison comparison, boolean nullSafe) {
        Operands both = operands.computeIfAbsent(
                condition,
                _ -> new Operands(
                        new Operand(columns, JoinSide.LEFT, floats, operation),
                        new Operand(columns, JoinSide.RIGHT, floats, operation)));
        return () -> new ComparisonFilter(both.left, comparison, both.right, nullSafe);
    }

    private record Operands(Operand left, Operand right) {}
}
