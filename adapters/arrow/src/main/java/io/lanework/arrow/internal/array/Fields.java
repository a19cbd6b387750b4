package io.lanework.arrow.internal.array;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Derives the fields of output columns from those of the input. */
public final class Fields {
    private Fields() {}

    public static boolean isUnsigned(ArrowType type) {
        return type instanceof ArrowType.Int integer && !integer.getIsSigned();
    }

    public static boolean hasZone(ArrowType.Timestamp type) {
        return type.getTimezone() != null && !type.getTimezone().isEmpty();
    }

    public static Field named(Field field, String name) {
        return new Field(name, field.getFieldType(), field.getChildren());
    }

    public static Field withChildren(Field field, List<Field> children) {
        return new Field(field.getName(), field.getFieldType(), children);
    }

    /** The field that an array has once every dictionary in it is decoded. */
    public static Field decoded(ArrayData array) {
        Field own = array.field();
        ArrayData dictionary = array.dictionary();
        if (dictionary == null) {
            return array.children().isEmpty()
                    ? own
                    : withChildren(
                            own, array.children().stream().map(Fields::decoded).toList());
        }
        Field values = decoded(dictionary);
        Field field = new Field(
                own.getName(), new FieldType(false, values.getType(), null, own.getMetadata()), values.getChildren());
        return own.isNullable() || dictionary.layout() == PhysicalLayout.NULL || dictionary.nullCount() > 0
                ? nullable(field)
                : field;
    }

    /** A union keeps a null in its first child, and a run-end encoded array in its values. A null struct or fixed-size list has null children. */
    public static Field nullable(Field field) {
        List<Field> children = new ArrayList<>(field.getChildren());
        PhysicalLayout layout = PhysicalLayout.of(field.getType());
        if (!layout.hasValidity() && !children.isEmpty()) {
            int holder = layout == PhysicalLayout.RUNS ? 1 : 0;
            children.set(holder, nullable(children.get(holder)));
        } else if (layout == PhysicalLayout.STRUCT || layout == PhysicalLayout.FIXED_LIST) {
            children.replaceAll(Fields::nullable);
        }
        return new Field(
                field.getName(),
                new FieldType(true, field.getType(), field.getDictionary(), field.getMetadata()),
                children);
    }

    /** The field of run ends that can count {@code rows} rows: {@code ends} itself, unless 16 bits are too few. */
    static Field runEnds(Field ends, int rows) {
        if (rows <= Short.MAX_VALUE || PhysicalLayout.width(ends.getType()) > Short.BYTES) {
            return ends;
        }
        FieldType ints =
                new FieldType(ends.isNullable(), new ArrowType.Int(Integer.SIZE, true), null, ends.getMetadata());
        return new Field(ends.getName(), ints, null);
    }

    public static int[] typeIds(Field union) {
        return ((ArrowType.Union) PhysicalLayout.storage(union.getType())).getTypeIds();
    }

    /**
     * Maps each type id, as an unsigned byte, to its child. An id without a child gives -1: Arrow Java marks a null so, and such a
     * row is copied as it is.
     */
    static int[] childrenByTypeId(Field union) {
        int[] children = new int[1 << Byte.SIZE];
        Arrays.fill(children, -1);
        int[] ids = typeIds(union);
        for (int child = 0; child < ids.length; child++) {
            children[ids[child]] = child;
        }
        return children;
    }
}
