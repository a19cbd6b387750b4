package io.lanework.kernels.internal.predicate;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.StringRows;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.scan.StringKernel;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/** Tests of byte strings against constants. */
public final class StringTests {
    /** The room after a constant, so that the kernel can load a whole vector of it. */
    private static final int PADDING = 32;

    /** The part of each row that is compared with a constant. */
    public enum Part {
        WHOLE,
        START,
        END
    }

    private StringTests() {}

    /** Passes the rows that lie in the given order to any of some constants. */
    public static RowTest.Source compare(ColumnData column, Part part, RowTest.Order order, List<byte[]> constants) {
        return operation -> {
            List<MemorySegment> padded = constants.stream()
                    .map(constant -> operation
                            .memory
                            .allocate((long) constant.length + PADDING)
                            .copyFrom(MemorySegment.ofArray(constant)))
                    .toList();
            long[] starts = new long[Segments.batch(0, column.size())];
            long[] ends = new long[starts.length];
            long[] zeros = new long[starts.length];
            long[] lengths = new long[starts.length];
            long[] passed = new long[Segments.BATCH / Long.SIZE];
            return onEachRun(column, operation, (rows, bits) -> {
                int count = rows.to - rows.from;
                for (int i = 0; i < padded.size(); i++) {
                    int length = constants.get(i).length;
                    readBounds(rows, part, length, starts, ends);
                    if (order == RowTest.Order.EQUAL && length <= Long.BYTES) {
                        compareWithWord(
                                rows.data, starts, ends, count, padded.get(i).get(Segments.LONG, 0), length);
                    } else {
                        Arrays.fill(lengths, 0, count, length);
                        StringKernel.DISPATCH
                                .pick(count)
                                .compare(rows.data, starts, ends, padded.get(i), zeros, lengths, count);
                    }
                    Comparer.ofArrays().pick(count).compare(starts, 0, order, zeros, 0, count, passed);
                    include(passed, count, bits, rows.from);
                }
            });
        };
    }

    /** @param test sets the bits of the rows of a run that pass */
    private static RowTest onEachRun(ColumnData column, Operation operation, BiConsumer<StringRows, long[]> test) {
        StringRows rows = new StringRows(column, operation);
        return (firstRow, count, bits) -> {
            Arrays.fill(bits, 0);
            rows.load(firstRow, count);
            while (rows.next()) {
                test.accept(rows, bits);
            }
        };
    }

    /** Lists where a part of up to {@code length} bytes starts and ends in each row of a run. */
    private static void readBounds(StringRows rows, Part part, int length, long[] starts, long[] ends) {
        int count = rows.to - rows.from;
        System.arraycopy(rows.offsets, rows.from, starts, 0, count);
        System.arraycopy(rows.offsets, rows.from + 1, ends, 0, count);
        long base = rows.base;
        for (int i = 0; base != 0 && i < count; i++) {
            starts[i] += base;
            ends[i] += base;
        }
        for (int i = 0; part == Part.START && i < count; i++) {
            ends[i] = Math.min(ends[i], starts[i] + length);
        }
        for (int i = 0; part == Part.END && i < count; i++) {
            starts[i] = Math.max(starts[i], ends[i] - length);
        }
    }

    /** Replaces each start by 0 if its string equals a constant that lies in the low bytes of a word, and otherwise by another number. */
    private static void compareWithWord(
            MemorySegment data, long[] starts, long[] ends, int count, long word, int length) {
        data = Segments.asNative(data);
        long mask = Bitmap.lowBits(length * Byte.SIZE);
        for (int i = 0; i < count; i++) {
            starts[i] = ((data.get(Segments.LONG, starts[i]) ^ word) & mask) | (ends[i] - starts[i] - length);
        }
    }

    /** Sets the bits from {@code at} on that are set among the first {@code count} of {@code passed}. */
    private static void include(long[] passed, int count, long[] bits, int at) {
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
