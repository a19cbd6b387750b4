package io.lanework.arrow.internal.memory;

import io.lanework.arrow.internal.array.ArrayData;
import io.lanework.arrow.internal.array.ColumnArrays;
import io.lanework.arrow.internal.array.Fields;
import io.lanework.arrow.internal.array.PhysicalLayout;
import io.lanework.arrow.internal.vector.Vectors;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.memory.Block;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.AbstractStructVector.ConflictPolicy;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Memory from the caller's Arrow allocator, so that kernels write straight into the buffers of the output. Closing it frees
 * whatever no {@linkplain #batch batch} has retained.
 */
public final class ArrowBuffers implements SegmentAllocator, AutoCloseable {
    private final BufferAllocator allocator;
    private final List<ArrowBuf> allocated = new ArrayList<>();

    /** Those that no vector has yet, by their addresses. */
    private final Map<Long, ArrowBuf> unclaimed = new HashMap<>();

    public ArrowBuffers(BufferAllocator allocator) {
        this.allocator = Objects.requireNonNull(allocator, "allocator");
    }

    /** The contents are arbitrary, and Arrow decides the alignment. */
    @Override
    public synchronized MemorySegment allocate(long bytes, long alignment) {
        if (bytes == 0) {
            return MemorySegment.NULL;
        }
        ArrowBuf buffer = allocator.buffer(bytes);
        allocated.add(buffer);
        unclaimed.put(buffer.memoryAddress(), buffer);
        MemorySegment memory = Vectors.segment(buffer).asSlice(0, bytes);
        Block.prepareToFill(memory);
        return memory;
    }

    /** The array of a column, in this memory. It is copied or decoded unless the core has written it here. */
    public ArrayData array(Column column, Field field, Operation operation) {
        ColumnData open = ColumnData.openEncoded("column", column, operation);
        ColumnArrays arrays = new ColumnArrays(this, operation);
        boolean isHere = open.isFlat()
                && open.bitOffset() == 0
                && open.validityOffset() == 0
                && isUnclaimed(open.values())
                && (open.type() != ColumnType.BINARY || open.start(0) == 0);
        return isHere ? arrays.wrap(open, field) : arrays.copy(open, field);
    }

    private boolean isUnclaimed(MemorySegment memory) {
        return memory.isNative() && unclaimed.containsKey(memory.address());
    }

    /** Makes a batch of arrays that lie in this memory. */
    public VectorSchemaRoot batch(List<ArrayData> columns, int rows, Map<String, String> metadata) {
        List<FieldVector> vectors = new ArrayList<>();
        try {
            for (ArrayData column : columns) {
                vectors.add(creatable(column.field()).createVector(allocator));
                load(column, vectors.getLast());
            }
        } catch (RuntimeException | Error e) {
            vectors.forEach(FieldVector::close);
            throw e;
        }
        return new VectorSchemaRoot(
                new Schema(columns.stream().map(ArrayData::field).toList(), metadata), vectors, rows);
    }

    /**
     * Leaves out the children that {@code createVector} cannot make, for {@link #addChildren} to add. Of a struct's children
     * that share a name it would keep one, and it refuses a sparse union within a fixed-size list.
     */
    private static Field creatable(Field field) {
        if (!needsChildrenAdded(field)) {
            return Fields.withChildren(
                    field,
                    field.getChildren().stream().map(ArrowBuffers::creatable).toList());
        }
        Field placeholder = Field.nullable("", new ArrowType.Null());
        return Fields.withChildren(
                field, field.getType() instanceof ArrowType.Struct ? List.of() : List.of(placeholder));
    }

    private static boolean needsChildrenAdded(Field field) {
        List<Field> children = field.getChildren();
        return switch (field.getType()) {
            case ArrowType.Struct _ ->
                children.stream().map(Field::getName).distinct().count() < children.size();
            case ArrowType.FixedSizeList _ ->
                PhysicalLayout.of(children.getFirst().getType()) == PhysicalLayout.SPARSE_UNION;
            default -> false;
        };
    }

    private static void addChildren(Field field, FieldVector vector) {
        List<Field> children =
                field.getChildren().stream().map(ArrowBuffers::creatable).toList();
        if (vector instanceof StructVector struct) {
            struct.setConflictPolicy(ConflictPolicy.CONFLICT_APPEND);
            struct.initializeChildrenFromFields(children);
        } else {
            ((FixedSizeListVector) vector)
                    .promoteToUnion()
                    .initializeChildrenFromFields(children.getFirst().getChildren());
        }
    }

    private void load(ArrayData array, FieldVector vector) {
        if (needsChildrenAdded(array.field())) {
            addChildren(array.field(), vector);
        }
        List<ArrowBuf> buffers = new ArrayList<>();
        if (array.layout().hasValidity()) {
            buffers.add(bufferOf(Objects.requireNonNullElse(array.validity(), MemorySegment.NULL)));
        }
        array.buffers().forEach(memory -> buffers.add(bufferOf(memory)));
        array.viewData().forEach(memory -> buffers.add(bufferOf(memory)));
        vector.loadFieldBuffers(new ArrowFieldNode(array.rows(), array.nullCount()), buffers);
        List<FieldVector> children = Vectors.children(array.field(), vector);
        for (int child = 0; child < array.children().size(); child++) {
            load(array.child(child), children.get(child));
        }
    }

    /** Each vector gets buffers of its own, so a part of a buffer is copied, and so is one that two arrays share. */
    private ArrowBuf bufferOf(MemorySegment memory) {
        if (memory.byteSize() == 0) {
            return allocator.getEmpty();
        }
        MemorySegment own =
                isUnclaimed(memory) ? memory : allocate(memory.byteSize()).copyFrom(memory);
        return Objects.requireNonNull(unclaimed.remove(own.address())).writerIndex(own.byteSize());
    }

    @Override
    public void close() {
        allocated.forEach(ArrowBuf::close);
    }
}
