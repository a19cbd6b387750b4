package io.lanework.joins.internal.filter;

import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.kernels.internal.exec.Operation;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Turns the conditions of one join into filters of candidate pairs. Each is prepared once, when it is first wanted. */
public final class PairFilters {
    private final IdentityHashMap<Condition, ComparisonFilter> comparisons = new IdentityHashMap<>();
    private final Operation operation;

    public PairFilters(Operation operation) {
        this.operation = operation;
    }

    /** The strings of a heap column are compared faster in a native copy, but that must not take much of a memory limit. */
    public static long maxCopyOfStrings(Operation operation) {
        return operation.memory.limit() / 8;
    }

    /**
     * Returns what gives each worker its own test. That keeps the pairs that pass all the conditions, which it applies in
     * order.
     */
    public Supplier<Consumer<RowPairs>> of(List<Condition> conditions) {
        List<Supplier<Consumer<RowPairs>>> makers = new ArrayList<>();
        conditions.forEach(condition -> makers.add(of(condition)));
        return () -> {
            List<Consumer<RowPairs>> tests = new ArrayList<>();
            makers.forEach(maker -> tests.add(maker.get()));
            return pairs -> {
                for (int i = 0; i < tests.size() && pairs.size > 0; i++) {
                    tests.get(i).accept(pairs);
                }
            };
        };
    }

    private Supplier<Consumer<RowPairs>> of(Condition condition) {
        if (condition instanceof Condition.Custom custom) {
            return () -> new PredicateFilter(custom.predicate());
        }
        ComparisonFilter filter =
                comparisons.computeIfAbsent(condition, _ -> new ComparisonFilter(condition, operation));
        return () -> filter.new Worker(operation);
    }
}
