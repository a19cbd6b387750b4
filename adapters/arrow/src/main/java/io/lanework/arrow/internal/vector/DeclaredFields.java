package io.lanework.arrow.internal.vector;

import io.lanework.arrow.internal.array.Fields;
import io.lanework.arrow.internal.array.PhysicalLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.UnionVector;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/**
 * Finds the true field of a vector, for which Arrow Java has two sources and neither suffices. The vector's own field renames the
 * child of a list, and renumbers the type ids of a sparse union. The one that its batch declares goes stale when a writer adds a
 * child. So the declared field counts wherever it still fits the vector.
 */
public final class DeclaredFields {
    private DeclaredFields() {}

    public static Field of(FieldVector vector) {
        return reconcile(vector.getField(), vector);
    }

    public static Field reconcile(Field declared, FieldVector vector) {
        Field own = vector.getField();
        if (declared.equals(own) && own.getType() instanceof ArrowType.PrimitiveType) {
            return own;
        }
        Field stored = Vectors.storage(vector).getField();
        Field field = fits(declared, own) ? declared : own;
        boolean hasChildren = field.getChildren().size() == stored.getChildren().size();
        ArrowType type = field.getType();
        if (type instanceof ArrowType.Union union) {
            if (union.getMode() == UnionMode.Dense) {
                hasChildren &= haveSameIds(field, stored);
            }
            if (!hasChildren || union.getTypeIds() == null) {
                type = stored.getType();
            }
            if (vector instanceof UnionVector sparse && type.equals(stored.getType())) {
                type = new ArrowType.Union(UnionMode.Sparse, typeIdsInUse(sparse, Fields.typeIds(stored)));
            }
        }
        Map<String, String> metadata = new HashMap<>(own.getMetadata());
        metadata.putAll(field.getMetadata());
        Field parent = new Field(
                field.getName(),
                new FieldType(field.isNullable() || own.isNullable(), type, field.getDictionary(), metadata),
                (hasChildren ? field : stored).getChildren());
        List<FieldVector> vectors = Vectors.children(parent, vector);
        List<Field> children = new ArrayList<>();
        for (Field child : parent.getChildren()) {
            children.add(reconcile(child, vectors.get(children.size())));
        }
        return Fields.withChildren(parent, children);
    }

    private static boolean fits(Field declared, Field own) {
        ArrowType one = PhysicalLayout.storage(declared.getType());
        ArrowType other = PhysicalLayout.storage(own.getType());
        return Objects.equals(declared.getDictionary(), own.getDictionary())
                && (one instanceof ArrowType.Union
                        ? PhysicalLayout.of(one) == PhysicalLayout.of(other)
                        : one.equals(other));
    }

    private static boolean haveSameIds(Field declared, Field stored) {
        int[] ids = Fields.typeIds(declared);
        return ids == null || Arrays.equals(IntStream.of(ids).sorted().toArray(), Fields.typeIds(stored));
    }

    /**
     * The type ids of a sparse union whose batch declares none but the {@code renumbered} ones. If its rows hold others, it was
     * made from a field that had those, and the vector is asked which child each stands for.
     */
    private static int[] typeIdsInUse(UnionVector union, int[] renumbered) {
        BitSet inUse = new BitSet();
        IntStream.range(0, union.getValueCount())
                .map(union::getTypeValue)
                .filter(id -> id >= 0)
                .forEach(inUse::set);
        if (union.getVectorByType(0) == null) {
            inUse.clear(0);
        }
        if (IntStream.of(renumbered).distinct().count() < renumbered.length) {
            throw lostTypeIds(union);
        }
        if (inUse.stream().allMatch(id -> IntStream.of(renumbered).anyMatch(known -> known == id))) {
            return renumbered;
        }
        List<FieldVector> children = union.getChildrenFromFields();
        int[] ids = new int[children.size()];
        Arrays.fill(ids, -1);
        inUse.stream().forEach(id -> {
            int child = children.indexOf(union.getVectorByType(id));
            if (child < 0 || ids[child] >= 0) {
                throw lostTypeIds(union);
            }
            ids[child] = id;
        });
        for (int child = 0; child < ids.length; child++) {
            if (ids[child] < 0) {
                ids[child] = inUse.nextClearBit(1);
                inUse.set(ids[child]);
            }
        }
        return ids;
    }

    private static IllegalArgumentException lostTypeIds(UnionVector union) {
        return new IllegalArgumentException("the batch does not tell the type ids of the sparse union '"
                + union.getName() + "'; pass the union's field to the constructor of the VectorSchemaRoot");
    }
}
