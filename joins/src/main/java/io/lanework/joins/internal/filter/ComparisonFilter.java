package io.lanework.joins.internal.filter;

import io.lanework.joins.Comparison;
import io.lanework.joins.internal.flow.PairKernel;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * Keeps the pairs in which a left and a right value compare as wanted. Each pair is first reduced to two longs that
 * compare as its values do, so one vector kernel serves every type.
 */
final class ComparisonFilter implements Consumer<RowPairs> {
    private final FilterColumn left;
    private final Comparison comparison;
    private final FilterColumn right;
    private final boolean nullSafe;
    private final long[] lefts = new long[RowPairs.ROOM];
    private final long[] rights = new long[RowPairs.ROOM];
    private final long[] leftEnds;
    private final long[] rightEnds;
    private final long[] leftPresent = PairKernel.newBitmap();
    private final long[] rightPresent = PairKernel.newBitmap();
    private final long[] less = PairKernel.newBitmap();
    private final long[] equal = PairKernel.newBitmap();
    private final long[] passed = PairKernel.newBitmap();

    @SuppressWarnings("unused") // a store that keeps C2 from dropping the reads that fetch strings
    private long touched;

    ComparisonFilter(FilterColumn left, Comparison comparison, FilterColumn right, boolean nullSafe) {
        this.left = left;
        this.comparison = comparison;
        this.right = right;
        this.nullSafe = nullSafe;
        leftEnds = new long[left.type() == ColumnType.BINARY ? Segments.BATCH : 0];
        rightEnds = new long[leftEnds.length];
    }

    @Override
    public void accept(RowPairs pairs) {
        int count = pairs.size;
        left.readPresence(pairs.left, count, leftPresent);
        right.readPresence(pairs.right, count, rightPresent);
        switch (left.type()) {
            case BINARY -> reduceStrings(pairs);
            case INT128 -> reduceInt128s(pairs);
            default -> {
                left.readCodes(pairs.left, count, lefts);
                right.readCodes(pairs.right, count, rights);
            }
        }
        PairKernel.DISPATCH.pick(count).compare(lefts, rights, count, less, equal);
        for (int i = 0; i < Math.ceilDiv(count, Long.SIZE); i++) {
            long bothNull = nullSafe ? ~(leftPresent[i] | rightPresent[i]) : 0;
            passed[i] = outcome(less[i], equal[i]) & leftPresent[i] & rightPresent[i] | bothNull;
        }
        pairs.keep(passed);
    }

    private long outcome(long isLess, long isEqual) {
        return switch (comparison) {
            case EQUAL -> isEqual;
            case NOT_EQUAL -> ~isEqual;
            case LESS -> isLess;
            case LESS_OR_EQUAL -> isLess | isEqual;
            case GREATER -> ~(isLess | isEqual);
            case GREATER_OR_EQUAL -> ~isLess;
        };
    }

    /** The high halves decide, unless they are equal. */
    private void reduceInt128s(RowPairs pairs) {
        MemorySegment leftBytes = Segments.asNative(left.bytes());
        MemorySegment rightBytes = Segments.asNative(right.bytes());
        for (int i = 0; i < pairs.size; i++) {
            long leftAt = 16L * pairs.left[i];
            long rightAt = 16L * pairs.right[i];
            lefts[i] = leftBytes.get(Segments.LONG, leftAt + 8);
            rights[i] = rightBytes.get(Segments.LONG, rightAt + 8);
            if (lefts[i] == rights[i]) {
                lefts[i] = leftBytes.get(Segments.LONG, leftAt) ^ Long.MIN_VALUE;
                rights[i] = rightBytes.get(Segments.LONG, rightAt) ^ Long.MIN_VALUE;
            }
        }
    }

    private void reduceStrings(RowPairs pairs) {
        left.readBounds(pairs.left, pairs.size, leftPresent, lefts, leftEnds);
        right.readBounds(pairs.right, pairs.size, rightPresent, rights, rightEnds);
        touched += StringKernel.touch(left.bytes(), lefts, leftEnds, pairs.size)
                + StringKernel.touch(right.bytes(), rights, rightEnds, pairs.size);
        StringKernel.DISPATCH
                .pick(pairs.size)
                .compare(left.bytes(), lefts, leftEnds, right.bytes(), rights, rightEnds, pairs.size);
        Arrays.fill(rights, 0, pairs.size, 0);
    }
}
