package io.lanework.kernels.internal.predicate;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ByteRows;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.StringRows;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Inlining;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.scan.StringKernel;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/** Tests of byte strings for their order to a constant and for parts, and what all tests of strings share. */
public final class StringTests {
    /** The room after a constant, so that the kernel can load a whole vector of it. */
    static final int PADDING = 32;

    private StringTests() {}

    /** A native copy of a constant, with room after it. */
    static MemorySegment padded(byte[] constant, Operation operation) {
        return operation.memory.allocate((long) constant.length + PADDING).copyFrom(MemorySegment.ofArray(constant));
    }

    /** Passes the rows that are less, or greater, than a constant. Their first 8 bytes decide, as a number, unless those are the constant's. */
    static RowTest.Source compare(ColumnData column, RowTest.Order order, byte[] bytes) {
        return operation -> {
            MemorySegment constant = padded(bytes, operation);
            long key = prefixOf(constant.get(Segments.LONG, 0), bytes.length);
            long[] starts = new long[Segments.batch(0, column.size())];
            long[] ends = new long[starts.length];
            long[] zeros = new long[starts.length];
            long[] lengths = new long[starts.length];
            int[] ties = new int[starts.length];
            long[] passed = new long[Segments.BATCH / Long.SIZE];
            long[] tied = new long[passed.length];
            Arrays.fill(lengths, bytes.length);
            int wantsLess = order == RowTest.Order.LESS ? 1 : -1;
            return onEachRun(column, operation, (rows, bits) -> {
                int count = rows.to - rows.from;
                readPrefixes(rows, starts);
                Comparer<long[]> kernel = Comparer.ofArrays().pick(count);
                kernel.within(
                        starts,
                        0,
                        count,
                        wantsLess > 0 ? Long.MIN_VALUE : key,
                        wantsLess > 0 ? key : Long.MAX_VALUE,
                        passed);
                kernel.within(starts, 0, count, key, key, tied);
                tied[(count - 1) >>> 6] &= -1L >>> -count;
                int undecided = Bitmap.list(tied, count, ties);
                for (int i = 0; i < undecided; i++) {
                    starts[i] = rows.base + rows.offsets[rows.from + ties[i]];
                    ends[i] = rows.base + rows.offsets[rows.from + ties[i] + 1];
                }
                StringKernel.DISPATCH
                        .pick(undecided)
                        .compare(rows.data, starts, ends, constant, zeros, lengths, undecided);
                for (int i = 0; i < undecided; i++) {
                    passed[ties[i] >>> 6] ^= Bits.oneIfNegative(~(starts[i] * wantsLess)) << ties[i];
                }
                include(passed, count, bits, rows.from);
            });
        };
    }

    private static void readPrefixes(StringRows rows, long[] prefixes) {
        MemorySegment data = Segments.asNative(rows.data);
        long base = rows.base;
        for (int i = 0, from = rows.from, count = rows.to - from; i < count; i++) {
            prefixes[i] =
                    prefixOf(NativeMemory.getLong(data, base + rows.offsets[from + i]), (int) rows.lengths[from + i]);
        }
    }

    /** A signed number that is ordered as the first 8 bytes of a string are, with zeros after a shorter one. */
    private static long prefixOf(long word, int length) {
        return Long.reverseBytes(word & ByteRows.mask(Math.min(length, Long.BYTES))) ^ Long.MIN_VALUE;
    }

    /** @param test sets the bits of the rows of a run that pass */
    static RowTest onEachRun(ColumnData column, Operation operation, BiConsumer<StringRows, long[]> test) {
        StringRows rows = new StringRows(column, operation);
        return (firstRow, picks, count, bits) -> {
            Arrays.fill(bits, 0);
            if (picks == null) {
                rows.load(firstRow, count);
            } else {
                rows.load(firstRow, picks, count);
            }
            while (rows.next()) {
                test.accept(rows, bits);
            }
        };
    }

    /** Sets the bits from {@code at} on that are set among the first {@code count} of {@code passed}. */
    static void include(long[] passed, int count, long[] bits, int at) {
        Inlining.standAlone();
        for (int i = 0; i < count; i += Long.SIZE) {
            long word = passed[i >>> 6] & Bitmap.lowBits(Math.min(Long.SIZE, count - i));
            bits[(at + i) >>> 6] |= word << at;
            if (word >>> 1 >>> ~at != 0) {
                bits[((at + i) >>> 6) + 1] |= word >>> -at;
            }
        }
    }

    /** Searches all bytes of a run at once for the first part, and only the rows that have it for the others. No part is empty. */
    public static RowTest.Source contains(ColumnData column, List<Substring> parts) {
        return operation -> onEachRun(column, operation, (rows, bits) -> {
            if (parts.isEmpty()) {
                Arrays.fill(bits, -1);
            } else {
                search(rows, parts, bits);
            }
        });
    }

    private static void search(StringRows rows, List<Substring> parts, long[] bits) {
        ByteSearch kernel = ByteSearch.DISPATCH.pick(rows.to - rows.from);
        Substring first = parts.getFirst();
        long[] offsets = rows.offsets;
        long base = rows.base;
        long endOfRun = base + offsets[rows.to];
        for (int row = rows.from; row < rows.to; row++) {
            if (offsets[row + 1] - offsets[row] < first.length()) {
                continue; // starting here could read the same bytes again for each of many short rows
            }
            long end = first.endIn(rows.data, base + offsets[row], endOfRun, kernel);
            if (end < 0) {
                return;
            }
            long start = end - first.length() - base;
            while (offsets[Math.min(row + 8, rows.to)] <= start) { // in strides, where matches are rare
                row += 8;
            }
            while (offsets[row + 1] <= start) {
                row++;
            }
            long endOfRow = base + offsets[row + 1];
            for (int part = 1; part < parts.size() && end >= 0; part++) {
                end = parts.get(part).endIn(rows.data, end, endOfRow, kernel);
            }
            bits[row >>> 6] |= (end >= 0 && end <= endOfRow ? 1L : 0L) << row;
        }
    }
}
