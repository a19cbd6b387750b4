package io.lanework.joins.internal.keys;

import io.lanework.hash.internal.RowHasher;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.spec.ColumnPair;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Reads one key column for one worker, as a long a row: its {@linkplain ColumnPair#encode code}, or a hash if it is wider. */
final class KeyColumnReader {
    private final ColumnData column;
    private final KeyCondition key;
    private final JoinSide side;
    private final @Nullable Bitmap nulls;
    private final @Nullable RowHasher hasher;
    private final MemorySegment hashes;

    KeyColumnReader(KeyCondition key, JoinSide side, Operation operation) {
        column = key.columns().on(side);
        this.key = key;
        this.side = side;
        nulls = key.matchesNulls() ? column.validity() : null;
        int batch = Segments.batch(0, column.size());
        hasher = key.columns().fitInLong() ? null : new RowHasher(column, operation);
        hashes = operation.memory.allocate(hasher == null ? 0 : (long) batch * Long.BYTES);
    }

    /** Reads the consecutive rows of a batch. A null that can match is read as {@code nullCode}, and any other as anything. */
    void read(KeyBatch batch, long nullCode) {
        if (hasher == null) {
            batch.load(column);
            key.columns().encode(batch.values, batch.count, side, key.floats());
        } else {
            hasher.hash(batch.rows[0], batch.count, 0, hashes, 0);
            MemorySegment.copy(hashes, Segments.LONG, 0, batch.values, 0, batch.count);
        }
        if (nulls != null) {
            batch.loadValidity(nulls);
            Bitmap.fillNulls(batch.present, batch.values, batch.count, nullCode);
        }
    }
}
