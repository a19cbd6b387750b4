package io.lanework.aggregate.internal;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.radix.internal.rows.PartitionedStore;
import java.util.List;

/** The rows, and the partly aggregated groups, that one worker has set aside by partition. */
final class SetAside implements AutoCloseable {
    final PartitionedStore rows;
    final PartitionedStore states;

    SetAside(PartitionedStore.Scheme scheme, Operation operation) {
        rows = new PartitionedStore(scheme, operation);
        states = new PartitionedStore(scheme, operation);
    }

    long bytes() {
        return rows.bytes() + states.bytes();
    }

    void seal() {
        rows.seal();
        states.seal();
    }

    void feed(int partition, Aggregator aggregator) {
        rows.scan(partition, piece -> aggregator.addAll(new InputRows(piece, List.of(), false)));
        states.scan(partition, piece -> aggregator.addAll(new InputRows(piece, List.of(), true)));
    }

    @Override
    public void close() {
        rows.close();
        states.close();
    }
}
