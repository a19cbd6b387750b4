package io.lanework.kernels.internal.predicate;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.scan.StringKernel;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Tests of byte strings. */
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

    static RowTest.Source compare(ColumnData a, RowTest.Order order, ColumnData b) {
        return operation -> {
            StringBatch left = new StringBatch(a, operation);
            StringBatch right = new StringBatch(b, operation);
            return StringBatch.inPieces(
                    (firstRow, count, bits) -> {
                        left.load(firstRow, count);
                        right.load(firstRow, count);
                        StringKernel.DISPATCH
                                .pick(count)
                                .compare(
                                        left.data, left.starts, left.ends, right.data, right.starts, right.ends, count);
                        keepSigns(left.starts, count, order, bits);
                    },
                    left,
                    right);
        };
    }

    static RowTest.Source compare(ColumnData column, RowTest.Order order, byte[] constant) {
        return compare(column, Part.WHOLE, order, constant);
    }

    public static RowTest.Source compare(ColumnData column, Part part, RowTest.Order order, byte[] constant) {
        return onRowsOf(column, rows -> compare(rows, part, order, constant));
    }

    /** The constants share one copy of a batch that is on the heap. */
    static RowTest.Source equalsAny(ColumnData column, List<byte[]> constants) {
        return onRowsOf(
                column,
                rows -> RowTest.Source.anyOf(constants.stream()
                        .map(constant -> compare(rows, Part.WHOLE, RowTest.Order.EQUAL, constant))
                        .toList()));
    }

    private static RowTest.Source onRowsOf(ColumnData column, Function<StringBatch, RowTest.Source> test) {
        return operation -> {
            StringBatch rows = new StringBatch(column, operation);
            return StringBatch.inPieces(test.apply(rows).open(operation), rows);
        };
    }

    private static RowTest.Source compare(StringBatch rows, Part part, RowTest.Order order, byte[] constant) {
        return operation -> {
            MemorySegment bytes = operation
                    .memory
                    .allocate((long) constant.length + PADDING)
                    .copyFrom(MemorySegment.ofArray(constant));
            long[] starts = new long[rows.starts.length];
            long[] ends = new long[starts.length];
            Arrays.fill(ends, constant.length);
            return (firstRow, count, bits) -> {
                rows.load(firstRow, count);
                for (int i = 0; part == Part.START && i < count; i++) {
                    rows.ends[i] = Math.min(rows.ends[i], rows.starts[i] + constant.length);
                }
                for (int i = 0; part == Part.END && i < count; i++) {
                    rows.starts[i] = Math.max(rows.starts[i], rows.ends[i] - constant.length);
                }
                if (order == RowTest.Order.EQUAL
                        && constant.length <= Long.BYTES
                        && rows.ends[count - 1] + Long.BYTES <= rows.data.byteSize()) {
                    equalsWord(rows, count, bytes.get(Segments.LONG, 0), constant.length, bits);
                    return;
                }
                StringKernel.DISPATCH
                        .pick(count)
                        .compare(rows.data, rows.starts, rows.ends, bytes, starts, ends, count);
                keepSigns(rows.starts, count, order, bits);
            };
        };
    }

    /** Compares with a constant that lies in the low bytes of a word. A whole word can be read from the start of each row. */
    private static void equalsWord(StringBatch rows, int count, long word, int length, long[] bits) {
        MemorySegment data = Segments.asNative(rows.data);
        long mask = Bitmap.lowBits(length * Byte.SIZE);
        long[] starts = rows.starts;
        long[] ends = rows.ends;
        for (int start = 0; start < count; start += Long.SIZE) {
            long unequal = 0;
            for (int i = start, end = Math.min(count, start + Long.SIZE); i < end; i++) {
                long difference = ((data.get(Segments.LONG, starts[i]) ^ word) & mask) | (ends[i] - starts[i] - length);
                unequal |= Bits.oneIfNegative(difference | -difference) << i;
            }
            bits[start >>> 6] = ~unequal;
        }
    }

    private static void keepSigns(long[] differences, int count, RowTest.Order order, long[] bits) {
        int wanted = order == RowTest.Order.LESS ? -1 : order == RowTest.Order.EQUAL ? 0 : 1;
        for (int start = 0; start < count; start += Long.SIZE) {
            long word = 0;
            for (int i = start, end = Math.min(count, start + Long.SIZE); i < end; i++) {
                word |= (long) Bits.oneIfNegative(((Long.signum(differences[i]) - wanted) & 3) - 1) << i;
            }
            bits[start >>> 6] = word;
        }
    }

    /** Searches all bytes of a batch at once for the first part, and only the rows that have it for the others. No part is empty. */
    public static RowTest.Source contains(ColumnData column, List<Substring> parts) {
        return onRowsOf(
                column,
                rows -> _ -> (firstRow, count, bits) -> {
                    rows.load(firstRow, count);
                    Arrays.fill(bits, parts.isEmpty() ? -1 : 0);
                    if (!parts.isEmpty()) {
                        search(rows, count, parts, bits);
                    }
                });
    }

    private static void search(StringBatch rows, int count, List<Substring> parts, long[] bits) {
        ByteSearch kernel = ByteSearch.DISPATCH.pick(count);
        Substring first = parts.getFirst();
        for (int row = 0; row < count; row++) {
            if (rows.ends[row] - rows.starts[row] < first.length()) {
                continue; // starting here could read the same bytes again for each of many short rows
            }
            long end = first.endIn(rows.data, rows.starts[row], rows.ends[count - 1], kernel);
            if (end < 0) {
                return;
            }
            while (rows.ends[row] <= end - first.length()) {
                row++;
            }
            for (int part = 1; part < parts.size() && end >= 0; part++) {
                end = parts.get(part).endIn(rows.data, end, rows.ends[row], kernel);
            }
            bits[row >>> 6] |= (end >= 0 && end <= rows.ends[row] ? 1L : 0L) << row;
        }
    }
}
