package io.lanework.sort.internal;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.Encoder;
import io.lanework.kernels.internal.key.FloatFormat;
import io.lanework.kernels.internal.key.KeyEncoding;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Takes a caller's runs into a {@link MergeTree}, a piece at a time: encodes the keys and checks their order. A vector
 * step would lose some keys of an unsorted run, and repeat others.
 */
public final class MergeInput {
    private final ColumnType type;
    private final KeyEncoding code;
    private final long[] lastKeys;
    private final long[] admitted;

    public MergeInput(ColumnType type, KeyEncoding code, int runs) {
        this.type = type;
        this.code = code;
        lastKeys = new long[runs];
        admitted = new long[runs];
        Arrays.fill(lastKeys, Long.MIN_VALUE);
    }

    boolean changesKeys() {
        return code.changesKeys();
    }

    /** Takes the next keys of a run, in native memory, which must be a copy if this input changes keys. */
    void admit(int run, MemorySegment keys, long first, int count) {
        int width = type.byteSize();
        if (changesKeys()) {
            unifyNans(keys, first, count);
            Encoder.of(width).pick(count).encode(keys, first, count, code);
        }
        long sortedTo = Segments.get(keys, width, first) < lastKeys[run]
                ? first
                : SortableKeys.kernels(width).pick(count).ascendingUntil(keys, first, first + count);
        if (sortedTo < first + count) {
            throw new IllegalArgumentException("key " + (admitted[run] + sortedTo - first) + " of run " + run
                    + " belongs before the one that it follows; sort each run in the order of the merge");
        }
        lastKeys[run] = Segments.get(keys, width, first + count - 1);
        admitted[run] += count;
    }

    /** Decodes the first {@code count} native keys. */
    void restore(MemorySegment keys, int count) {
        if (changesKeys()) {
            Encoder.of(type.byteSize()).pick(count).decode(keys, 0, count, code);
        }
    }

    /** Sorts leave NaNs in any order of their bits, which the code would tell apart. */
    private void unifyNans(MemorySegment segment, long first, int count) {
        MemorySegment keys = Segments.asNative(segment);
        FloatFormat floats = FloatFormat.of(type);
        int width = type.byteSize();
        for (long i = first; floats != null && i < first + count; i++) {
            Segments.set(keys, width, i, floats.canonical(Segments.get(keys, width, i), true));
        }
    }
}
