package io.lanework.joins.internal.match;

import io.lanework.hash.internal.scheme.TableHandle;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import org.jspecify.annotations.Nullable;

/** A worker's handle for probing a {@link HashIndex} with one range of probe rows after another. */
public final class HashProber implements Lookups {
    private final HashIndex index;
    private final TupleSource.Reader reader;
    private final TableHandle handle;
    private final @Nullable RepeatedRows repeated;

    /** Makes the second lookup, of the rows of a batch that may have further partners among the repeated rows. */
    private final @Nullable HashProber again;

    private final TupleBatch suspects;
    private final int[] places;
    private int row;
    private int end;

    public HashProber(HashIndex index, TupleSource.Reader reader, Operation operation) {
        this.index = index;
        this.reader = reader;
        handle = index.format().newHandle(operation);
        repeated = index.repeated();
        places = new int[repeated == null ? 0 : Segments.BATCH];
        suspects = TupleBatch.allocate(places.length, index.keyWidth(), operation);
        again = repeated == null ? null : new HashProber(repeated.index(), (_, _, _) -> suspects, operation);
    }

    /** Turns to the index as it is now, and to the rows from {@code from} up to {@code to}. */
    public Lookups start(int from, int to) {
        handle.use(index.table());
        row = from;
        end = to;
        suspects.size = 0;
        return this;
    }

    @Override
    public boolean next(LookupResults hits) {
        if (again != null && suspects.size > 0) {
            hits.lookedUp -= suspects.size; // each row counts once
            again.start(0, suspects.size).next(hits);
            suspects.size = 0;
            return true;
        }
        if (row == end) {
            return false;
        }
        int count = Segments.batch(row, end);
        TupleBatch batch = reader.tuples(row, count);
        row += count;
        hits.setRows(batch);
        hits.followProbeOrder = true;
        hits.allFound = handle.find(batch.keys, batch.firstKey, batch.size, hits.values);
        hits.groups = index.groups();
        if (repeated != null) {
            suspects.pick(
                    batch, places, repeated.listSuspects(hits.values, batch.size, places), index.keyWidth(), true);
        }
        index.resolve(hits);
        return true;
    }
}
