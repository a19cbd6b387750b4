package io.lanework.joins.internal.filter;

import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.select.Concatenation;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;

/** Turns the conditions of one join into filters of candidate pairs, which share their copies of heap columns. */
public final class PairFilters {
    private final IdentityHashMap<ColumnData, ColumnData> copies = new IdentityHashMap<>();
    private final JoinSpec spec;
    private final Operation operation;

    public PairFilters(JoinSpec spec, Operation operation) {
        this.spec = spec;
        this.operation = operation;
    }

    /** Returns one worker's filter. It keeps the pairs that pass all the conditions, which it applies in order. */
    public Consumer<RowPairs> of(List<Condition> conditions) {
        List<Consumer<RowPairs>> tests = conditions.stream()
                .<Consumer<RowPairs>>map(condition -> switch (condition) {
                    case Condition.Custom custom -> new PredicateFilter(custom.predicate(), spec.subsets);
                    case Condition.AsOf asOf -> new ToleranceFilter(asOf);
                    case KeyCondition _, Condition.Compared _ ->
                        new ComparisonFilter(condition, this::sharedCopy, operation);
                })
                .toList();
        return pairs -> {
            for (int i = 0; i < tests.size() && pairs.size > 0; i++) {
                tests.get(i).accept(pairs);
            }
        };
    }

    /** Pairs come in any order, and such reads are quick only in native memory. */
    private synchronized ColumnData sharedCopy(ColumnData column) {
        return copies.computeIfAbsent(column, _ -> inNativeMemory(column, operation));
    }

    /** Rows that come in any order are quick to read only in native memory. */
    public static ColumnData inNativeMemory(ColumnData column, Operation operation) {
        return bytesCopied(column, operation) == 0
                ? column
                : Concatenation.of(List.of(column), operation.spill()::allocate, operation);
    }

    /** The bytes of a column's native copy. Strings stay on the heap if they would take much of a memory limit. */
    public static long bytesCopied(ColumnData column, Operation operation) {
        boolean staysPut = !column.isFlat()
                || (column.values().isNative() && column.data().isNative())
                || (column.type() == ColumnType.BINARY && column.usedBytes() > operation.memory.limit() / 8);
        return staysPut ? 0 : Math.max(0, column.usedBytes()) + Math.ceilDiv(column.size(), Byte.SIZE);
    }
}
