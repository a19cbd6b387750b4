package io.lanework.arrow;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Selections;
import io.lanework.kernels.Workspace;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.util.TransferPair;

/** A batch that grows by one column after another. Closing it frees them, unless they have been handed over. */
final class Output implements AutoCloseable {
    private final List<FieldVector> vectors = new ArrayList<>();
    private final int rows;
    private final BufferAllocator allocator;
    private final Workspace workspace;

    Output(long rows, BufferAllocator allocator, Workspace workspace) {
        if (rows > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "the result has " + rows + " rows, but a batch holds fewer than 2^31; use forEachBatch");
        }
        this.rows = (int) rows;
        this.allocator = Objects.requireNonNull(allocator, "allocator");
        this.workspace = workspace;
    }

    static int checkBatchRows(int batchRows) {
        if (batchRows < 1) {
            throw new IllegalArgumentException("batchRows is " + batchRows + ", but must be at least 1");
        }
        return batchRows;
    }

    /** Adds the given rows of each column. A name that the batch already has gets {@code _right} until it is new. */
    Output take(List<Source> sources, MemorySegment rowIds, boolean mayLackRow) {
        List<String> earlier = vectors.stream().map(FieldVector::getName).toList();
        Set<String> taken = new HashSet<>(earlier);
        sources.forEach(source -> taken.add(source.name()));
        for (Source source : sources) {
            String name = earlier.contains(source.name()) ? unused(source.name(), taken) : source.name();
            FieldVector target = add(source.field(name, mayLackRow));
            if (rows > 0 && Buffers.hasColumnLayout(source.values())) {
                takeInBulk(source.values(), source.valueRows(rowIds), target);
            } else {
                takeOneByOne(source.values(), source.valueRows(rowIds), target);
            }
        }
        return this;
    }

    private static String unused(String name, Set<String> taken) {
        return taken.add(name) ? name : unused(name + "_right", taken);
    }

    /** Adds a join's marks, which are 1, 0 or -1 for null. */
    void marks(MemorySegment marks) {
        Set<String> taken = vectors.stream().map(FieldVector::getName).collect(Collectors.toCollection(HashSet::new));
        BitVector target = (BitVector) add(Field.nullable(unused("mark", taken), ArrowType.Bool.INSTANCE));
        target.allocateNew(rows);
        for (int row = 0; row < rows; row++) {
            int mark = marks.getAtIndex(JAVA_INT_UNALIGNED, row);
            target.set(row, mark < 0 ? 0 : 1, mark);
        }
        target.setValueCount(rows);
    }

    private FieldVector add(Field field) {
        vectors.add(field.createVector(allocator));
        return vectors.getLast();
    }

    /** The kernel writes straight into Arrow's buffers, which the target then retains. */
    private void takeInBulk(FieldVector source, MemorySegment rowIds, FieldVector target) {
        Map<Long, ArrowBuf> buffers = new HashMap<>();
        try {
            SegmentAllocator inArrow = (bytes, _) -> {
                ArrowBuf buffer = allocator.buffer(Math.max(bytes, 1));
                buffers.put(buffer.memoryAddress(), buffer);
                return Buffers.segment(buffer, bytes);
            };
            Column taken = Selections.take(Buffers.withNulls(Buffers.bits(source), source), rowIds, inArrow, workspace);
            List<ArrowBuf> layout = Stream.of(
                            taken.validityBitmap().orElse(MemorySegment.NULL), taken.values(), taken.data())
                    .limit(taken.type() == ColumnType.BINARY ? 3 : 2)
                    .map(memory -> buffers.getOrDefault(memory.address(), allocator.getEmpty()))
                    .toList();
            target.loadFieldBuffers(new ArrowFieldNode(rows, taken.nullCount()), layout);
        } finally {
            buffers.values().forEach(ArrowBuf::close);
        }
    }

    private void takeOneByOne(FieldVector source, MemorySegment rowIds, FieldVector target) {
        target.setInitialCapacity(rows);
        target.allocateNew();
        TransferPair copier = source.makeTransferPair(target);
        for (int row = 0; row < rows; row++) {
            int from = rowIds.getAtIndex(JAVA_INT_UNALIGNED, row);
            if (from >= 0 && !source.isNull(from)) {
                copier.copyValueSafe(from, row);
            }
        }
        target.setValueCount(rows);
    }

    VectorSchemaRoot handOver() {
        VectorSchemaRoot batch =
                new VectorSchemaRoot(vectors.stream().map(FieldVector::getField).toList(), List.copyOf(vectors), rows);
        vectors.clear();
        return batch;
    }

    @Override
    public void close() {
        vectors.forEach(FieldVector::close);
    }
}
