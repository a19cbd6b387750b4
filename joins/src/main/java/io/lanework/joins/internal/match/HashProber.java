package io.lanework.joins.internal.match;

import io.lanework.hash.internal.scheme.TableFormat;
import io.lanework.hash.internal.scheme.TableHandle;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import org.jspecify.annotations.Nullable;

/** A worker's handle for probing a {@link HashIndex} with a range of probe rows. */
public final class HashProber implements Lookups {
    private final TableHandle handle;
    private final Operation operation;
    private @Nullable RepeatedProbe again;
    private TupleSource.Reader reader = (_, _, _) -> new TupleBatch();
    private @Nullable HashIndex index;
    private int row;
    private int end;

    public HashProber(TableFormat format, Operation operation) {
        this.operation = operation;
        handle = format.newHandle(operation);
    }

    /** Turns to an index of this prober's scheme, and to the rows from {@code from} up to {@code to}. */
    public Lookups start(HashIndex index, TupleSource.Reader probe, int from, int to) {
        handle.use(index.table());
        this.index = index;
        reader = probe;
        row = from;
        end = to;
        RepeatedRows repeated = index.repeated();
        if (again != null && again.repeated.equals(repeated)) {
            again.suspects.size = 0;
        } else {
            again = repeated == null ? null : new RepeatedProbe(repeated);
        }
        return this;
    }

    @Override
    public boolean next(LookupResults hits) {
        if (again != null && again.suspects.size > 0) {
            again.lookUp(hits);
            return true;
        }
        if (index == null || row == end) {
            return false;
        }
        int count = Segments.batch(row, end);
        TupleBatch batch = reader.tuples(row, count);
        row += count;
        hits.lookedUp += batch.size;
        find(handle, index, batch, hits);
        if (again != null) {
            again.pickSuspects(batch, hits.values);
        }
        index.resolve(hits);
        return true;
    }

    private static void find(TableHandle handle, HashIndex index, TupleBatch batch, LookupResults hits) {
        hits.setRows(batch.payloads, batch.firstPayload, batch.size);
        hits.allFound = handle.find(batch.keys, batch.firstKey, batch.size, hits.values);
        hits.groups = index.groups();
    }

    /** The second lookup, of the rows of a batch that may have further partners. */
    private final class RepeatedProbe {
        final RepeatedRows repeated;
        final TupleBatch suspects;
        private final TableHandle ownHandle;
        private final int[] places = new int[Segments.BATCH];

        RepeatedProbe(RepeatedRows repeated) {
            this.repeated = repeated;
            suspects = TupleBatch.allocate(Segments.BATCH, repeated.keyWidth(), operation);
            ownHandle = repeated.index().format().newHandle(operation);
            ownHandle.use(repeated.index().table());
        }

        void pickSuspects(TupleBatch batch, int[] values) {
            suspects.pick(batch, places, repeated.listSuspects(values, batch.size, places), repeated.keyWidth(), true);
        }

        void lookUp(LookupResults hits) {
            find(ownHandle, repeated.index(), suspects, hits);
            repeated.index().resolve(hits);
            suspects.size = 0;
        }
    }
}
