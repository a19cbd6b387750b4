package io.lanework.joins.internal.filter;

import io.lanework.joins.Comparison;
import io.lanework.joins.internal.flow.PairKernel;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.spec.KeyCondition.Nulls;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.scan.StringKernel;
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
    private final Nulls nulls;
    private final KeyBatch lefts = new KeyBatch(Segments.BATCH);
    private final KeyBatch rights = new KeyBatch(Segments.BATCH);
    private final long[] less = PairKernel.newBitmap();
    private final long[] equal = PairKernel.newBitmap();
    private final long[] passed = PairKernel.newBitmap();

    ComparisonFilter(FilterColumn left, Comparison comparison, FilterColumn right, Nulls nulls) {
        this.left = left;
        this.comparison = comparison;
        this.right = right;
        this.nulls = nulls;
    }

    @Override
    public void accept(RowPairs pairs) {
        int count = pairs.size;
        left.select(pairs.left, count, lefts);
        right.select(pairs.right, count, rights);
        switch (left.type()) {
            case BINARY -> reduceStrings(pairs);
            case INT128 -> reduceInt128s(pairs);
            default -> {
                left.readCodes(lefts);
                right.readCodes(rights);
            }
        }
        PairKernel.DISPATCH.pick(count).compare(lefts.values, rights.values, count, less, equal);
        for (int i = 0; i < Math.ceilDiv(count, Long.SIZE); i++) {
            long byNulls = switch (nulls) {
                case UNKNOWN, FAIL -> 0;
                case EQUAL -> ~(lefts.present[i] | rights.present[i]);
                case PASS -> ~(lefts.present[i] & rights.present[i]);
            };
            passed[i] = (outcome(less[i], equal[i]) & lefts.present[i] & rights.present[i]) | byNulls;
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
            lefts.values[i] = leftBytes.get(Segments.LONG, leftAt + 8);
            rights.values[i] = rightBytes.get(Segments.LONG, rightAt + 8);
            if (lefts.values[i] == rights.values[i]) {
                lefts.values[i] = leftBytes.get(Segments.LONG, leftAt) ^ Long.MIN_VALUE;
                rights.values[i] = rightBytes.get(Segments.LONG, rightAt) ^ Long.MIN_VALUE;
            }
        }
    }

    private void reduceStrings(RowPairs pairs) {
        left.readBounds(lefts);
        right.readBounds(rights);
        StringKernel.compareAll(
                left.bytes(), lefts.values, lefts.packed, right.bytes(), rights.values, rights.packed, pairs.size);
        Arrays.fill(rights.values, 0, pairs.size, 0);
    }
}
