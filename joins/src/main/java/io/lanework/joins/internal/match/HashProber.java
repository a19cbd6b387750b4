package io.lanework.joins.internal.match;

import io.lanework.hash.internal.scheme.TableFormat;
import io.lanework.hash.internal.scheme.TableHandle;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.batch.TupleBatch;
import io.lanework.kernels.internal.batch.TupleSource;
import io.lanework.kernels.internal.work.Operation;
import org.jspecify.annotations.Nullable;

/** A worker's handle for probing a {@link HashIndex} with a range of probe rows. */
public final class HashProber implements Lookups {
    private final TableHandle handle;
    private TupleSource.Reader reader = (_, _, _) -> new TupleBatch();
    private @Nullable HashIndex index;
    private int row;
    private int end;

    public HashProber(TableFormat format, Operation operation) {
        handle = format.newHandle(operation);
    }

    /** Turns to an index of this prober's scheme, and to the rows from {@code from} up to {@code to}. */
    public Lookups start(HashIndex index, TupleSource.Reader probe, int from, int to) {
        handle.use(index.table());
        this.index = index;
        reader = probe;
        row = from;
        end = to;
        return this;
    }

    @Override
    public boolean next(LookupResults hits) {
        if (index == null || row == end) {
            return false;
        }
        int count = Segments.batch(row, end);
        TupleBatch batch = reader.tuples(row, count);
        row += count;
        hits.setRows(batch.payloads, batch.firstPayload, batch.size);
        hits.allFound = handle.find(batch.keys, batch.firstKey, batch.size, hits.values);
        hits.groups = index.groups();
        index.resolve(hits);
        return true;
    }
}
