package io.lanework.joins.internal.inequality;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * Codes, and above them levels that each hold every eighth code of the one below, until a level fits in the cache. A search that goes down
 * through them reads one cache line of each, as in a B-tree.
 */
final class SampledCodes {
    /** Eight codes fill a cache line. */
    static final int BITS = 3;

    private final List<MemorySegment> levels = new ArrayList<>();

    SampledCodes(SortedGroups groups, Operation operation) {
        levels.add(groups.codes());
        for (int count = groups.size();
                count > Math.max(1 << BITS, operation.caches().level2() / 2 / Long.BYTES); ) {
            count = Math.ceilDiv(count, 1 << BITS);
            MemorySegment below = levels.getLast();
            MemorySegment samples = SortedGroups.allocateCodes(count, operation);
            operation.workers.shareBatches(count, operation.workers.countFor(count), (first, size) -> {
                for (long i = first; i < first + size; i++) {
                    NativeMemory.setLong(
                            Segments.asNative(samples),
                            8L * i,
                            NativeMemory.getLong(Segments.asNative(below), 8L * (i << BITS)));
                }
            });
            levels.add(samples);
        }
    }

    int levels() {
        return levels.size();
    }

    /** Level 0 has all codes. */
    MemorySegment level(int level) {
        return levels.get(level);
    }
}
