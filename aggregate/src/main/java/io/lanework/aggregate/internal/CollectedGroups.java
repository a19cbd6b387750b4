package io.lanework.aggregate.internal;

import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.memory.ResultMemory;
import io.lanework.kernels.internal.select.Concatenation;
import io.lanework.radix.internal.rows.RowStore;

/** All groups as whole columns, and the memory that holds those. */
public record CollectedGroups(BatchData groups, ResultMemory memory) {
    /** The groups of each table are first set aside, since their number is known only at the end. */
    public static CollectedGroups of(Aggregators aggregators, Operation operation) {
        ResultMemory memory = new ResultMemory();
        try (RowStore aside = new RowStore(operation).offered()) {
            aggregators.finish(operation, () -> (table, step) -> aside.add(table.results(step), step));
            aggregators.close();
            try (var _ = aside.pin()) {
                BatchData groups = Concatenation.of(
                        aside.runs(), memory::allocate, operation.workers.countFor(aside.bytes() / 16), operation);
                return new CollectedGroups(groups.map(groups.size(), column -> column.lentFor(memory)), memory);
            }
        } catch (RuntimeException | Error e) {
            memory.close();
            throw e;
        }
    }
}
