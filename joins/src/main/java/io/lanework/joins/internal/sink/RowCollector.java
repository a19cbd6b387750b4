package io.lanework.joins.internal.sink;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.output.ResultColumns;
import io.lanework.joins.internal.output.SideOutput;
import io.lanework.joins.internal.spec.OutputSpec;
import io.lanework.kernels.Column;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.memory.ResultMemory;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** Gathers rows in chunks of scratch memory, each worker in its own, and remembers which task they came from. */
public final class RowCollector {
    private static final int LARGEST_CHUNK = 1 << 19;

    /** Consecutive rows of one task. A column that the shape does not fill is empty. */
    private record Extent(long task, MemorySegment left, MemorySegment right, int count) {}

    public final Sink sink;
    final ResultBudget budget;
    private final OutputShape shape;
    private final Operation operation;
    private final List<ChunkWriter> writers;

    public RowCollector(OutputShape shape, ResultBudget budget, Operation operation) {
        this.shape = shape;
        this.budget = budget;
        this.operation = operation;
        writers = Stream.generate(ChunkWriter::new)
                .limit(operation.workers.threads())
                .toList();
        sink = new Sink(pairs -> writers.get(pairs.worker).add(pairs), false, operation);
    }

    /** Moves the rows, in the order of their tasks, to memory that outlives the operation, and adds their output columns. */
    public CollectedRows finish(OutputSpec output, SideOutput leftOutput, SideOutput rightOutput) {
        if (!output.columns().isEmpty() && sink.rows() > Integer.MAX_VALUE) {
            throw ResultBudget.refusal("it has " + sink.rows() + " rows, but a column has fewer than 2^31");
        }
        ResultMemory memory = new ResultMemory();
        try (ResultMemory temporary = new ResultMemory()) {
            ResultMemory ofIds = output.hasRowIds() || shape == OutputShape.MARKED ? memory : temporary;
            MemorySegment left = ids(JoinSide.LEFT, ofIds::allocate);
            MemorySegment right = ids(JoinSide.RIGHT, ofIds::allocate);
            release();
            SegmentAllocator allocator = (bytes, _) -> budget.allocateColumn(bytes, memory);
            Iterator<ColumnData> ofLeft =
                    ResultColumns.of(leftOutput, left, allocator, operation).iterator();
            Iterator<ColumnData> ofRight =
                    ResultColumns.of(rightOutput, right, allocator, operation).iterator();
            List<Column> columns = new ArrayList<>();
            output.columns()
                    .forEach(column -> columns.add((column.side() == JoinSide.LEFT ? ofLeft : ofRight)
                            .next()
                            .lentFor(memory)));
            return new CollectedRows(sink.rows(), left.asReadOnly(), right.asReadOnly(), columns, memory);
        } catch (RuntimeException | Error e) {
            memory.close();
            throw e;
        }
    }

    /** Copies one side's column of all rows, in the order of their tasks. It is empty if the shape does not fill it. */
    MemorySegment ids(JoinSide side, LongFunction<MemorySegment> memory) {
        MemorySegment ids = memory.apply(sink.rows() * bytes(side));
        List<Extent> extents = new ArrayList<>();
        writers.forEach(writer -> extents.addAll(writer.endExtent()));
        extents.sort(Comparator.comparingLong(Extent::task));
        long[] firsts = new long[extents.size()];
        for (int i = 1; i < firsts.length; i++) {
            firsts[i] = firsts[i - 1] + extents.get(i - 1).count;
        }
        operation.workers.parallel(operation.workers.countFor(sink.rows()), firsts.length, () -> i -> {
            Extent extent = extents.get(i);
            ids.asSlice(firsts[i] * bytes(side)).copyFrom(side == JoinSide.LEFT ? extent.left : extent.right);
        });
        return ids;
    }

    void release() {
        writers.forEach(writer -> writer.chunks.forEach(operation.memory::release));
    }

    private int bytes(JoinSide side) {
        return shape.fills(side) ? Integer.BYTES : 0;
    }

    /** One worker's chunks. Each holds its left column, and then its right. */
    private final class ChunkWriter {
        private final List<MemorySegment> chunks = new ArrayList<>();
        private final List<Extent> extents = new ArrayList<>();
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
                MemorySegment.copy(
                        pairs.on(side),
                        0,
                        part(side, size, size + pairs.size),
                        Segments.INT,
                        0,
                        shape.fills(side) ? pairs.size : 0);
            }
            size += pairs.size;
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
