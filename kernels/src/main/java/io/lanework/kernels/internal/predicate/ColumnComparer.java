package io.lanework.kernels.internal.predicate;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.ColumnWindow;
import io.lanework.kernels.internal.column.LocatedStrings;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Inlining;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.key.CodedColumn;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.scan.StringKernel;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * One worker's comparison of two columns at some pairs of rows. It serves predicates, the filters of a join, and a hash table that
 * confirms its keys. Each pair is first reduced to two longs that compare as its values do, so one kernel does for every type.
 */
public final class ColumnComparer {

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

    private final LocatedStrings leftStrings;
    private final LocatedStrings rightStrings;

    public ColumnComparer(KeyBatch lefts, KeyBatch rights, Operation operation) {
        this.lefts = lefts;
        this.rights = rights;
        leftStrings = new LocatedStrings(operation);
        rightStrings = new LocatedStrings(operation);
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
                return (row, picks, count, bits) -> {
                    long firstOfA = a.read(row, picks, count);
                    long firstOfB = b.read(row, picks, count);
                    kernel.pick(count)
                            .compare(a.memory(picks), firstOfA, order, b.memory(picks), firstOfB, count, bits);
                };
            }
            KeyBatch lefts = new KeyBatch(left.size());
            KeyBatch rights = new KeyBatch(left.size());
            ColumnComparer comparer = new ColumnComparer(lefts, rights, operation);
            return (row, picks, count, bits) -> {
                lefts.select(row, picks, count);
                rights.select(row, picks, count);
                comparer.compare(leftCodes, order, rightCodes, bits);
            };
        };
    }

    /** Sets the bit of each pair whose values lie in the given order, with no regard to nulls. Bits past the pairs mean nothing. */
    public void compare(CodedColumn left, RowTest.Order order, CodedColumn right, long[] bits) {
        switch (left.data().type()) {
            case BINARY -> reduceStrings(left.data(), right.data());
            case INT128 -> reduceInt128s(left.data(), right.data());
            default -> {
                left.read(lefts);
                right.read(rights);
            }
        }
        Comparer.ofArrays().pick(lefts.count).compare(lefts.values, 0, order, rights.values, 0, lefts.count, bits);
    }

    /** Corrects the bits of the pairs that have a null. */
    public void settleNulls(ColumnData left, ColumnData right, Nulls nulls, long[] bits) {
        Inlining.standAlone();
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
    private void reduceInt128s(ColumnData left, ColumnData right) {
        loadHalves(left, lefts);
        loadHalves(right, rights);
        for (int i = 0; i < lefts.count; i++) {
            boolean areLevel = lefts.packed[i] == rights.packed[i];
            lefts.values[i] = areLevel ? lefts.values[i] ^ Long.MIN_VALUE : lefts.packed[i];
            rights.values[i] = areLevel ? rights.values[i] ^ Long.MIN_VALUE : rights.packed[i];
        }
    }

    /** Leaves the low halves in the batch's values, and the high ones in its packed keys. */
    static void loadHalves(ColumnData column, KeyBatch batch) {
        batch.loadHigh(column);
        System.arraycopy(batch.values, 0, batch.packed, 0, batch.count);
        batch.load(column);
    }

    /** Leaves the sign of each difference on the left, and 0 on the right. */
    private void reduceStrings(ColumnData left, ColumnData right) {
        leftStrings.read(left, lefts);
        rightStrings.read(right, rights);
        int count = lefts.count;
        if (leftStrings.areTogether() && rightStrings.areTogether()) {
            StringKernel.DISPATCH
                    .pick(count)
                    .compare(
                            leftStrings.data,
                            lefts.values,
                            lefts.packed,
                            rightStrings.data,
                            rights.values,
                            rights.packed,
                            count);
        } else {
            for (int i = 0; i < count; i++) {
                lefts.values[i] = StringKernel.compareAny(
                        leftStrings.sourceOf(lefts.values[i]),
                        leftStrings.offsetOf(lefts.values[i]),
                        (int) (lefts.packed[i] - lefts.values[i]),
                        rightStrings.sourceOf(rights.values[i]),
                        rightStrings.offsetOf(rights.values[i]),
                        (int) (rights.packed[i] - rights.values[i]));
            }
        }
        Arrays.fill(rights.values, 0, count, 0);
    }
}
