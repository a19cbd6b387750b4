package io.lanework.arrow;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.BaseListVector;
import org.apache.arrow.vector.complex.DenseUnionVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.LargeListViewVector;
import org.apache.arrow.vector.complex.ListViewVector;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.complex.UnionVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * The oracle: reads values one by one through Arrow's vectors. It goes by position where Arrow's own {@code getObject} goes by
 * name, and gives fixed-width values as their bytes, since random ones need not be dates.
 */
final class Values {
    private Values() {}

    static List<List<Object>> rows(VectorSchemaRoot batch) {
        return IntStream.range(0, batch.getRowCount())
                .mapToObj(row -> each(batch.getSchema().getFields(), batch.getFieldVectors(), row))
                .toList();
    }

    private static List<Object> each(List<Field> fields, List<FieldVector> vectors, int row) {
        return IntStream.range(0, fields.size())
                .mapToObj(i -> get(fields.get(i), vectors.get(i), row))
                .toList();
    }

    static Object get(Field field, FieldVector vector, int row) {
        return switch (vector) {
            case ExtensionTypeVector<?> extension -> get(field, extension.getUnderlyingVector(), row);
            case UnionVector union -> {
                int child = childOf(field, union.getTypeValue(row));
                yield member(field, child, union.getChildrenFromFields().get(child), row);
            }
            case DenseUnionVector union ->
                member(
                        field,
                        childOf(field, union.getTypeId(row)),
                        (FieldVector) union.getVectorByType(union.getTypeId(row)),
                        union.getOffset(row));
            case RunEndEncodedVector runs -> {
                int run = 0;
                while (((BaseIntVector) runs.getRunEndsVector()).getValueAsLong(run) <= row) {
                    run++;
                }
                yield get(field.getChildren().getLast(), runs.getValuesVector(), run);
            }
            default -> vector.isNull(row) ? null : present(field, vector, row);
        };
    }

    private static Object present(Field field, FieldVector vector, int row) {
        return switch (vector) {
            case BitVector bits -> bits.getObject(row);
            case BaseFixedWidthVector fixed -> {
                byte[] bytes = new byte[fixed.getTypeWidth()];
                fixed.getDataBuffer().getBytes((long) row * bytes.length, bytes);
                yield HexFormat.of().formatHex(bytes);
            }
            case VariableWidthFieldVector bytes -> HexFormat.of().formatHex(bytes.get(row));
            case StructVector struct -> each(field.getChildren(), struct.getChildrenFromFields(), row);
            case ListViewVector list ->
                elements(
                        field,
                        vector,
                        list.getElementStartIndex(row),
                        list.getSizeBuffer().getInt(4L * row));
            case LargeListViewVector list ->
                elements(
                        field,
                        vector,
                        list.getOffsetBuffer().getLong(8L * row),
                        list.getSizeBuffer().getLong(8L * row));
            case LargeListVector list ->
                elements(
                        field,
                        vector,
                        list.getElementStartIndex(row),
                        list.getElementEndIndex(row) - list.getElementStartIndex(row));
            case BaseListVector list ->
                elements(
                        field,
                        vector,
                        list.getElementStartIndex(row),
                        list.getElementEndIndex(row) - list.getElementStartIndex(row));
            default -> throw new AssertionError(vector.getClass());
        };
    }

    private static List<Object> elements(Field field, FieldVector list, long start, long length) {
        return IntStream.range((int) start, (int) (start + length))
                .mapToObj(at -> get(
                        field.getChildren().getFirst(),
                        list.getChildrenFromFields().getFirst(),
                        at))
                .toList();
    }

    private static int childOf(Field union, int typeId) {
        return Arrays.stream(((ArrowType.Union) union.getType()).getTypeIds())
                .boxed()
                .toList()
                .indexOf(typeId);
    }

    /** A union is null where its child is. */
    private static Object member(Field union, int child, FieldVector vector, int row) {
        Object value = get(union.getChildren().get(child), vector, row);
        return value == null ? null : List.of(union.getChildren().get(child).getName(), value);
    }
}
