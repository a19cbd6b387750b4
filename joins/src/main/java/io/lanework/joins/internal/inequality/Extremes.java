package io.lanework.joins.internal.inequality;

import io.lanework.joins.internal.match.LookupResults;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The row of each key that has the least code. Where any one partner will do, it answers for the others, and nothing is sorted. */
record Extremes(MemorySegment codes, MemorySegment rows) implements Finder {
    static Extremes of(NumberedRows build, Bound bound) {
        Operation operation = build.operation();
        int ids = build.keyCount() + 1;
        try (Operation step = operation.nested()) {
            Extremes[] ofChunk = new Extremes[build.workers()];
            step.workers.parallel(
                    ofChunk.length,
                    ofChunk.length,
                    () -> chunk -> ofChunk[chunk] = allocate(ids, chunk == 0 ? operation : step));
            build.forEachBatch(ofChunk.length, false, List.of(bound), (batch, chunk) -> ofChunk[chunk].offer(batch));

            Extremes all = ofChunk[0];
            step.workers.shareBatches(ids, step.workers.countFor((long) ids * ofChunk.length), (first, count) -> {
                for (int chunk = 1; chunk < ofChunk.length; chunk++) {
                    all.merge(ofChunk[chunk], (int) first, count);
                }
            });
            Ints.set(all.rows, ids - 1, -1); // rows that equal nothing
            return all;
        }
    }

    private static Extremes allocate(int ids, Operation operation) {
        return new Extremes(operation.memory.allocate((long) ids * Long.BYTES), Ints.filledAlone(ids, -1, operation));
    }

    private void offer(CodedRows batch) {
        long[] values = batch.values(0);
        for (int i = 0; i < batch.size; i++) {
            offer(batch.ids[i], values[i], batch.rows[i]);
        }
    }

    private void merge(Extremes other, int firstId, int count) {
        for (int id = firstId; id < firstId + count; id++) {
            if (Ints.get(other.rows, id) >= 0) {
                offer(id, other.code(id), Ints.get(other.rows, id));
            }
        }
    }

    private void offer(int id, long code, int row) {
        if (Ints.get(rows, id) < 0 || code < code(id)) {
            Segments.asNative(codes).set(Segments.LONG, (long) id * Long.BYTES, code);
            Ints.set(rows, id, row);
        }
    }

    private long code(int id) {
        return NativeMemory.getLong(Segments.asNative(codes), (long) id * Long.BYTES);
    }

    @Override
    public void find(CodedRows batch, LookupResults hits) {
        long[] limits = batch.values(0);
        System.arraycopy(batch.rows, 0, hits.rows, 0, batch.size);
        for (int i = 0; i < batch.size; i++) {
            hits.values[i] = Ints.get(rows, batch.ids[i]) | ~Bound.maskIfPasses(code(batch.ids[i]), limits[i]);
        }
        hits.foundRows(batch.size);
    }
}
