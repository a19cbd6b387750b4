package io.lanework.arrow.internal.memory;

import io.lanework.arrow.internal.array.ArrayData;
import io.lanework.arrow.internal.array.Fields;
import io.lanework.arrow.internal.array.PhysicalLayout;
import io.lanework.arrow.internal.vector.Vectors;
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
    private final Map<Long, ArrowBuf> byAddress = new HashMap<>();

    public ArrowBuffers(BufferAllocator allocator) {
        this.allocator = Objects.requireNonNull(allocator, "allocator");
    }

    /** The contents are arbitrary, and Arrow decides the alignment. */
    @Override
    public MemorySegment allocate(long bytes, long alignment) {
        if (bytes == 0) {
            return MemorySegment.NULL;
        }
        ArrowBuf buffer = allocator.buffer(bytes);
        byAddress.put(buffer.memoryAddress(), buffer);
        return Vectors.segment(buffer).asSlice(0, bytes);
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

    private ArrowBuf bufferOf(MemorySegment memory) {
        return memory.byteSize() == 0
                ? allocator.getEmpty()
                : Objects.requireNonNull(byAddress.get(memory.address())).writerIndex(memory.byteSize());
    }

    @Override
    public void close() {
        byAddress.values().forEach(ArrowBuf::close);
    }
}
