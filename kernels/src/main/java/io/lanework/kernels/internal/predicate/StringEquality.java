package io.lanework.kernels.internal.predicate;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ByteRows;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.StringRows;
import io.lanework.kernels.internal.column.Views;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.Inlining;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.jit.WarmUpData;
import java.lang.foreign.MemorySegment;

/**
 * Tests strings for being a constant, or for starting or ending with one. Each step works only on the rows that the one before has left: it
 * compares their lengths, then the first and last 8 bytes, and then the bytes between. This is the scalar twin of that last step.
 */
@SuppressWarnings("ClassInitializationDeadlock") // the subclass is named only in a lambda that runs later
public class StringEquality {
    public static final KernelDispatch<StringEquality> DISPATCH = new KernelDispatch<>(
            "string equality",
            new StringEquality(),
            () -> new VectorStringEquality(),
            StringEquality::warmUp,
            CpuFeature.INT_SHUFFLES);

    /** The part of each row that is compared with a constant. */
    public enum Part {
        WHOLE,
        START,
        END
    }

    /** If more than one row in so many has the right length, a plain loop over all is quicker than picking those. */
    private static final int DENSE = 3;

    StringEquality() {}

    public static RowTest.Source test(ColumnData column, Part part, byte[] constant) {
        return operation -> {
            RowTest onBytes = onBytes(column, part, constant, operation);
            return column.encoding() instanceof Views views && views.isNative()
                    ? new ViewEquality(column, views, part, constant, onBytes, operation)
                    : onBytes;
        };
    }

    private static RowTest onBytes(ColumnData column, Part part, byte[] bytes, Operation operation) {
        MemorySegment constant = StringTests.padded(bytes, operation);
        int length = bytes.length;
        long longest = part == Part.WHOLE ? length : Integer.MAX_VALUE;
        long[] differences = new long[Segments.batch(0, column.size())];
        long[] alike = new long[Segments.BATCH / Long.SIZE];
        long[] left = new long[Segments.BATCH / Long.SIZE];
        return StringTests.onEachRun(column, operation, (run, bits) -> {
            int count = run.to - run.from;
            Comparer.ofArrays().pick(count).within(run.lengths, run.from, count, length, longest, left);
            int words = Math.ceilDiv(count, Long.SIZE);
            left[words - 1] &= -1L >>> -count;
            boolean isDense = part != Part.END && Bitmap.count(left, words) > count / DENSE;
            if (isDense) {
                compareLastWords(run, constant, length, differences);
                Comparer.ofArrays().pick(count).within(differences, 0, count, 0, 0, alike);
                for (int word = 0; word < words; word++) {
                    left[word] &= alike[word];
                }
            }
            if (!isDense || length > Long.BYTES) {
                int first = part == Part.END ? run.from + 1 : run.from;
                keep(
                        run.data,
                        part == Part.END ? run.base - length : run.base,
                        run.offsets,
                        first,
                        constant,
                        length,
                        left,
                        words);
            }
            StringTests.include(left, count, bits, run.from);
        });
    }

    /** Writes 0 for each row that has the constant's last 8 bytes in their place. Names and addresses mostly differ at their ends. */
    private static void compareLastWords(StringRows run, MemorySegment constant, int length, long[] differences) {
        Inlining.standAlone();
        MemorySegment data = Segments.asNative(run.data);
        long[] offsets = run.offsets;
        int last = Math.max(0, length - Long.BYTES);
        long mask = ByteRows.mask(length - last);
        long tail = constant.get(Segments.LONG, last);
        long shift = run.base + last;
        long end = run.base + offsets[run.to];
        for (int i = 0, from = run.from, count = run.to - from; i < count; i++) {
            differences[i] = (NativeMemory.getLong(data, Math.min(offsets[from + i] + shift, end)) ^ tail) & mask;
        }
    }

    /** As {@link #keepEqual}, for a constant of any length. At least 8 bytes can be read at each start. */
    static void keep(
            MemorySegment data,
            long base,
            long[] starts,
            int first,
            MemorySegment constant,
            int length,
            long[] left,
            int words) {
        keepEqualEnds(data, base, starts, first, constant, length, left, words);
        if (length > 2 * Long.BYTES) {
            DISPATCH.pick(Bitmap.count(left, words))
                    .keepEqual(data, base, starts, first, constant, length, left, words);
        }
    }

    private static void keepEqualEnds(
            MemorySegment data,
            long base,
            long[] starts,
            int first,
            MemorySegment constant,
            int length,
            long[] left,
            int words) {
        Inlining.standAlone();
        data = Segments.asNative(data);
        int last = Math.max(0, length - Long.BYTES);
        long mask = ByteRows.mask(length - last);
        long head = constant.get(Segments.LONG, 0);
        long tail = constant.get(Segments.LONG, last);
        for (int word = 0; word < words; word++) {
            long failed = 0;
            for (long rows = left[word]; rows != 0; rows &= rows - 1) {
                long start = base + starts[first + word * Long.SIZE + Long.numberOfTrailingZeros(rows)];
                long differs =
                        ((NativeMemory.getLong(data, start) ^ head) | (NativeMemory.getLong(data, start + last) ^ tail))
                                & mask;
                failed |= rows & -rows & Bits.maskIfNegative(differs | -differs);
            }
            left[word] ^= failed;
        }
    }

    /**
     * Clears bit {@code i} of some words unless the bytes at {@code base + starts[first + i]} are the constant's. That has more than 16, of
     * which the first and the last 8 are known to agree.
     */
    public void keepEqual(
            MemorySegment data,
            long base,
            long[] starts,
            int first,
            MemorySegment constant,
            int length,
            long[] left,
            int words) {
        Inlining.standAlone();
        data = Segments.asNative(data);
        constant = Segments.asNative(constant);
        int end = (length - 1) & -Long.BYTES;
        for (int word = 0; word < words; word++) {
            for (long rows = left[word]; rows != 0; rows &= rows - 1) {
                long start = base + starts[first + word * Long.SIZE + Long.numberOfTrailingZeros(rows)];
                long at = Long.BYTES;
                while (at != end && NativeMemory.getLong(data, start + at) == NativeMemory.getLong(constant, at)) {
                    at += Long.BYTES;
                }
                left[word] ^= at == end ? 0 : rows & -rows;
            }
        }
    }

    private static void warmUp(StringEquality kernel, WarmUpData data, int count) {
        long[] starts = data.longs(0);
        long[] left = data.longs(1);
        starts[count % Long.SIZE] = count % 2;
        left[0] = -1L >>> count;
        kernel.keepEqual(data.random, 0, starts, 0, data.random, 17 + count % 70, left, 2);
    }
}
