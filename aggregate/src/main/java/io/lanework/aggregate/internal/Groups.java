package io.lanework.aggregate.internal;

import io.lanework.kernels.internal.exec.Operation;
import java.util.function.Supplier;

/** A grouping that has been given all its rows. */
public interface Groups extends AutoCloseable {
    /** Takes finished groups on one thread. Its scratch memory comes from the step. */
    interface Sink {
        void accept(GroupTable table, Operation step);
    }

    /** Hands over all groups, in at least one table, on the threads of {@code operation}. Each of those gets a sink. */
    void finish(Operation operation, Supplier<Sink> newSink);

    /** Gives back the memory. */
    @Override
    void close();
}
