package io.lanework.radix.internal;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.key.Tuples;
import io.lanework.kernels.internal.scan.Scan;
import java.io.Reader;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Chunks of native tuples, read as if they lay end to end. This is how a partition that was written in pieces is read.
 * A batch within one extent is read where it lies, and any other is copied together.
 */
public final class Extents implements TupleSource {
    private final Tuples tuples;
    private final int count;

    /** For each extent, the row at which it starts; and then where the last ends. */
    private final MemorySegment starts;

    /** For each extent, its index in the tuples. */
    private final MemorySegment places;

    /** Makes room for {@code count} extents, each of which must then be {@link #set} before {@link #seal}. */
    Extents(Tuples tuples, int count, Operation operation) {
        this.tuples = tuples;
        this.count = count;
        starts = operation.spill().allocate((count + 1L) * Integer.BYTES);
        places = operation.spill().allocate((long) count * Integer.BYTES);
    }

    /**
     * Reads each partition from all the chunks in turn.
     *
     * @param chunks for each chunk, the index in {@code tuples} at which each partition starts, and then its end
     */
    public static Partitions ofChunks(Tuples tuples, int[][] chunks, Operation operation) {
        int partitions = chunks[0].length - 1;
        Extents extents = new Extents(tuples, Math.multiplyExact(partitions, chunks.length), operation);
        int[] firsts = new int[partitions + 1];
        for (int partition = 0, extent = 0; partition < partitions; firsts[++partition] = extent) {
            for (int[] offsets : chunks) {
                extents.set(extent++, offsets[partition], offsets[partition + 1] - offsets[partition]);
            }
        }
        return extents.seal(firsts);
    }

    void set(int extent, int place, int length) {
        places.setAtIndex(Segments.INT, extent, place);
        starts.setAtIndex(Segments.INT, extent + 1L, length);
    }

    /** Returns the partitions that start at the given extents. The last entry is the number of extents. */
    Partitions seal(int[] firstExtents) {
        starts.setAtIndex(Segments.INT, 0, 0);
        Scan.of(Integer.BYTES).pick(count).inclusive(starts, 1, count, 0, starts, 1);
        return new Partitions(this, Arrays.stream(firstExtents).map(this::start).toArray());
    }

    /** Returns the row after the last one of the extent that holds {@code row}. */
    public int endOfExtent(int row) {
        return start(find(row) + 1);
    }

    private int start(int extent) {
        return NativeMemory.getInt(Segments.asNative(starts), 4L * extent);
    }

    private int find(int row) {
        int low = 0;
        for (int high = count; high - low > 1; ) {
            int middle = (low + high) >>> 1;
            if (start(middle) <= row) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return low;
    }

    @Override
    public int rows() {
        return start(count);
    }

    @Override
    public int keyWidth() {
        return tuples.keyWidth();
    }

    @Override
    public Reader open(Operation operation) {
        return new Gatherer(Tuples.allocate(Segments.batch(0, rows()), keyWidth(), tuples.payloadWidth(), operation));
    }

    private final class Gatherer implements Reader {
        private final Tuples gathered;
        private final TupleBatch batch = new TupleBatch();
        private int extent;

        Gatherer(Tuples gathered) {
            this.gathered = gathered;
        }

        @Override
        public TupleBatch read(int fromRow, int size, boolean withPayloads) {
            batch.firstRow = fromRow;

            int place = seek(fromRow);
            if (fromRow + size <= start(extent + 1)) {
                return batch.at(tuples, place, size);
            }
            for (int done = 0, length; done < size; done += length) {
                place = seek(fromRow + done);
                length = Math.min(size - done, start(extent + 1) - fromRow - done);
                Segments.copy(tuples.keys(), place, gathered.keys(), done, length, keyWidth());
                Segments.copy(tuples.payloads(), place, gathered.payloads(), done, length, tuples.payloadWidth());
            }
            return batch.at(gathered, 0, size);
        }

        /** Moves to the extent of a row, which is mostly this one or the next, and returns the row's place. */
        private int seek(int row) {
            if (row < start(extent) || row >= start(extent + 1)) {
                extent = row == start(extent + 1) && row < start(extent + 2) ? extent + 1 : find(row);
            }
            return NativeMemory.getInt(Segments.asNative(places), 4L * extent) + row - start(extent);
        }
    }
}
