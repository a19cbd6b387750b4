package io.lanework.radix.internal;

import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;

/**
 * Gathers tuples in a small buffer for each partition, and writes them out as whole cache lines.
 *
 * <p>Java has no streaming store, so each flushed line is first fetched from memory, and stores wait for those fetches
 * almost one by one. A full buffer is therefore swapped for a spare and queued. Once the queue is full, a loop of loads
 * fetches all its target lines at once, and only then are they written.
 *
 * <p>A key lies next to its payload in a buffer, so that a tuple touches one line; the flush pulls them apart.
 */
final class CombiningWriter implements Writer {
    /** The most tuples in a buffer. Longer ones gain nothing more from the hardware's prefetcher. */
    private static final int MOST_CAPACITY = 256;

    /** The tuples in a full queue, whose target lines must stay in L1 from fetch to store. */
    private static final int QUEUED_TUPLES = 1024;

    private static final int LINE = Lines.TUPLES;

    private final Tuples out;
    private final int capacity;
    private final MemorySegment buffers;
    private final Lines lines = new Lines(QUEUED_TUPLES / LINE);

    /** For each partition, the next free slot in {@link #buffers}. */
    private final int[] slots;

    /** For each partition, the slots left empty at the start of its buffer. Only its first buffer has any. */
    private final int[] gaps;

    /** The first slot of each queued buffer, and past {@link #queued}, of each spare. */
    private final int[] queuedBuffers;

    private final int[] queuedPartitions;
    private int queued;

    /** For each partition, where its next flushed tuple belongs. */
    private int[] cursors = {};

    /** Sizes the buffers to fill half of L2, or a quarter of the size of the {@code rows} to come if that is less. */
    CombiningWriter(int partitions, long rows, Tuples out, Operation operation) {
        this.out = out;
        long slotBytes = out.payloadWidth() == 0 ? out.keyWidth() : 2L * Math.max(out.keyWidth(), out.payloadWidth());
        long allSlots = Math.min(operation.caches().level2() / 2 / slotBytes, rows / 4);
        capacity = Integer.highestOneBit(Math.clamp(allSlots / partitions, LINE, MOST_CAPACITY));
        slots = new int[partitions];
        gaps = new int[partitions];
        queuedBuffers = new int[QUEUED_TUPLES / capacity];
        queuedPartitions = new int[queuedBuffers.length];
        buffers = operation.allocate(slotBytes * capacity * (partitions + queuedBuffers.length));
    }

    /**
     * Starts each buffer part-way in, so that its lines are lines of the output, and so that buffers that fill in step
     * do not meet in one cache set.
     */
    @Override
    public void begin(int[] cursors) {
        this.cursors = cursors;
        int misalignment = (int) (out.keys().address() / out.keyWidth());
        for (int partition = 0; partition < slots.length; partition++) {
            gaps[partition] = (partition * LINE & capacity - 1) + (cursors[partition] + misalignment & LINE - 1);
            slots[partition] = partition * capacity + gaps[partition];
        }
        for (int spare = 0; spare < queuedBuffers.length; spare++) {
            queuedBuffers[spare] = (slots.length + spare) * capacity;
        }
    }

    @Override
    public void write(Batch batch, int[] digits) {
        ScatterKernel kernel = ScatterKernel.of(out).pick(batch.size);
        for (int from = 0; from < batch.size; ) {
            int to = claimSlots(digits, from, batch.size);
            kernel.buffer(batch, digits, from, to, buffers);
            if (queued == queuedBuffers.length) {
                flushQueue(kernel);
            }
            from = to;
        }
    }

    /**
     * Replaces digits with slots until the queue is full, and returns how far it got. A loop that also stored the tuples
     * would run out of registers, and take twice the time.
     */
    private int claimSlots(int[] digits, int from, int to) {
        int[] next = slots;
        int last = capacity - 1;
        for (int i = from; i < to; i++) {
            int partition = digits[i];
            int slot = next[partition]++;
            digits[i] = slot;
            if ((slot + 1 & last) == 0) {
                next[partition] = queuedBuffers[queued];
                queuedBuffers[queued] = slot - last;
                queuedPartitions[queued] = partition;
                if (++queued == queuedBuffers.length) {
                    return i + 1;
                }
            }
        }
        return to;
    }

    private void flushQueue(ScatterKernel kernel) {
        for (int i = 0; i < queued; i++) {
            empty(kernel, queuedPartitions[i], queuedBuffers[i], queuedBuffers[i] + capacity);
        }
        queued = 0;
        flushLines(kernel);
    }

    /** Lists the whole lines of a buffer for the next flush, and writes the tuples before and after them at once. */
    private void empty(ScatterKernel kernel, int partition, int buffer, int endSlot) {
        int slot = buffer + gaps[partition];
        int toOutput = cursors[partition] - slot;
        cursors[partition] = endSlot + toOutput;
        gaps[partition] = 0;
        int head = Math.min(-slot & LINE - 1, endSlot - slot);
        if (head > 0) {
            kernel.drain(buffers, slot, head, out, slot + toOutput);
        }
        for (slot += head; slot + LINE <= endSlot; slot += LINE) {
            lines.add(slot, slot + toOutput);
        }
        if (slot < endSlot) {
            kernel.drain(buffers, slot, endSlot - slot, out, slot + toOutput);
        }
    }

    private void flushLines(ScatterKernel kernel) {
        kernel.fetch(lines, out);
        kernel.flush(buffers, lines, out);
        lines.count = 0;
    }

    @Override
    public void finish() {
        ScatterKernel kernel = ScatterKernel.of(out).pick(0);
        flushQueue(kernel);
        for (int partition = 0; partition < slots.length; partition++) {
            if (lines.count * LINE + capacity > QUEUED_TUPLES) {
                flushLines(kernel);
            }
            empty(kernel, partition, slots[partition] & -capacity, slots[partition]);
        }
        flushLines(kernel);
    }

    @Override
    public void release(Operation operation) {
        operation.release(buffers);
    }
}
