package io.lanework.kernels.internal.predicate;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ByteRows;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.scan.StringKernel;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/**
 * Tests strings for being among any number of constants. A fingerprint that no two constants share finds the one that a string may be, and
 * a comparison with that decides. It takes in the length and the first and last 8 bytes, and only as many others as tell the constants apart.
 */
final class StringSet implements RowTest.Source {
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    private final ColumnData column;

    /** The constants end to end, and where each starts. */
    private final MemorySegment bytes;

    private final long[] offsets;
    private final LongSet fingerprints;

    /** The bytes from the start of a string that its fingerprint takes in. */
    private int reach = Long.BYTES;

    private long seed;

    /** Takes at least one constant. */
    StringSet(ColumnData column, List<byte[]> constants, Operation operation) {
        this.column = column;
        List<ByteBuffer> distinct =
                constants.stream().map(ByteBuffer::wrap).distinct().toList();
        offsets = new long[distinct.size() + 1];
        for (int i = 0; i < distinct.size(); i++) {
            offsets[i + 1] = offsets[i] + distinct.get(i).remaining();
        }
        bytes = operation.memory.allocate(offsets[distinct.size()] + StringTests.PADDING);
        for (int i = 0; i < distinct.size(); i++) {
            bytes.asSlice(offsets[i]).copyFrom(MemorySegment.ofBuffer(distinct.get(i)));
        }
        fingerprints = tellApart();
    }

    private LongSet tellApart() {
        long[] keys = new long[offsets.length - 1];
        for (;
                ;
                reach = (int) Math.min(2L * reach, Integer.MAX_VALUE),
                        seed = ThreadLocalRandom.current().nextLong()) {
            fingerprint(bytes, 0, offsets, 0, keys.length, keys);
            LongSet set = LongSet.of(keys);
            if (IntStream.range(0, keys.length).allMatch(i -> set.indexOf(keys[i]) == i)) {
                return set;
            }
        }
    }

    /** Writes the fingerprints of the strings from {@code from} up to {@code to} to the start of {@code out}. */
    private void fingerprint(MemorySegment data, long base, long[] bounds, int from, int to, long[] out) {
        data = Segments.asNative(data);
        for (int i = from; i < to; i++) {
            long start = base + bounds[i];
            int length = (int) (bounds[i + 1] - bounds[i]);
            int last = Math.max(0, length - Long.BYTES);
            long mask = ByteRows.mask(length - last);
            long hash = mix(seed + length * MULTIPLIER, NativeMemory.getLong(data, start) & mask);
            for (int at = Long.BYTES; reach > Long.BYTES && at < Math.min(reach, last); at += Long.BYTES) {
                hash = mix(hash, NativeMemory.getLong(data, start + at));
            }
            out[i - from] = hash + (NativeMemory.getLong(data, start + last) & mask);
        }
    }

    private static long mix(long hash, long word) {
        return ((hash ^ word) * MULTIPLIER) ^ Math.multiplyHigh(hash ^ word, MULTIPLIER);
    }

    @Override
    public RowTest open(Operation operation) {
        int rows = Segments.batch(0, column.size());
        long[] keys = new long[rows];
        int[] hits = new int[rows];
        long[] starts = new long[rows];
        long[] ends = new long[rows];
        long[] constantStarts = new long[rows];
        long[] constantEnds = new long[rows];
        long[] found = new long[Segments.BATCH / Long.SIZE];
        return StringTests.onEachRun(column, operation, (run, bits) -> {
            fingerprint(run.data, run.base, run.offsets, run.from, run.to, keys);
            fingerprints.find(keys, run.to - run.from, found);
            int count = Bitmap.list(found, run.to - run.from, hits);
            for (int i = 0; i < count; i++) {
                int constant = fingerprints.indexOf(keys[hits[i]]);
                starts[i] = run.base + run.offsets[run.from + hits[i]];
                ends[i] = run.base + run.offsets[run.from + hits[i] + 1];
                constantStarts[i] = offsets[constant];
                constantEnds[i] = offsets[constant + 1];
            }
            StringKernel.DISPATCH
                    .pick(count)
                    .compare(run.data, starts, ends, bytes, constantStarts, constantEnds, count);
            for (int i = 0; i < count; i++) {
                if (starts[i] != 0) { // only the fingerprints are equal
                    found[hits[i] >>> 6] &= ~(1L << hits[i]);
                }
            }
            StringTests.include(found, run.to - run.from, bits, run.from);
        });
    }
}
