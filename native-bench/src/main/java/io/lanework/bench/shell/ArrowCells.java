package io.lanework.bench.shell;

import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.complex.BaseListVector;
import org.apache.arrow.vector.complex.DenseUnionVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.LargeListViewVector;
import org.apache.arrow.vector.complex.ListViewVector;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.complex.UnionVector;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Arrow's values as a reader expects them. Its own {@code getObject} gives the raw bits of unsigned, half and time types. */
final class ArrowCells {
    /** More elements of a list than fit into a cell. */
    private static final int MAX_ELEMENTS = 20;

    private ArrowCells() {}

    static @Nullable Object value(Field field, FieldVector vector, int row) {
        return switch (vector) {
            case UnionVector union -> {
                int child = childOf(field, union.getTypeValue(row));
                yield child < 0
                        ? null
                        : value(
                                field.getChildren().get(child),
                                union.getChildrenFromFields().get(child),
                                row);
            }
            case DenseUnionVector union when childOf(field, union.getTypeId(row)) < 0 -> null;
            case DenseUnionVector union ->
                value(
                        field.getChildren().get(childOf(field, union.getTypeId(row))),
                        (FieldVector) union.getVectorByType(union.getTypeId(row)),
                        union.getOffset(row));
            case RunEndEncodedVector runs ->
                value(field.getChildren().getLast(), runs.getValuesVector(), runs.getPhysicalIndex(row));
            default -> vector.isNull(row) ? null : present(field, vector, row);
        };
    }

    /** Negative for the id with which Arrow Java marks a null. */
    private static int childOf(Field union, int typeId) {
        int[] ids = ((ArrowType.Union) union.getType()).getTypeIds();
        return ids == null ? typeId : Arrays.stream(ids).boxed().toList().indexOf(typeId);
    }

    private static Object present(Field field, FieldVector vector, int row) {
        return switch (vector) {
            // The dictionary is not part of a batch.
            case BaseIntVector index when field.getDictionary() != null -> "#" + index.getValueAsLong(row);
            case UInt8Vector unsigned -> new BigInteger(Long.toUnsignedString(unsigned.get(row)));
            case BaseIntVector integers -> integers.getValueAsLong(row);
            case Float2Vector halves -> halves.getValueAsFloat(row);
            case ExtensionTypeVector<?> extension -> String.valueOf(flat(extension.getObject(row)));
            case StructVector struct -> members(field.getChildren(), struct.getChildrenFromFields(), row);
            case ListViewVector list -> {
                long start = list.getElementStartIndex(row);
                yield elements(field, list, start, start + list.getSizeBuffer().getInt((long) row * Integer.BYTES));
            }
            case LargeListViewVector list -> {
                long start = list.getOffsetBuffer().getLong((long) row * Long.BYTES);
                yield elements(field, list, start, start + list.getSizeBuffer().getLong((long) row * Long.BYTES));
            }
            case LargeListVector list ->
                elements(field, list, list.getElementStartIndex(row), list.getElementEndIndex(row));
            case BaseListVector list ->
                elements(field, list, list.getElementStartIndex(row), list.getElementEndIndex(row));
            default -> scalar(field.getType(), vector, row);
        };
    }

    private static Object scalar(ArrowType type, FieldVector vector, int row) {
        Object raw = vector.getObject(row);
        return switch (type) {
            case ArrowType.Date date when date.getUnit() == DateUnit.DAY -> LocalDate.ofEpochDay((Integer) raw);
            case ArrowType.Date _ -> LocalDate.from((LocalDateTime) raw);
            case ArrowType.Time time
            when raw instanceof Number count -> LocalTime.MIDNIGHT.plus(count.longValue(), unit(time.getUnit()));
            case ArrowType.Time _ -> LocalTime.from((LocalDateTime) raw);
            case ArrowType.Timestamp stamp -> {
                Instant instant = Instant.EPOCH.plus(((TimeStampVector) vector).get(row), unit(stamp.getUnit()));
                String zone = stamp.getTimezone();
                yield zone == null || zone.isEmpty()
                        ? instant.atZone(ZoneOffset.UTC).toLocalDateTime()
                        : instant.atZone(ZoneId.of(zone)).toOffsetDateTime();
            }
            default -> flat(raw);
        };
    }

    private static Object flat(Object value) {
        return value instanceof byte[] bytes ? "0x" + HexFormat.of().formatHex(bytes) : value;
    }

    private static ChronoUnit unit(TimeUnit unit) {
        return switch (unit) {
            case SECOND -> ChronoUnit.SECONDS;
            case MILLISECOND -> ChronoUnit.MILLIS;
            case MICROSECOND -> ChronoUnit.MICROS;
            case NANOSECOND -> ChronoUnit.NANOS;
        };
    }

    private static String members(List<Field> fields, List<FieldVector> vectors, int row) {
        return IntStream.range(0, fields.size())
                .mapToObj(i -> fields.get(i).getName() + ": " + value(fields.get(i), vectors.get(i), row))
                .collect(Collectors.joining(", ", "{", "}"));
    }

    private static String elements(Field field, FieldVector list, long start, long end) {
        return LongStream.range(start, Math.min(end, start + MAX_ELEMENTS))
                .mapToObj(at -> String.valueOf(value(
                        field.getChildren().getFirst(),
                        list.getChildrenFromFields().getFirst(),
                        (int) at)))
                .collect(Collectors.joining(", ", "[", "]"));
    }
}
