package io.lanework.joins.internal.match;

import io.lanework.hash.internal.scheme.Scheme;
import io.lanework.hash.internal.scheme.Table;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.internal.Batch;
import io.lanework.radix.internal.Source;
import org.jspecify.annotations.Nullable;

/** One worker's way through a stretch of probe rows, which it looks up in a hash index. */
public final class HashProber implements Lookups {
    private final Table handle;
    private Source.Reader reader = (_, _) -> new Batch();
    private @Nullable Groups groups;
    private int row;
    private int end;

    public HashProber(Scheme scheme, Operation operation) {
        handle = scheme.newHandle(operation);
    }

    /** Turns to an index of this prober's scheme, and to the rows from {@code from} up to {@code to}. */
    public Lookups aim(HashIndex index, Source.Reader probe, int from, int to) {
        handle.use(index.table());
        groups = index.groups();
        reader = probe;
        row = from;
        end = to;
        return this;
    }

    @Override
    public boolean next(Hits hits) {
        if (row == end) {
            return false;
        }
        int count = Segments.batch(row, end);
        Batch batch = reader.tuples(row, count);
        row += count;
        hits.setRows(batch.payloads, batch.firstPayload, batch.size);
        hits.allFound = handle.find(batch.keys, batch.firstKey, batch.size, hits.values);
        hits.groups = groups;
        return true;
    }
}
