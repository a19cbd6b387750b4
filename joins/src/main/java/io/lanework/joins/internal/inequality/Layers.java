package io.lanework.joins.internal.inequality;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;

/**
 * An index for two independent bounds, such as the starts and the ends of intervals. Each group is peeled into <em>layers</em>
 * of maxima. The first has the rows that no other beats in both codes: the intervals that lie in no other. The second has those of the
 * rest, and so on.
 *
 * <pre>
 * layer 0   [--------)   [-----------)  [----)
 * layer 1     [--) [--)    [------)
 * layer 2                    [-)
 * </pre>
 *
 * Along a layer the first code rises and the second falls, so a probe row's partners lie next to each other. Each row is beaten by one in
 * the layer above, so the first layer without a partner is the last to be looked at. Each row also knows its place in the next layer, which
 * leaves that search only the rows between two neighbours. A long interval thus costs a probe row nothing unless it is a partner.
 *
 * @param groups the first codes and the rows, by group and then by layer
 * @param ends for the layer {@code l} of the group at {@code start}, its end is element {@code start + l}
 * @param below for each position, that of the first row of the next layer which was sorted after it
 */
record Layers(SortedGroups groups, MemorySegment secondCodes, MemorySegment ends, MemorySegment below) {
    /** These arrays, and those from which they are made. */
    static final int BYTES_PER_ROW = 64;

    static Layers of(NumberedRows build, Bound first, Bound second) {
        Operation operation = build.operation();
        try (Operation step = operation.nested()) {
            SortedGroups sorted = SortedGroups.of(build.in(step), first);
            int size = sorted.size();
            MemorySegment starts = operation.workers.copy(
                    sorted.starts(), operation.memory.allocate(sorted.starts().byteSize()));
            Layers layers = new Layers(
                    new SortedGroups(
                            starts,
                            SortedGroups.allocateCodes(size, operation),
                            SortedGroups.allocateRows(size, operation),
                            size),
                    SortedGroups.allocateCodes(size, operation),
                    Ints.allocate(size, operation),
                    Ints.allocate(size + 1L, operation));
            MemorySegment seconds = secondCodesOf(sorted, second, step);
            MemorySegment depths = Ints.allocate(size, step);
            sorted.forEachGroup(step, () -> (from, to) -> {
                int count = layers.peel(seconds, from, to, depths, step);
                layers.fill(sorted, seconds, depths, from, to, count, step);
            });
            return layers;
        }
    }

    private static MemorySegment secondCodesOf(SortedGroups sorted, Bound bound, Operation operation) {
        MemorySegment codes = SortedGroups.allocateCodes(sorted.size(), operation);
        operation.workers.forEachChunk(sorted.size(), operation.workers.countFor(sorted.size()), (_, from, to) -> {
            KeyBatch batch = new KeyBatch(sorted.size());
            Bound.Reader reader = bound.codes();
            operation.workers.forEachBatch(from, to, (first, count) -> {
                batch.select(sorted.rows(), first, count);
                reader.read(batch, batch.rows, 0);
                batch.store(batch.values, codes, Long.BYTES, first);
            });
        });
        return codes;
    }

    /**
     * Gives each row of a group the first layer whose last row does not beat it, as patience sorting does, and returns the number of layers.
     * Meanwhile the group's part of the second codes holds that of each layer's last row, and its part of the ends each layer's size.
     */
    private int peel(MemorySegment seconds, int from, int to, MemorySegment depths, Operation operation) {
        int end = from;
        for (int position = from; position < to; position++) {
            checkNowAndThen(position, operation);
            long code = codeAt(seconds, position);
            int slot = from;
            for (int length = end - from; length > 0; length >>>= 1) {
                int step = (length + 1) >>> 1;
                slot += step & ~Bound.maskIfPasses(code, codeAt(secondCodes, slot + step - 1));
            }
            if (slot == end) {
                Ints.set(ends, end++, 0);
            }
            NativeMemory.setLong(Segments.asNative(secondCodes), 8L * slot, code);
            Ints.increment(ends, slot);
            Ints.set(depths, position, slot - from);
        }
        return end - from;
    }

    /** Moves the rows of a group to their layers. Each layer's size becomes its start, which filling it moves to its end. */
    private void fill(
            SortedGroups sorted,
            MemorySegment seconds,
            MemorySegment depths,
            int from,
            int to,
            int count,
            Operation operation) {
        for (int slot = from, start = from; slot < from + count; slot++) {
            int size = Ints.get(ends, slot);
            Ints.set(ends, slot, start);
            start += size;
        }
        for (int position = from; position < to; position++) {
            checkNowAndThen(position, operation);
            int depth = Ints.get(depths, position);
            int target = Ints.increment(ends, from + depth);
            groups.set(target, sorted.code(position), sorted.row(position));
            NativeMemory.setLong(Segments.asNative(secondCodes), 8L * target, codeAt(seconds, position));
            Ints.set(below, target, depth + 1 < count ? Ints.get(ends, from + depth + 1L) : to);
        }
    }

    private static void checkNowAndThen(int position, Operation operation) {
        if (position % Segments.BATCH == 0) {
            operation.checkCancelled();
        }
    }

    private static long codeAt(MemorySegment codes, int position) {
        return NativeMemory.getLong(Segments.asNative(codes), (long) position * Long.BYTES);
    }

    long secondCode(int position) {
        return codeAt(secondCodes, position);
    }
}
