package io.lanework.arrow;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.BiConsumer;

/** Regroups the rows of a join's workers into batches of one size. A row is two ints, either of which may be unused. */
final class RowIdBatcher {
    private final int batchRows;
    private final BiConsumer<MemorySegment, MemorySegment> consumer;
    private int[] firsts = {};
    private int[] seconds = {};
    private int size;
    private boolean failed;

    RowIdBatcher(int batchRows, BiConsumer<MemorySegment, MemorySegment> consumer) {
        this.batchRows = batchRows;
        this.consumer = consumer;
    }

    /** Does nothing once the consumer has thrown, since other workers take a moment to stop. */
    synchronized void add(int count, MemorySegment first, MemorySegment second) {
        for (int from = 0, step; from < count && !failed; from += step) {
            step = Math.min(count - from, batchRows - size);
            firsts = append(first, from, step, firsts);
            seconds = append(second, from, step, seconds);
            size += step;
            if (size == batchRows) {
                flush();
            }
        }
    }

    private int[] append(MemorySegment source, int from, int count, int[] target) {
        int[] grown = size + count <= target.length
                ? target
                : Arrays.copyOf(target, (int) Math.min(batchRows, 2L * (size + count)));
        if (source.byteSize() > 0) {
            MemorySegment.copy(source, JAVA_INT_UNALIGNED, (long) from * Integer.BYTES, grown, size, count);
        }
        return grown;
    }

    synchronized void flush() {
        if (size > 0) {
            long bytes = (long) size * Integer.BYTES;
            size = 0;
            failed = true;
            consumer.accept(
                    MemorySegment.ofArray(firsts).asSlice(0, bytes),
                    MemorySegment.ofArray(seconds).asSlice(0, bytes));
            failed = false;
        }
    }
}
