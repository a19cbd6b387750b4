package io.lanework.radix.internal;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.jit.Unchecked;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.Tuples;
import java.lang.foreign.MemorySegment;

/**
 * Gathers tuples in a small buffer for each partition, and writes them out as whole cache lines. A key lies next to its
 * payload in a buffer, so that a tuple touches one line; the flush pulls them apart.
 */
final class WriteCombiningWriter {
    /** The tuples that fill whole cache lines in each column of the output. */
    private static final int LINE = 16;

    /** The most tuples in a buffer. Longer ones gain nothing more from the hardware's prefetcher. */
    private static final int MAX_CAPACITY = 256;

    private final Tuples out;
    private final int capacity;
    final int capacityBits;
    final MemorySegment buffers;

    /** That of the buffers, for {@link Unchecked}. */
    final long base;

    /** For each partition, the slots of its buffer that are taken. */
    final int[] fills;

    /** For each partition, the slots that its first buffer leaves out. */
    private final int[] gaps;

    private OutputAllocator room = (_, _) -> 0;

    /** The tuples of one batch, as slots. */
    final long[] packed;

    /**
     * Sizes the buffers to four times L2, or a quarter of the size of the {@code rows} to come if that is less. A flush
     * costs a TLB miss whatever its length, and only one line of each buffer is in use at a time, so long buffers pay
     * even though they outgrow L2.
     */
    WriteCombiningWriter(int partitions, long rows, Tuples out, Operation operation) {
        this.out = out;
        int slotBytes = out.payloadWidth() == 0 ? out.keyWidth() : 2 * Math.max(out.keyWidth(), out.payloadWidth());
        long allSlots = Math.min(4 * operation.caches().level2() / slotBytes, rows / 4);
        capacity = Integer.highestOneBit(Math.clamp(allSlots / partitions, LINE, MAX_CAPACITY));
        capacityBits = Integer.numberOfTrailingZeros(capacity);
        fills = new int[partitions];
        gaps = new int[partitions];
        packed = new long[Segments.BATCH * slotBytes / Long.BYTES];
        buffers = operation.memory.allocate((long) slotBytes * capacity * partitions);
        base = Unchecked.base(buffers, buffers.byteSize(), operation.memory.isOwn());
    }

    /**
     * Starts each buffer part-way in, so that its lines are lines of the output, and so that buffers that fill in step
     * do not meet in one cache set.
     */
    void begin(int[] cursors) {
        begin((partition, count) -> OutputAllocator.granted((cursors[partition] += count) - count, count));
        int misalignment = (int) (out.keys().address() / out.keyWidth());
        for (int partition = 0; partition < fills.length; partition++) {
            gaps[partition] = fills[partition] += (cursors[partition] + misalignment) & (LINE - 1);
        }
    }

    /** Starts over, with room that is handed out in whole lines. */
    void begin(OutputAllocator lines) {
        room = lines;
        for (int partition = 0; partition < fills.length; partition++) {
            gaps[partition] = fills[partition] = (partition * LINE) & (capacity - 1);
        }
    }

    void write(TupleBatch batch, int[] digits) {
        ScatterKernel kernel = ScatterKernel.of(out).pick(batch.size);
        kernel.pack(batch, 0, packed);
        for (int i = -1; (i = kernel.buffer(batch, digits, i + 1, this)) >= 0; ) {
            flush(kernel, digits[i], capacity);
        }
    }

    private void flush(ScatterKernel kernel, int partition, int fill) {
        for (int slot = gaps[partition], count; slot < fill; slot += count) {
            long granted = room.claim(partition, fill - slot);
            count = (int) granted;
            int at = (int) (granted >>> Integer.SIZE);

            kernel.flush(buffers, partition * capacity + slot, count, out, at);
        }
        gaps[partition] = 0;
        fills[partition] -= fill;
    }

    /** Writes out whatever is held back. */
    void finish() {
        ScatterKernel kernel = ScatterKernel.of(out).pick(0);
        for (int partition = 0; partition < fills.length; partition++) {
            flush(kernel, partition, fills[partition]);
        }
    }
}
