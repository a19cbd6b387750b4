package io.lanework.hash.internal;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Hashes all columns of a key for one worker, with a {@link RowHasher} for each. The hashes of a batch stay in L1 from one column to the next. */
public final class KeyHasher {
    private final RowHasher[] columns;

    /** @param hashed what {@link RowHasher#hashEntries} has made of the first column */
    public KeyHasher(HashSpec spec, KeyColumns key, @Nullable ColumnData hashed, Operation operation) {
        columns = new RowHasher[key.columns().size()];
        for (int i = 0; i < columns.length; i++) {
            columns[i] = new RowHasher(spec, key.column(i), i == 0 ? hashed : null, operation);
        }
    }

    /** The most rows that a call should get. Where no buffer sets a limit, fewer calls save a tenth. */
    public int step() {
        return columns.length == 1 && columns[0].isUnbuffered() ? 16 * Segments.BATCH : Segments.BATCH;
    }

    public void hash(int fromRow, int count, long seed, MemorySegment hashes, long at) {
        columns[0].hash(fromRow, count, seed, hashes, at);
        for (int i = 1; i < columns.length; i++) {
            columns[i].chain(fromRow, count, hashes, at);
        }
    }

    public void chain(int fromRow, int count, MemorySegment hashes, long at) {
        for (RowHasher column : columns) {
            column.chain(fromRow, count, hashes, at);
        }
    }
}
