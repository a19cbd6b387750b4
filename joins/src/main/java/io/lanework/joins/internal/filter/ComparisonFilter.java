package io.lanework.joins.internal.filter;

import io.lanework.joins.Comparison;
import io.lanework.joins.FloatEquality;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.PairKernel;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.spec.ColumnPair;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.NativeWindow;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.CodedColumn;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.predicate.ColumnComparer;
import io.lanework.kernels.internal.predicate.RowTest;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps the pairs in which a left and a right value compare as wanted. All workers share it. */
final class ComparisonFilter {
    private final CodedColumn left;
    private final CodedColumn right;
    private final RowTest.Order order;
    private final boolean negated;
    private final ColumnComparer.Nulls nulls;

    /** Takes a key, or a residual that compares two columns. */
    ComparisonFilter(Condition condition, Operation operation) {
        ColumnPair columns = Objects.requireNonNull(condition.columns());
        FloatEquality floats = condition instanceof KeyCondition key ? key.floats() : FloatEquality.SQL;
        Comparison comparison =
                condition instanceof Condition.Compared compared ? compared.comparison() : Comparison.EQUAL;
        ColumnPair copies =
                new ColumnPair(inNativeMemory(columns.left(), operation), inNativeMemory(columns.right(), operation));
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

    /** Pairs come in any order, and such reads are quick only in native memory. Very many strings stay on the heap. */
    private static ColumnData inNativeMemory(ColumnData column, Operation operation) {
        MemorySegment values = NativeWindow.nativeInput(column.values(), operation);
        MemorySegment data = column.data();
        if (column.type() == ColumnType.BINARY && !data.isNative()) {
            // A slice copies only its own bytes.
            long first = Math.clamp(column.start(0), 0, data.byteSize());
            long bytes = Math.clamp(column.start(column.size()), first, data.byteSize()) - first;
            if (bytes <= PairFilters.maxCopyOfStrings(operation)
                    && (first == 0 || !column.values().isNative())) {
                data = NativeWindow.nativeInput(data.asSlice(first, bytes), operation);
                for (long row = 0; first > 0 && row <= column.size(); row++) {
                    Segments.set(values, column.width(), row, Segments.get(values, column.width(), row) - first);
                }
            }
        }
        Bitmap validity = column.validity();
        if (validity != null) {
            long offset = validity.offset() % Byte.SIZE;
            MemorySegment used = validity.bytes()
                    .asSlice(validity.offset() / Byte.SIZE, Math.ceilDiv(offset + column.size(), Byte.SIZE));
            validity = new Bitmap(NativeWindow.nativeInput(used, operation), offset);
        }
        return new ColumnData(
                column.type(),
                column.size(),
                values,
                column.width(),
                data,
                validity,
                column.bitOffset(),
                column.lifetime());
    }

    /** One worker's filter. */
    final class Worker implements Consumer<RowPairs> {
        private final Operation operation;
        private final long[] passed = PairKernel.newBitmap();

        /** Grows with the batches, since zeroing arrays for a whole one would be much of a small join's time. */
        private @Nullable ColumnComparer comparer;

        Worker(Operation operation) {
            this.operation = operation;
        }

        @Override
        public void accept(RowPairs pairs) {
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
}
