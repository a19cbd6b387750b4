package io.lanework.kernels.internal.arithmetic;

import io.lanework.kernels.Column;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes the strings of an {@code ifElse} or a {@code coalesce} in two passes: one adds up lengths, and one copies. */
final class StringChoice {
    private final Calculation call;
    private final boolean mayBeNull;

    StringChoice(Calculation call, boolean mayBeNull) {
        this.call = call;
        this.mayBeNull = mayBeNull;
    }

    Column run() {
        Workers workers = call.operation.workers;
        int parts = workers.countFor(call.rows);
        long[] bytesBefore = new long[parts + 1];
        workers.forEachChunk(call.rows, parts, (part, from, to) -> bytesBefore[part + 1] = new Worker().sum(from, to));
        for (int part = 0; part < parts; part++) {
            bytesBefore[part + 1] += bytesBefore[part];
        }
        boolean isLarge = bytesBefore[parts] > Integer.MAX_VALUE
                || call.operands.stream().anyMatch(operand -> operand.column().offsetWidth() == Long.BYTES);
        int width = isLarge ? Long.BYTES : Integer.BYTES;
        MemorySegment offsets = call.outputs.allocate((call.rows + 1L) * width);
        MemorySegment data = call.outputs.allocate(bytesBefore[parts]);
        MemorySegment validity = mayBeNull ? call.allocateValidity() : null;
        Segments.set(offsets, width, 0, 0);
        ColumnData result = ColumnData.ofBinary(offsets, width, data);
        workers.forEachChunk(
                call.rows, parts, (part, from, to) -> new Worker().copy(from, to, result, bytesBefore[part], validity));
        return validity == null ? result : result.withValidity(validity, 0);
    }

    /** One pass over one chunk of the rows. */
    private final class Worker {
        private final Choice choice = call.newChoice();
        private final KeyBatch batch = new KeyBatch(Math.min(call.rows, Lanes.ROWS));
        private final long[] present = new long[Lanes.ROWS / Long.SIZE];
        private final int[] places = new int[batch.rows.length];
        private final int[] sources = new int[places.length];
        private final long[] starts = new long[places.length];
        private final long[] lengths = new long[places.length];
        private final MemorySegment[] data =
                call.operands.stream().map(operand -> operand.column().data()).toArray(MemorySegment[]::new);

        long sum(long from, long to) {
            long bytes = 0;
            for (long first = from; first < to; first += Lanes.ROWS) {
                int count = locate(first, to);
                for (int i = 0; i < count; i++) {
                    bytes += lengths[i];
                }
            }
            return bytes;
        }

        void copy(long from, long to, ColumnData result, long at, @Nullable MemorySegment validity) {
            for (long first = from; first < to; first += Lanes.ROWS) {
                int count = locate(first, to);
                for (int i = 0; i < count; i++) {
                    MemorySegment.copy(data[sources[i]], starts[i], result.data(), at, lengths[i]);
                    at += lengths[i];
                    lengths[i] = at;
                }
                batch.count = count;
                batch.store(lengths, result.values(), result.width(), first + 1);
                Calculation.writeValidity(present, validity, first, count);
            }
        }

        /** Finds the strings of the next rows, and returns the number of those. A null has no bytes. */
        private int locate(long first, long to) {
            call.operation.checkCancelled();
            int count = (int) Math.min(Lanes.ROWS, to - first);
            choice.decide((int) first, count, present);
            Arrays.fill(lengths, 0);
            for (int source = 0; source < data.length; source++) {
                Operand operand = call.operands.get(source);
                int listed = choice.list(source, places);
                if (operand.isConstant()) {
                    Arrays.fill(batch.values, 0);
                    Arrays.fill(batch.packed, data[source].byteSize());
                } else {
                    batch.select((int) first, places, listed);
                    batch.loadBounds(operand.column());
                }
                for (int i = 0; i < listed; i++) {
                    sources[places[i]] = source;
                    starts[places[i]] = batch.values[i];
                    lengths[places[i]] = batch.packed[i] - batch.values[i];
                }
            }
            return count;
        }
    }
}
