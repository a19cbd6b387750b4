package io.lanework.arrow.internal.vector;

import io.lanework.arrow.internal.array.ArrayData;
import io.lanework.arrow.internal.array.Fields;
import io.lanework.arrow.internal.array.PhysicalLayout;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseVariableWidthViewVector;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.DenseUnionVector;
import org.apache.arrow.vector.complex.LargeListViewVector;
import org.apache.arrow.vector.complex.ListViewVector;
import org.apache.arrow.vector.complex.UnionVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Views Arrow Java's vectors as {@link ArrayData}, without reading their rows. */
public final class Vectors {
    public static final DictionaryProvider NO_DICTIONARIES = new DictionaryProvider.MapDictionaryProvider();

    private Vectors() {}

    /**
     * Views a vector with its children and dictionaries.
     *
     * @param field from {@link DeclaredFields}
     * @param dictionaries those to decode; any other stays encoded
     * @param viewed gets each buffer that the array lies in
     */
    public static ArrayData view(
            Field field, FieldVector vector, DictionaryProvider dictionaries, List<ArrowBuf> viewed) {
        return view(field, vector, dictionaries, viewed, true);
    }

    /**
     * @param counted whether the vector's value count can be trusted. Arrow Java sets that of a dense union's child to the number
     *     of rows that use it, though their offsets may reach further. Only its buffers then bound a vector.
     */
    private static ArrayData view(
            Field field, FieldVector vector, DictionaryProvider dictionaries, List<ArrowBuf> viewed, boolean counted) {
        PhysicalLayout layout = PhysicalLayout.of(field.getType());
        FieldVector storage = storage(vector);
        boolean childrenCounted = layout == PhysicalLayout.RUNS || (counted && layout != PhysicalLayout.DENSE_UNION);
        List<ArrayData> children = new ArrayList<>();
        for (FieldVector child : children(field, vector)) {
            children.add(view(field.getChildren().get(children.size()), child, dictionaries, viewed, childrenCounted));
        }
        // The buffers of an empty vector are not viewed, since VectorState does not watch them.
        Function<ArrowBuf, MemorySegment> own = buffer -> {
            if (buffer.capacity() == 0 || (counted && storage.getValueCount() == 0)) {
                return MemorySegment.NULL;
            }
            viewed.add(buffer);
            return segment(buffer);
        };
        return ArrayData.of(
                        field,
                        counted ? storage.getValueCount() : Integer.MAX_VALUE,
                        layout.hasValidity() ? own.apply(storage.getValidityBuffer()) : null,
                        buffers(layout, storage).stream().map(own).toArray(MemorySegment[]::new))
                .withChildren(children)
                .withViewData(
                        storage instanceof BaseVariableWidthViewVector views
                                ? views.getDataBuffers().stream().map(own).toList()
                                : List.of())
                .withDictionary(dictionary(field.getDictionary(), dictionaries, viewed));
    }

    private static @Nullable ArrayData dictionary(
            @Nullable DictionaryEncoding encoding, DictionaryProvider dictionaries, List<ArrowBuf> viewed) {
        Dictionary found = encoding == null ? null : dictionaries.lookup(encoding.getId());
        return found == null
                ? null
                : view(DeclaredFields.of(found.getVector()), found.getVector(), dictionaries, viewed);
    }

    /** Arrow's own {@code getFieldBuffers} writes to the vector, so that two threads could not read one table. */
    static List<ArrowBuf> buffers(PhysicalLayout layout, FieldVector vector) {
        return switch (layout) {
            case NULL, FIXED_LIST, STRUCT, RUNS -> List.of();
            case BITS, FIXED, VIEW -> List.of(vector.getDataBuffer());
            case BINARY -> List.of(vector.getOffsetBuffer(), vector.getDataBuffer());
            case LIST -> List.of(vector.getOffsetBuffer());
            case LIST_VIEW ->
                List.of(
                        vector.getOffsetBuffer(),
                        vector instanceof ListViewVector small
                                ? small.getSizeBuffer()
                                : ((LargeListViewVector) vector).getSizeBuffer());
            case SPARSE_UNION -> List.of(((UnionVector) vector).getTypeBuffer());
            case DENSE_UNION -> List.of(((DenseUnionVector) vector).getTypeBuffer(), vector.getOffsetBuffer());
        };
    }

    /** The vector itself, or the one in which an extension type is stored. */
    static FieldVector storage(FieldVector vector) {
        return vector instanceof ExtensionTypeVector<?> extension ? storage(extension.getUnderlyingVector()) : vector;
    }

    /** The children of a vector, in the order of its field's. */
    public static List<FieldVector> children(Field field, FieldVector vector) {
        if (!(storage(vector) instanceof DenseUnionVector union)) {
            return storage(vector).getChildrenFromFields();
        }
        List<FieldVector> children = new ArrayList<>();
        for (int id : Fields.typeIds(field)) {
            Field child = field.getChildren().get(children.size());
            // A type can be registered without a vector. An empty one holds no memory.
            children.add(Objects.requireNonNullElseGet(
                    (FieldVector) union.getVectorByType((byte) id), () -> child.createVector(union.getAllocator())));
        }
        return children;
    }

    /** Only a buffer of 2 GiB or more takes a restricted method, and so a warning unless native access is enabled. */
    @SuppressWarnings("restricted")
    public static MemorySegment segment(ArrowBuf buffer) {
        long bytes = buffer.capacity();
        if (bytes == 0) {
            return MemorySegment.NULL;
        }
        return bytes <= Integer.MAX_VALUE
                ? MemorySegment.ofBuffer(buffer.nioBuffer(0, (int) bytes))
                : MemorySegment.ofAddress(buffer.memoryAddress()).reinterpret(bytes);
    }
}
