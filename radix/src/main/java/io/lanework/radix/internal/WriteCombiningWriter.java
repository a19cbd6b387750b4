package io.lanework.radix.internal;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.jit.Unchecked;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.Tuples;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Gathers tuples in a small buffer for each partition, and writes them out as whole cache lines. A key lies next to its
 * payload in a buffer, so that a tuple touches one line; the flush pulls them apart.
 *
 * <p>A flush waits for a TLB miss and a cache miss. So a full buffer is swapped for a spare one, and several are flushed together, whose
 * misses overlap.
 */
final class WriteCombiningWriter {
    /** The tuples that fill whole cache lines in each column of the output. */
    private static final int LINE = 16;

    /** The most tuples in a buffer. Longer ones gain nothing more from the hardware's prefetcher. */
    private static final int MAX_CAPACITY = 256;

    private static final int MAX_SPARES = 32;

    private final Tuples out;
    final int capacity;
    final MemorySegment buffers;

    /** That of the buffers, for {@link Unchecked}. */
    final long base;

    /** For each partition, the next free slot among those of all buffers. */
    final int[] fills;

    /** For each partition, the slots that its first buffer leaves out. */
    private final int[] gaps;

    /** The first slot of each buffer that no partition has. They are used in turn, and so only after their flush. */
    private final int[] spares;

    private int nextSpare;

    // The flushes that wait: their first slots, their lengths, and their places in the output. There is room for as
    // many as there are spares.
    private final int[] waitingSlots;
    private final int[] waitingCounts;
    private final int[] waitingPlaces;
    private int waiting;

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

        fills = new int[partitions];
        gaps = new int[partitions];
        packed = new long[Segments.BATCH * slotBytes / Long.BYTES];
        spares = new int[Math.clamp(partitions / 8, 1, MAX_SPARES)];
        waitingSlots = new int[spares.length];
        waitingCounts = new int[spares.length];
        waitingPlaces = new int[spares.length];
        buffers = operation.memory.allocate((long) slotBytes * capacity * (partitions + spares.length));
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
            int skipped = (cursors[partition] + misalignment) & (LINE - 1);
            gaps[partition] += skipped;
            fills[partition] += skipped;
        }
    }

    /** Starts over, with room that is handed out in whole lines. */
    void begin(OutputAllocator lines) {
        room = lines;
        for (int partition = 0; partition < fills.length; partition++) {
            gaps[partition] = (partition * LINE) & (capacity - 1);
            fills[partition] = partition * capacity + gaps[partition];
        }
        Arrays.setAll(spares, spare -> (fills.length + spare) * capacity);
    }

    void write(TupleBatch batch, int[] digits) {
        ScatterKernel kernel = ScatterKernel.of(out).pick(batch.size);
        kernel.pack(batch, 0, packed);
        for (int i = -1; (i = kernel.buffer(batch, digits, i + 1, this)) >= 0; ) {
            int partition = digits[i];
            int buffer = fills[partition] - capacity;
            schedule(kernel, partition, buffer);
            gaps[partition] = 0;
            fills[partition] = spares[nextSpare];
            spares[nextSpare] = buffer;
            nextSpare = nextSpare + 1 == spares.length ? 0 : nextSpare + 1;
        }
    }

    /** Claims room for what a partition has in its buffer, and lets that wait for its flush. */
    private void schedule(ScatterKernel kernel, int partition, int buffer) {
        for (int slot = buffer + gaps[partition], count; slot < fills[partition]; slot += count) {
            long granted = room.claim(partition, fills[partition] - slot);
            count = (int) granted;
            waitingSlots[waiting] = slot;
            waitingCounts[waiting] = count;
            waitingPlaces[waiting] = (int) (granted >>> Integer.SIZE);
            if (++waiting == spares.length) {
                flush(kernel);
            }
        }
    }

    private void flush(ScatterKernel kernel) {
        for (int i = 0; i < waiting; i++) {
            kernel.flush(buffers, waitingSlots[i], waitingCounts[i], out, waitingPlaces[i]);
        }
        waiting = 0;
    }

    /** Writes out whatever is held back. */
    void finish() {
        ScatterKernel kernel = ScatterKernel.of(out).pick(0);
        for (int partition = 0; partition < fills.length; partition++) {
            schedule(kernel, partition, fills[partition] & -capacity);
        }
        flush(kernel);
    }
}
