package io.lanework.aggregate.internal;

import io.lanework.kernels.Column;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.memory.ResultMemory;
import io.lanework.kernels.internal.select.Concatenation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** All groups as whole columns, and the memory that holds those. */
public record CollectedGroups(int size, List<Column> columns, ResultMemory memory) {
    private record Piece(int size, List<ColumnData> columns) {}

    /** The groups of each table are first set aside, since their number is known only at the end. */
    public static CollectedGroups of(List<Aggregator> aggregators, Operation operation) {
        List<Piece> pieces = Collections.synchronizedList(new ArrayList<>());
        try (RunMemory aside = new RunMemory(operation)) {
            Aggregator.finish(
                    aggregators,
                    operation,
                    () -> (table, step) -> pieces.add(new Piece(table.size(), aside.copy(table.results(step), step))));
            aggregators.forEach(Aggregator::close);
            return concatenate(List.copyOf(pieces), operation);
        }
    }

    private static CollectedGroups concatenate(List<Piece> pieces, Operation operation) {
        long groups = pieces.stream().mapToLong(Piece::size).sum();
        Column[] columns = new Column[pieces.getFirst().columns.size()];
        ResultMemory memory = new ResultMemory();
        try {
            operation.workers.parallel(
                    operation.workers.countFor(groups),
                    columns.length,
                    () -> column -> columns[column] = Concatenation.of(
                                    pieces.stream()
                                            .map(piece -> piece.columns.get(column))
                                            .toList(),
                                    memory::allocate,
                                    operation)
                            .lentFor(memory));
            return new CollectedGroups((int) groups, List.of(columns), memory);
        } catch (RuntimeException | Error e) {
            memory.close();
            throw e;
        }
    }
}
