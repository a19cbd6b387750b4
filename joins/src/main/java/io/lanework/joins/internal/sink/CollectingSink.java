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
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/** Gathers rows in chunks of scratch memory, each worker in its own, and remembers which task they came from. */
public final class CollectingSink implements Sink {
    private static final int LARGEST_CHUNK = 1 << 19;

    /** Consecutive rows of one task. A column that the shape does not fill is empty. */
    record Extent(long task, MemorySegment left, MemorySegment right, int count) {}

    /** The work on an extent whose first row is row {@code first} of all. */
    interface Visitor {
        void visit(Extent extent, long first);
    }

    private final OutputShape shape;
    private final ResultBudget budget;
    private final Operation operation;
    private final List<Extent> extents = new ArrayList<>();
    private final List<MemorySegment> chunks = new ArrayList<>();
    private long earlierTasks;
    private long rows;

    public CollectingSink(OutputShape shape, ResultBudget budget, Operation operation) {
        this.shape = shape;
        this.budget = budget;
        this.operation = operation;
    }

    @Override
    public void drain(int workers, int tasks, Producer newWorker) {
        AtomicInteger started = new AtomicInteger();
        operation.workers.parallel(workers, tasks, () -> {
            ChunkWriter outlet = new ChunkWriter();
            IntConsumer worker = newWorker.start(started.getAndIncrement(), outlet);
            return task -> {
                outlet.task = earlierTasks + task;
                worker.accept(task);
                outlet.endExtent();
            };
        });
        earlierTasks += tasks;
    }

    @Override
    public synchronized long rows() {
        return rows;
    }

    /** Moves the rows, in the order of their tasks, to memory that outlives the operation, and adds their output columns. */
    public CollectedRows finish(OutputSpec output, SideOutput leftOutput, SideOutput rightOutput) {
        if (!output.columns().isEmpty() && rows() > Integer.MAX_VALUE) {
            throw ResultBudget.refusal("it has " + rows() + " rows, but a column has fewer than 2^31");
        }
        ResultMemory memory = new ResultMemory();
        boolean keepsIds = output.hasRowIds() || shape == OutputShape.MARKED;
        try (ResultMemory temporary = keepsIds ? null : new ResultMemory()) {
            long leftBytes = rows() * bytes(JoinSide.LEFT);
            MemorySegment ids =
                    (temporary == null ? memory : temporary).allocate(leftBytes + rows() * bytes(JoinSide.RIGHT));
            MemorySegment left = ids.asSlice(0, leftBytes);
            MemorySegment right = ids.asSlice(leftBytes);
            consume((extent, first) -> {
                left.asSlice(first * bytes(JoinSide.LEFT)).copyFrom(extent.left);
                right.asSlice(first * bytes(JoinSide.RIGHT)).copyFrom(extent.right);
            });
            SegmentAllocator allocator = (bytes, _) -> budget.allocateColumn(bytes, memory);
            List<ColumnData> ofLeft = ResultColumns.of(leftOutput, left, allocator, operation);
            List<ColumnData> ofRight = ResultColumns.of(rightOutput, right, allocator, operation);
            List<Column> columns = new ArrayList<>();
            for (OutputSpec.Selected column : output.columns()) {
                columns.add((column.side() == JoinSide.LEFT ? ofLeft : ofRight)
                        .get(output.placeInSide(columns.size()))
                        .lentFor(memory));
            }
            return new CollectedRows(rows(), left.asReadOnly(), right.asReadOnly(), columns, memory);
        } catch (RuntimeException | Error e) {
            memory.close();
            throw e;
        }
    }

    /** Has the workers visit all extents, and then releases them. */
    void consume(Visitor visitor) {
        visit(visitor);
        chunks.forEach(operation.memory::release);
    }

    void visit(Visitor visitor) {
        extents.sort(Comparator.comparingLong(Extent::task));
        long[] firsts = new long[extents.size()];
        for (int i = 1; i < firsts.length; i++) {
            firsts[i] = firsts[i - 1] + extents.get(i - 1).count;
        }
        operation.workers.parallel(
                operation.workers.countFor(rows()), firsts.length, () -> i -> visitor.visit(extents.get(i), firsts[i]));
    }

    private int bytes(JoinSide side) {
        return shape.fills(side) ? Integer.BYTES : 0;
    }

    private synchronized void add(Extent extent) {
        extents.add(extent);
        rows += extent.count;
    }

    private synchronized void add(MemorySegment chunk) {
        chunks.add(chunk);
    }

    /** A chunk holds its left column, and then its right. */
    private final class ChunkWriter implements Consumer<RowPairs> {
        private MemorySegment chunk = MemorySegment.NULL;
        private long task;
        private int capacity;
        private int extentStart;
        private int size;

        @Override
        public void accept(RowPairs pairs) {
            if (size + pairs.size > capacity) {
                endExtent();
                capacity = Math.clamp(2L * capacity, pairs.size, LARGEST_CHUNK);
                chunk = budget.allocate(capacity, bytes(JoinSide.LEFT) + bytes(JoinSide.RIGHT));
                add(chunk);
                extentStart = size = 0;
            }
            append(pairs, JoinSide.LEFT);
            append(pairs, JoinSide.RIGHT);
            size += pairs.size;
        }

        private void append(RowPairs pairs, JoinSide side) {
            if (shape.fills(side)) {
                MemorySegment.copy(pairs.on(side), 0, chunk, Segments.INT, byteOffset(side, size), pairs.size);
            }
        }

        void endExtent() {
            if (size > extentStart) {
                add(new Extent(task, column(JoinSide.LEFT), column(JoinSide.RIGHT), size - extentStart));
                extentStart = size;
            }
        }

        private MemorySegment column(JoinSide side) {
            return chunk.asSlice(byteOffset(side, extentStart), (long) (size - extentStart) * bytes(side));
        }

        private long byteOffset(JoinSide side, long index) {
            return (side == JoinSide.LEFT ? 0 : (long) capacity * bytes(JoinSide.LEFT)) + index * bytes(side);
        }
    }
}
