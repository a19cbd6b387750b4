package io.lanework.joins.internal.keys;

import io.lanework.hash.internal.RowHasher;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.internal.Bitmap;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One worker's reader of one key column, as a long a row: its {@link KeyCodes code}, or a hash if it is wider. */
final class KeyColumnReader {
    private final ColumnData column;
    private final KeyCodes codes;
    private final @Nullable Bitmap nulls;
    private final @Nullable RowHasher hasher;
    private final MemorySegment hashes;
    private final int[] ints;

    KeyColumnReader(KeyCondition key, JoinSide side, Operation operation) {
        column = key.columns().on(side);
        codes = new KeyCodes(column.type(), key.floats(), side);
        nulls = key.matchesNulls() ? column.validity() : null;
        int batch = Segments.batch(0, column.size());
        hasher = key.columns().areNarrow() ? null : new RowHasher(column, operation);
        hashes = operation.allocate(hasher == null ? 0 : (long) batch * Long.BYTES);
        ints = new int[column.type().byteSize() == Integer.BYTES ? batch : 0];
    }

    /** Reads a batch. A null that can match is read as {@code nullCode}, and any other as anything. */
    void read(int fromRow, int count, long nullCode, long[] values) {
        if (hasher != null) {
            hasher.chain(
                    fromRow, count, count == 1 ? hashes.asSlice(0, Long.BYTES).fill((byte) 0) : hashes.fill((byte) 0));
            MemorySegment.copy(hashes, Segments.LONG, 0, values, 0, count);
        } else if (column.width() == Long.BYTES) {
            MemorySegment.copy(column.values(), Segments.LONG, (long) fromRow * Long.BYTES, values, 0, count);
        } else {
            MemorySegment.copy(column.values(), Segments.INT, (long) fromRow * Integer.BYTES, ints, 0, count);
            for (int i = 0; i < count; i++) {
                values[i] = ints[i];
            }
        }
        codes.encode(values, count);
        for (int first = 0; nulls != null && first < count; first += Long.SIZE) {
            int rows = Math.min(Long.SIZE, count - first);
            for (long absent = ~nulls.word(fromRow + first, rows) & -1L >>> -rows; absent != 0; absent &= absent - 1) {
                values[first + Long.numberOfTrailingZeros(absent)] = nullCode;
            }
        }
    }
}
