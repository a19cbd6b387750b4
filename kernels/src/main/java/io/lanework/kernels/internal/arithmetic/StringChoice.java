package io.lanework.kernels.internal.arithmetic;

import io.lanework.kernels.Column;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.select.StringGather;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes the strings of an {@code ifElse} or a {@code coalesce} in two passes: one adds up lengths, and one copies. */
final class StringChoice {
    private static final int[] ZEROS = new int[Lanes.ROWS];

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

        workers.forEachChunk(
                call.rows,
                parts,
                (part, from, to) -> new Worker()
                        .copy(
                                from,
                                to,
                                offsets,
                                width,
                                data.asSlice(0, bytesBefore[part + 1]),
                                bytesBefore[part],
                                validity));
        ColumnData result = ColumnData.ofBinary(offsets, width, data);
        return validity == null ? result : result.withValidity(validity, 0);
    }

    /** One pass over one chunk of the rows. */
    private final class Worker {
        private static final int NULL = -1;

        private final Choice choice = call.newChoice();
        private final long[] present = new long[Lanes.ROWS / Long.SIZE];
        private final int[] places = new int[Math.min(call.rows, Lanes.ROWS)];
        private final StringGather[] gathers = call.operands.stream()
                .map(operand -> new StringGather(operand.column(), places.length, call.operation))
                .toArray(StringGather[]::new);

        /** For each row, the operand that it takes, and the length of that string. */
        private final int[] sources = new int[places.length];

        private final long[] lengths = new long[places.length];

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

        /** Fills {@code data} from {@code at} on, and writes where each string ends. */
        void copy(
                long from,
                long to,
                MemorySegment offsets,
                int width,
                MemorySegment data,
                long at,
                @Nullable MemorySegment validity) {
            KeyBatch ends = new KeyBatch(places.length);
            for (long first = from; first < to; first += Lanes.ROWS) {
                ends.count = locate(first, to);
                copyRuns(ends.count, data, at);
                for (int i = 0; i < ends.count; i++) {
                    at += lengths[i];
                    ends.values[i] = at;
                }
                ends.store(ends.values, offsets, width, first + 1);
                Calculation.writeValidity(present, validity, first, ends.count);
            }
        }

        /** Copies each run of rows that take the same operand at once. */
        private void copyRuns(int count, MemorySegment data, long at) {
            int[] copied = new int[gathers.length];
            for (int start = 0, end = 0; start < count; start = end) {
                int source = sources[start];
                while (end < count && sources[end] == source) {
                    end++;
                }
                if (source != NULL) {
                    at = gathers[source].copy(copied[source], copied[source] + end - start, data, at);
                    copied[source] += end - start;
                }
            }
        }

        /** Finds the strings of the next rows, and returns the number of those. */
        private int locate(long first, long to) {
            call.operation.checkCancelled();
            int count = (int) Math.min(Lanes.ROWS, to - first);
            choice.decide((int) first, count, present);
            Arrays.fill(sources, NULL);
            Arrays.fill(lengths, 0);
            for (int source = 0; source < gathers.length; source++) {
                StringGather gather = gathers[source];
                int listed = choice.list(source, places);
                if (call.operands.get(source).isConstant()) {
                    gather.batch.select(0, ZEROS, listed);
                } else {
                    gather.batch.select((int) first, places, listed);
                }
                gather.locate();
                for (int i = 0; i < listed; i++) {
                    sources[places[i]] = source;
                    lengths[places[i]] = gather.length(i);
                }
            }
            return count;
        }
    }
}
