package io.lanework.joins.internal.sink;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.spec.OutputSpec;
import io.lanework.kernels.Column;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.memory.ResultMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** Gathers rows in chunks of scratch memory, each worker in its own, and remembers which task they came from. */
public final class RowCollector implements Consumer<RowPairs> {
    private static final int LARGEST_CHUNK = 1 << 19;

    /** Consecutive rows of one task. A column that the shape does not fill is empty. */
    private record Extent(long task, MemorySegment left, MemorySegment right, int count) {}

    /** Turns all payloads of a side into what is moved for its selected columns. */
    public interface ColumnMaker {
        List<ColumnData> make(JoinSide side, MemorySegment payloads, LongFunction<MemorySegment> memory);
    }

    private final ResultBudget budget;
    private final OutputShape shape;
    private final Operation operation;
    private final List<ChunkWriter> writers = new ArrayList<>();

    public RowCollector(OutputShape shape, ResultBudget budget, Operation operation) {
        this.shape = shape;
        this.budget = budget;
        this.operation = operation;
        while (writers.size() < operation.workers.threads()) {
            writers.add(new ChunkWriter());
        }
    }

    @Override
    public void accept(RowPairs pairs) {
        writers.get(pairs.worker).add(pairs);
    }

    private long rows() {
        long rows = 0;
        for (ChunkWriter writer : writers) {
            rows += writer.rows;
        }
        return rows;
    }

    /** Moves the rows, in the order of their tasks, to memory that outlives the operation, and adds their output columns. */
    public CollectedRows finish(OutputSpec output, ColumnMaker maker) {
        if (!output.columns().isEmpty() && rows() > Integer.MAX_VALUE) {
            throw ResultBudget.refusal("it has " + rows() + " rows, but a column has fewer than 2^31");
        }
        ResultMemory memory = new ResultMemory(operation);
        try (ResultMemory temporary = ResultMemory.temporary(operation)) {
            ResultMemory ofIds = output.hasRowIds() || shape == OutputShape.MARKED ? memory : temporary;
            MemorySegment left = ids(JoinSide.LEFT, ofIds::allocate);
            MemorySegment right = ids(JoinSide.RIGHT, ofIds::allocate);
            writers.forEach(writer -> writer.chunks.forEach(operation.memory::release));
            LongFunction<MemorySegment> ofColumns = bytes -> budget.allocateColumn(bytes, memory);
            Iterator<ColumnData> ofLeft =
                    maker.make(JoinSide.LEFT, left, ofColumns).iterator();
            Iterator<ColumnData> ofRight =
                    maker.make(JoinSide.RIGHT, right, ofColumns).iterator();
            List<Column> columns = new ArrayList<>();
            output.columns()
                    .forEach(column -> columns.add(column.data()
                            .withCodes((column.side() == JoinSide.LEFT ? ofLeft : ofRight).next())
                            .lentFor(memory)));
            return new CollectedRows(rows(), left.asReadOnly(), right.asReadOnly(), columns, memory);
        } catch (RuntimeException | Error e) {
            memory.close();
            throw e;
        }
    }

    /** Copies one side's column of all rows, in the order of their tasks. It is empty if the shape does not fill it. */
    private MemorySegment ids(JoinSide side, LongFunction<MemorySegment> memory) {
        MemorySegment ids = memory.apply(rows() * bytes(side));
        List<Extent> extents = new ArrayList<>();
        writers.forEach(writer -> extents.addAll(writer.endExtent()));
        extents.sort(Comparator.comparingLong(Extent::task));
        long[] firsts = new long[extents.size()];
        for (int i = 1; i < firsts.length; i++) {
            firsts[i] = firsts[i - 1] + extents.get(i - 1).count;
        }
        operation.workers.parallel(operation.workers.countFor(rows()), firsts.length, () -> i -> {
            Extent extent = extents.get(i);
            ids.asSlice(firsts[i] * bytes(side)).copyFrom(side == JoinSide.LEFT ? extent.left : extent.right);
        });
        return ids;
    }

    private int bytes(JoinSide side) {
        return shape.fills(side) ? Integer.BYTES : 0;
    }

    /** One worker's chunks. Each holds its left column, and then its right. */
    private final class ChunkWriter {
        private final List<MemorySegment> chunks = new ArrayList<>();
        private final List<Extent> extents = new ArrayList<>();
        private long rows;
        private long task;
        private int capacity;
        private int extentStart;
        private int size;

        void add(RowPairs pairs) {
            if (pairs.task != task) {
                endExtent();
                task = pairs.task;
            }
            if (size + pairs.size > capacity) {
                endExtent();
                capacity = Math.clamp(2L * capacity, pairs.size, LARGEST_CHUNK);
                chunks.add(budget.allocate(capacity, bytes(JoinSide.LEFT) + bytes(JoinSide.RIGHT)));
                extentStart = size = 0;
            }
            for (JoinSide side : JoinSide.values()) {
                Segments.copy(
                        pairs.on(side),
                        0,
                        part(side, size, size + pairs.size),
                        Segments.INT,
                        0,
                        shape.fills(side) ? pairs.size : 0);
            }
            size += pairs.size;
            rows += pairs.size;
        }

        /** Returns all extents so far. */
        List<Extent> endExtent() {
            if (size > extentStart) {
                extents.add(new Extent(
                        task,
                        part(JoinSide.LEFT, extentStart, size),
                        part(JoinSide.RIGHT, extentStart, size),
                        size - extentStart));
                extentStart = size;
            }
            return extents;
        }

        private MemorySegment part(JoinSide side, long from, long to) {
            long start = side == JoinSide.LEFT ? 0 : (long) capacity * bytes(JoinSide.LEFT);
            return chunks.getLast().asSlice(start + from * bytes(side), (to - from) * bytes(side));
        }
    }
}
