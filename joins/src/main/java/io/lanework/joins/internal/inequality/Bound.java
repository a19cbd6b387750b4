package io.lanework.joins.internal.inequality;

import io.lanework.joins.Comparison;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.key.CodedColumn;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.scan.MinMax;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One inequality, in the form {@code code <= limit}. A build row's code is its value as a signed long, complemented if it must be
 * the greater one. A probe row's limit is its own value in the same form, less one if the comparison is strict. Values that do not fit in a
 * long go by their {@link Ranks}.
 */
final class Bound {
    /** One worker's source of codes or limits. */
    interface Reader {
        /** Writes those of the batch's rows to its values. A row that nothing can pass gets {@code absent} in place of its id. */
        void read(KeyBatch batch, int[] ids, int absent);
    }

    /** Whether codes fall as values rise. */
    final boolean isComplemented;

    final boolean isStrict;
    private final ColumnData column;
    private final @Nullable Ranks ranks;

    Bound(Condition.Compared inequality, SideRows build, Operation operation) {
        isComplemented = !inequality.isLess(build.side());
        isStrict = inequality.comparison() == Comparison.LESS || inequality.comparison() == Comparison.GREATER;
        column = inequality.columns().on(build.side());
        ranks = needsNoRanks(inequality, build, operation)
                ? null
                : new Ranks(column, build.from(), build.to(), operation);
    }

    /** Whether the values are their own codes. Those of 16 bytes mostly are, as the digits of decimals fit in a long. */
    static boolean needsNoRanks(Condition.Compared inequality, SideRows build, Operation operation) {
        ColumnData column = inequality.columns().on(build.side());
        if (column.type() != ColumnType.INT128) {
            return inequality.columns().fitInLong();
        }
        MinMax range =
                MinMax.of(build.span(), operation.workers.countFor(build.span()), MinMax.ANY_SPAN, operation, () -> {
                    KeyBatch batch = new KeyBatch(build.span());
                    return (seen, first, count) -> {
                        batch.selectFrom(build.from() + first, count);
                        read(column, batch);
                        seen.widen(batch.values, count);
                    };
                });
        return range.min > Long.MIN_VALUE && range.max < Long.MAX_VALUE;
    }

    /** A value that no long holds becomes the least or the greatest one. */
    private static void read(ColumnData column, KeyBatch batch) {
        if (column.type() != ColumnType.INT128) {
            new CodedColumn(column).read(batch);
            return;
        }
        long[] highs = batch.packed;
        long[] values = batch.values;
        batch.loadHigh(column);
        System.arraycopy(values, 0, highs, 0, batch.count);
        batch.load(column);
        for (int i = 0; i < batch.count; i++) {
            values[i] = highs[i] == Bits.maskIfNegative(values[i])
                    ? values[i]
                    : Long.MAX_VALUE ^ Bits.maskIfNegative(highs[i]);
        }
    }

    private Bound(Bound like, ColumnData other) {
        isComplemented = like.isComplemented;
        isStrict = like.isStrict;
        column = other;
        ranks = null;
    }

    /** Returns a bound whose codes are made in the same way from another column. This one must have no ranks. */
    Bound on(ColumnData other) {
        return new Bound(this, other);
    }

    Reader codes() {
        return (batch, _, _) -> {
            if (ranks == null) {
                read(column, batch);
            } else {
                ranks.read(batch);
            }
            complementIfNeeded(batch);
        };
    }

    Reader limits(ColumnData probe, Operation operation) {
        if (ranks != null) {
            // With a count of n, the ranks up to n - 1 pass; or if they are complemented, those from n on.
            Consumer<KeyBatch> counter = ranks.counter(probe, isStrict == isComplemented, operation);
            return (batch, ids, absent) -> {
                counter.accept(batch);
                if (!isComplemented) {
                    decrement(batch, ids, absent);
                }
                complementIfNeeded(batch);
            };
        }
        return (batch, ids, absent) -> {
            read(probe, batch);
            complementIfNeeded(batch);
            if (isStrict) {
                decrement(batch, ids, absent);
            }
        };
    }

    private void complementIfNeeded(KeyBatch batch) {
        long[] values = batch.values;
        for (int i = 0, count = isComplemented ? batch.count : 0; i < count; i++) {
            values[i] = ~values[i];
        }
    }

    /** No code is below the least long, so a row that has it keeps its place in the order but loses its key. */
    private static void decrement(KeyBatch batch, int[] ids, int absent) {
        long[] values = batch.values;
        long wrapped = 0;
        for (int i = 0; i < batch.count; i++) {
            wrapped |= values[i] & ~(values[i] - 1);
            values[i]--;
        }
        for (int i = 0; wrapped < 0 && i < batch.count; i++) {
            if (values[i] == Long.MAX_VALUE) {
                values[i] = Long.MIN_VALUE;
                ids[i] = absent;
            }
        }
    }

    /** Is -1 if a code passes a limit and otherwise 0, without a branch. */
    static int maskIfPasses(long code, long limit) {
        long room = limit - code;
        return ~(int)
                Bits.maskIfNegative(room ^ ((limit ^ code) & (room ^ limit))); // its sign, unless it has overflowed
    }
}
