package io.lanework.arrow;

import io.lanework.kernels.internal.Segments;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Regroups the rows of a join's workers into batches of one size. A row has an int for each side that the join returns. */
final class RowIdBatcher {
    private final int batchRows;
    private final Consumer<List<MemorySegment>> consumer;
    private final List<int[]> sides = new ArrayList<>();
    private int size;
    private boolean failed;

    RowIdBatcher(int batchRows, Consumer<List<MemorySegment>> consumer) {
        this.batchRows = batchRows;
        this.consumer = consumer;
    }

    /** Does nothing once the consumer has thrown, since other workers take a moment to stop. */
    synchronized void add(int count, List<MemorySegment> rowIds) {
        while (sides.size() < rowIds.size()) {
            sides.add(new int[0]);
        }
        for (int from = 0, step; from < count && !failed; from += step) {
            step = Math.min(count - from, batchRows - size);
            for (int side = 0; side < sides.size(); side++) {
                sides.set(side, append(rowIds.get(side), from, step, sides.get(side)));
            }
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
        MemorySegment.copy(source, Segments.INT, (long) from * Integer.BYTES, grown, size, count);
        return grown;
    }

    synchronized void flush() {
        if (size > 0) {
            long bytes = (long) size * Integer.BYTES;
            size = 0;
            failed = true;
            consumer.accept(sides.stream()
                    .map(ids -> MemorySegment.ofArray(ids).asSlice(0, bytes))
                    .toList());
            failed = false;
        }
    }
}
