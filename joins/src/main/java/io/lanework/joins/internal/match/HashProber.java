package io.lanework.joins.internal.match;

import io.lanework.hash.internal.Table;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.internal.Batch;
import io.lanework.radix.internal.Source;
import org.jspecify.annotations.Nullable;

/** One worker's way through a stretch of probe rows, which it looks up in a hash index. */
abstract class HashProber implements Match.Prober {
    private final Source.Reader reader;
    private final Table handle;
    private @Nullable Groups groups;
    private int row;
    private int end;

    HashProber(Source probe, Table.Scheme scheme, Operation operation) {
        reader = probe.open(operation);
        handle = scheme.newHandle(operation);
    }

    final void aim(HashIndex index, int from, int to) {
        handle.use(index.table());
        groups = index.groups();
        row = from;
        end = to;
    }

    @Override
    public final boolean next(Hits hits) {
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
