package io.lanework.arrow.internal.key;

import static io.lanework.kernels.internal.jit.Segments.BYTE;

import io.lanework.arrow.internal.memory.Call;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the order of a decoded dictionary in its field's metadata, since a batch has no other place for it. The text lists the
 * values by rank, each as the Base64 of its bytes in a {@link Column}, with commas between them.
 */
public final class OrderMetadata {
    /** The text for a column that was read from dictionaries which give no single order. */
    static final String UNKNOWN = "?";

    private static final String KEY = "lanework:order";

    private OrderMetadata() {}

    public static boolean isIn(Field field) {
        return field.getMetadata().containsKey(KEY);
    }

    /** @param text null for the order of the values */
    static Field with(Field field, @Nullable String text) {
        Map<String, String> metadata = new HashMap<>(field.getMetadata());
        metadata.compute(KEY, (_, _) -> text);
        FieldType type = new FieldType(field.isNullable(), field.getType(), field.getDictionary(), metadata);
        return new Field(field.getName(), type, field.getChildren());
    }

    /** @param entries without a null */
    static List<String> encode(Column entries) {
        return IntStream.range(0, entries.size())
                .mapToObj(row -> Objects.requireNonNull(entries.bytes(row)).toArray(BYTE))
                .map(Base64.getEncoder()::encodeToString)
                .toList();
    }

    static String join(List<String> encodedEntries) {
        return String.join(",", encodedEntries);
    }

    /** The text of a field that {@linkplain #isIn has} one. */
    public static String textOf(Field field) {
        return Objects.requireNonNull(field.getMetadata().get(KEY));
    }

    /** The values that a text lists. */
    public static Column read(String text, ColumnType type, Call call) {
        if (text.equals(UNKNOWN)) {
            throw new IllegalArgumentException("the ordered dictionaries of its batches do not agree on one order;"
                    + " test it only for equality, or order each batch by itself with ArrowTable.of");
        }
        String[] entries = text.split(",", -1);
        long[] offsets = new long[entries.length + 1];
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (int rank = 0; rank < entries.length; rank++) {
            all.writeBytes(decode(entries[rank], type));
            offsets[rank + 1] = all.size();
        }
        MemorySegment bytes = MemorySegment.ofArray(all.toByteArray());
        return switch (type) {
            case BINARY -> Column.ofLargeBinary(MemorySegment.ofArray(offsets), bytes);
            case BOOLEAN -> call.predicates().notEqual(Column.ofBytes(bytes), 0);
            default -> ColumnData.of(type, bytes);
        };
    }

    private static byte[] decode(String entry, ColumnType type) {
        byte[] bytes;
        try {
            bytes = Base64.getDecoder().decode(entry);
        } catch (IllegalArgumentException _) {
            throw unusable("is not in Base64");
        }
        if (type != ColumnType.BINARY && bytes.length != Math.max(type.byteSize(), 1)) {
            throw unusable("is that of another type");
        }
        return bytes;
    }

    static IllegalArgumentException unusable(String reason) {
        return new IllegalArgumentException(
                "the order in its field's metadata " + reason + "; remove the key " + KEY + " to order it by value");
    }
}
