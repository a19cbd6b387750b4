package io.lanework.joins.internal.filter;

import io.lanework.joins.Comparison;
import io.lanework.joins.FloatEquality;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.PairKernel;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.spec.ColumnPair;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Inlining;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.CodedColumn;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.predicate.ColumnComparer;
import io.lanework.kernels.internal.predicate.RowTest;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Keeps the pairs in which a left and a right value compare as wanted. Each worker has its own. */
public final class ComparisonFilter implements Consumer<RowPairs> {
    private final CodedColumn left;
    private final CodedColumn right;
    private final RowTest.Order order;
    private final boolean negated;
    private final ColumnComparer.Nulls nulls;
    private final Operation operation;
    private final long[] passed = PairKernel.newBitmap();

    /** Grows with the batches, since zeroing arrays for a whole one would be much of a small join's time. */
    private @Nullable ColumnComparer comparer;

    /** Takes a key, or a residual that compares two columns. */
    public ComparisonFilter(Condition condition, UnaryOperator<ColumnData> copy, Operation operation) {
        this.operation = operation;
        ColumnPair columns = Objects.requireNonNull(condition.columns());
        FloatEquality floats = condition instanceof KeyCondition key ? key.floats() : FloatEquality.SQL;
        Comparison comparison =
                condition instanceof Condition.Compared compared ? compared.comparison() : Comparison.EQUAL;
        ColumnPair copies = new ColumnPair(copy.apply(columns.left()), copy.apply(columns.right()));
        left = copies.coded(JoinSide.LEFT, floats);
        right = copies.coded(JoinSide.RIGHT, floats);
        order = switch (comparison) {
            case EQUAL, NOT_EQUAL -> RowTest.Order.EQUAL;
            case LESS, GREATER_OR_EQUAL -> RowTest.Order.LESS;
            case GREATER, LESS_OR_EQUAL -> RowTest.Order.GREATER;
        };
        negated = comparison == Comparison.NOT_EQUAL
                || comparison == Comparison.GREATER_OR_EQUAL
                || comparison == Comparison.LESS_OR_EQUAL;
        nulls = switch (condition instanceof KeyCondition key ? key.nulls() : KeyCondition.Nulls.FAIL) {
            case UNKNOWN, FAIL -> ColumnComparer.Nulls.FAIL;
            case EQUAL -> ColumnComparer.Nulls.EQUAL;
            case PASS -> ColumnComparer.Nulls.PASS;
        };
    }

    @Override
    public void accept(RowPairs pairs) {
        Inlining.standAlone();
        if (comparer == null || comparer.lefts.rows.length < pairs.size) {
            int room = Segments.roomFor(pairs.size);
            comparer = new ColumnComparer(new KeyBatch(room), new KeyBatch(room), operation);
        }
        comparer.lefts.select(pairs.left, pairs.size);
        comparer.rights.select(pairs.right, pairs.size);
        comparer.compare(left, order, right, passed);
        for (int i = 0; negated && i < passed.length; i++) {
            passed[i] = ~passed[i];
        }
        comparer.settleNulls(left.data(), right.data(), nulls, passed);
        pairs.keep(passed);
    }
}
