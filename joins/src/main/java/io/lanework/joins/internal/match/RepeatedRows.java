package io.lanework.joins.internal.match;

import io.lanework.hash.internal.scheme.TableFormat;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.key.Tuples;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The few build rows that repeat the key of another, set apart in an index of their own. The main table then keeps its one row a
 * key, and only a probe that finds one of a few values there looks further.
 */
final class RepeatedRows {
    /** Of the build rows, at most this fraction may be here. */
    static final int SHARE = 32;

    private static final int FILTER_BITS_PER_ROW = 16;
    private static final int MIN_FILTER_LOG2 = 14;
    private static final int GOLDEN_RATIO = 0x9E3779B9;

    private final Tuples tuples;

    /** For each tuple, the value that the main table has for its key. */
    private final MemorySegment mainValues;

    /** A bit for the hash of each of those. */
    private MemorySegment filter = MemorySegment.NULL;

    private int shift;
    private int size;
    private @Nullable HashIndex index;

    RepeatedRows(int buildRows, int keyWidth, Operation operation) {
        tuples = Tuples.allocate(buildRows / SHARE, keyWidth, Integer.BYTES, operation);
        mainValues = operation.memory.allocate(tuples.payloads().byteSize());
    }

    /**
     * Adds the tuples of a batch for which the table gave back another value than it was offered.
     *
     * @return how many, or -1 if there is no room
     */
    synchronized int add(TupleBatch batch, int[] offered, int[] present) {
        int before = size;
        for (int i = 0; i < batch.size; i++) {
            if (offered[i] != present[i]) {
                if (size == tuples.count()) {
                    return -1;
                }
                Segments.copy(batch.keys, batch.firstKey + i, tuples.keys(), size, 1, tuples.keyWidth());
                Segments.copy(batch.payloads, batch.firstPayload + i, tuples.payloads(), size, 1, Integer.BYTES);
                mainValues.setAtIndex(Segments.INT, size++, present[i]);
            }
        }
        return size - before;
    }

    /** Ends the adding. */
    void index(TableFormat format, int carriedBits, Operation operation) {
        int bits = Math.clamp(Bitmap.bitsFor((long) FILTER_BITS_PER_ROW * size), MIN_FILTER_LOG2, Integer.SIZE - 1);
        shift = Integer.SIZE - bits;
        filter = operation.workers.fill(operation.memory.allocate((1L << bits) / Byte.SIZE), (byte) 0, 1);
        for (int i = 0; i < size; i++) {
            int bit = bitOf(mainValues.getAtIndex(Segments.INT, i));
            filter.setAtIndex(Segments.LONG, bit >>> 6, filter.getAtIndex(Segments.LONG, bit >>> 6) | (1L << bit));
        }
        operation.memory.release(mainValues);
        index = HashIndex.of(
                TupleSource.of(tuples.slice(0, size)),
                format,
                false,
                carriedBits,
                size,
                HashIndex.Duplicates.GROUPED,
                operation);
    }

    HashIndex index() {
        return Objects.requireNonNull(index);
    }

    /** Lists the places of the found values whose keys may be here, and returns their number. */
    int listSuspects(int[] values, int count, int[] places) {
        MemorySegment bits = Segments.asNative(filter);
        int listed = 0;
        for (int i = 0; i < count; i++) {
            int bit = bitOf(values[i]);
            if (((NativeMemory.getLong(bits, 8L * (bit >>> 6)) >>> bit) & 1) != 0) {
                places[listed++] = i;
            }
        }
        return listed;
    }

    private int bitOf(int value) {
        return (value * GOLDEN_RATIO) >>> shift;
    }

    void release(Operation operation) {
        tuples.release(operation);
        operation.memory.release(mainValues);
    }
}
