package io.lanework.radix.internal;

import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;

/**
 * Gathers tuples in a small buffer for each partition, and writes them out as whole cache lines.
 *
 * <p>Java has no streaming store, so each flushed line is first fetched from memory. A full buffer is therefore swapped
 * for a spare and queued, and the queue is flushed in one go, which lets those fetches overlap.
 *
 * <p>A key lies next to its payload in a buffer, so that a tuple touches one line; the flush pulls them apart.
 */
final class CombiningWriter implements Writer {
    /** Tuples in a buffer: at least one line of each output column, and rare enough a branch. */
    static final int CAPACITY = Integer.getInteger("cap", 32);

    static final int QUEUE = Integer.getInteger("queue", 16);

    final MemorySegment buffers;
    final Tuples out;

    /** For each partition, the next free slot in {@link #buffers}. */
    final int[] slots;

    /** The first slot of each queued buffer, and past {@link #queued}, of each spare. */
    final int[] queuedBuffers = new int[QUEUE];

    /** The partition of each queued buffer, and during a flush, where in the output it goes. */
    final int[] queuedTargets = new int[QUEUE];

    int queued;

    /** For each partition, where its next flushed tuple belongs. Slots and cursors agree modulo the capacity. */
    private int[] cursors = {};

    CombiningWriter(int partitions, Tuples out, MemorySegment buffers) {
        this.out = out;
        this.buffers = buffers;
        slots = new int[partitions];
    }

    static CombiningWriter allocate(int partitions, Tuples out, Operation operation) {
        long slotBytes = out.payloadWidth() == 0 ? out.keyWidth() : 2L * Math.max(out.keyWidth(), out.payloadWidth());
        return new CombiningWriter(partitions, out, operation.allocate(slotBytes * CAPACITY * (partitions + QUEUE)));
    }

    @Override
    public void begin(int[] cursors) {
        this.cursors = cursors;
        for (int partition = 0; partition < slots.length; partition++) {
            slots[partition] = partition * CAPACITY + cursors[partition] % CAPACITY;
        }
        for (int spare = 0; spare < QUEUE; spare++) {
            queuedBuffers[spare] = (slots.length + spare) * CAPACITY;
        }
    }

    @Override
    public void write(Batch batch, int[] digits) {
        ScatterKernel kernel = ScatterKernel.of(out).pick(batch.size);
        for (int done = 0; done < batch.size; ) {
            done = kernel.buffer(batch, digits, done, this);
            if (queued == QUEUE) {
                flushQueue(kernel);
            }
        }
    }

    private void flushQueue(ScatterKernel kernel) {
        int whole = 0;
        for (int i = 0; i < queued; i++) {
            int partition = queuedTargets[i];
            int buffer = queuedBuffers[i];
            if (cursors[partition] % CAPACITY != 0) { // a partition's first buffer, which starts part-way in
                drain(kernel, partition, buffer, buffer + CAPACITY);
            } else {
                queuedBuffers[i] = queuedBuffers[whole];
                queuedBuffers[whole] = buffer;
                queuedTargets[whole++] = cursors[partition];
                cursors[partition] += CAPACITY;
            }
        }
        kernel.flush(this, whole);
        queued = 0;
    }

    private void drain(ScatterKernel kernel, int partition, int buffer, int endSlot) {
        int firstSlot = buffer + cursors[partition] % CAPACITY;
        kernel.drain(buffers, firstSlot, endSlot - firstSlot, out, cursors[partition]);
        cursors[partition] += endSlot - firstSlot;
    }

    @Override
    public void finish() {
        ScatterKernel kernel = ScatterKernel.of(out).pick(0);
        flushQueue(kernel);
        for (int partition = 0; partition < slots.length; partition++) {
            drain(kernel, partition, slots[partition] & -CAPACITY, slots[partition]);
        }
    }
}
