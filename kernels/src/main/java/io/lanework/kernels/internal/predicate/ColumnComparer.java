package io.lanework.kernels.internal.predicate;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.ColumnWindow;
import io.lanework.kernels.internal.column.Int128;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.Prefetch;
import io.lanework.kernels.internal.key.CodedColumn;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import io.lanework.kernels.internal.scan.StringKernel;
import io.lanework.kernels.internal.select.StringGather;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * One worker's comparison of two columns at some pairs of rows. It serves predicates, the filters of a join, and a hash table that
 * confirms its keys. Each pair is first reduced to two longs that compare as its values do, so one kernel does for every type.
 */
public final class ColumnComparer {
    /** Strings on the heap are compared in a native copy, if that takes no more bytes for each. */
    private static final int COPIED_BYTES_PER_ROW = 128;

    /** What becomes of a pair with a null. */
    public enum Nulls {
        FAIL,
        /** It passes if both are null. */
        EQUAL,
        PASS
    }

    /** The caller selects the rows of the pairs here, at least one. */
    public final KeyBatch lefts;

    public final KeyBatch rights;

    private final GrowableBuffer leftCopy;
    private final GrowableBuffer rightCopy;
    private final long maxCopy;

    public ColumnComparer(KeyBatch lefts, KeyBatch rights, Operation operation) {
        this.lefts = lefts;
        this.rights = rights;
        leftCopy = new GrowableBuffer(operation, true);
        rightCopy = new GrowableBuffer(operation, true);
        maxCopy = StringGather.bytesOfBatch(2, operation);
    }

    public static void checkComparable(ColumnType left, ColumnType right) {
        if (left != right && !(ColumnData.isInteger(left) && ColumnData.isInteger(right))) {
            throw new IllegalArgumentException("the left and the right column have the types " + left + " and " + right
                    + ", which cannot be compared; convert one to the type of the other");
        }
    }

    /** Tests each row of a column against the same row of another. Integers of one width go to the kernel as they lie. */
    public static RowTest.Source rowByRow(ColumnData left, RowTest.Order order, ColumnData right) {
        checkComparable(left.type(), right.type());
        CodedColumn leftCodes = new CodedColumn(left);
        CodedColumn rightCodes = new CodedColumn(right);
        return operation -> {
            if (left.laneWidth() == right.laneWidth()
                    && (ColumnData.isInteger(left.type()) || left.type() == ColumnType.BOOLEAN)) {
                KernelDispatch<Comparer<MemorySegment>> kernel = Comparer.of(left.laneWidth());
                ColumnWindow a = new ColumnWindow(left, operation);
                ColumnWindow b = new ColumnWindow(right, operation);
                return (row, count, bits) -> kernel.pick(count)
                        .compare(a.memory(), a.read(row, count), order, b.memory(), b.read(row, count), count, bits);
            }
            KeyBatch lefts = new KeyBatch(left.size());
            KeyBatch rights = new KeyBatch(left.size());
            ColumnComparer comparer = new ColumnComparer(lefts, rights, operation);
            return (row, count, bits) -> {
                lefts.selectFrom(row, count);
                rights.selectFrom(row, count);
                comparer.compare(leftCodes, order, rightCodes, bits);
            };
        };
    }

    /** Sets the bit of each pair whose values lie in the given order, with no regard to nulls. Bits past the pairs mean nothing. */
    public void compare(CodedColumn left, RowTest.Order order, CodedColumn right, long[] bits) {
        switch (left.data().type()) {
            case BINARY -> reduceStrings(left.data(), right.data());
            case INT128 -> reduceInt128s(left.data().values(), right.data().values());
            default -> {
                left.read(lefts);
                right.read(rights);
            }
        }
        Comparer.ofArrays().pick(lefts.count).compare(lefts.values, 0, order, rights.values, 0, lefts.count, bits);
    }

    /** Corrects the bits of the pairs that have a null. */
    public void settleNulls(ColumnData left, ColumnData right, Nulls nulls, long[] bits) {
        lefts.loadValidity(left.validity());
        rights.loadValidity(right.validity());
        for (int i = 0; i < Math.ceilDiv(lefts.count, Long.SIZE); i++) {
            long both = lefts.present[i] & rights.present[i];
            bits[i] = switch (nulls) {
                case FAIL -> bits[i] & both;
                case EQUAL -> (bits[i] & both) | ~(lefts.present[i] | rights.present[i]);
                case PASS -> bits[i] | ~both;
            };
        }
    }

    /** The high halves decide, unless they are equal. */
    private void reduceInt128s(MemorySegment left, MemorySegment right) {
        for (int i = 0; i < lefts.count; i++) {
            Int128 a = Int128.read(left, lefts.rows[i]);
            Int128 b = Int128.read(right, rights.rows[i]);
            lefts.values[i] = a.high() == b.high() ? a.low() ^ Long.MIN_VALUE : a.high();
            rights.values[i] = a.high() == b.high() ? b.low() ^ Long.MIN_VALUE : b.high();
        }
    }

    /** Leaves the sign of each difference on the left, and 0 on the right. */
    private void reduceStrings(ColumnData left, ColumnData right) {
        MemorySegment a = readStrings(left, lefts, leftCopy);
        MemorySegment b = readStrings(right, rights, rightCopy);
        int count = lefts.count;
        if (a.isNative() && b.isNative()) {
            StringKernel.DISPATCH
                    .pick(count)
                    .compare(a, lefts.values, lefts.packed, b, rights.values, rights.packed, count);
        } else {
            for (int i = 0; i < count; i++) {
                int aLength = (int) (lefts.packed[i] - lefts.values[i]);
                int bLength = (int) (rights.packed[i] - rights.values[i]);
                lefts.values[i] = StringKernel.compareAny(a, lefts.values[i], aLength, b, rights.values[i], bLength);
            }
        }
        Arrays.fill(rights.values, 0, count, 0);
    }

    /** Reads the bounds of the strings into the batch, and returns the memory that they refer to. */
    private MemorySegment readStrings(ColumnData column, KeyBatch batch, GrowableBuffer copy) {
        batch.loadBounds(column);
        long[] starts = batch.values;
        long[] ends = batch.packed;
        int count = batch.count;
        MemorySegment data = column.data();
        if (data.isNative()) {
            Prefetch.strings(data, starts, ends, batch.isConsecutive() ? 0 : count, 0);
            return data;
        }
        long first = Long.MAX_VALUE;
        long last = 0;
        for (int i = 0; i < count; i++) {
            first = Math.min(first, starts[i]);
            last = Math.max(last, ends[i]);
        }
        if (last - first > Math.min(maxCopy, (long) COPIED_BYTES_PER_ROW * count)) {
            return data;
        }
        for (int i = 0; i < count; i++) {
            starts[i] -= first;
            ends[i] -= first;
        }
        return copy.reserve(0, last - first + 1).copyFrom(data.asSlice(first, last - first));
    }
}
