package io.lanework.arrow;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.lanework.joins.JoinKey;
import io.lanework.kernels.Column;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Two columns that a join holds equal. Their types must agree on what equal bits mean, or be widened until they do. */
record KeyPair(Source left, Source right) {
    KeyPair {
        if (!meaning(left.type()).equals(meaning(right.type()))) {
            throw new IllegalArgumentException(
                    "the keys " + left + " and " + right + " cannot be compared; cast one to the other's type");
        }
    }

    private static Object meaning(ArrowType arrowType) {
        return switch (arrowType) {
            case ArrowType.Int type when type.getIsSigned() || type.getBitWidth() < Long.SIZE -> "fits in a long";
            case ArrowType.Decimal type -> List.of("scale", type.getScale());
            case ArrowType.Timestamp type -> List.of(type.getUnit(), type.getTimezone() == null ? "local" : "instant");
            case ArrowType.Utf8 _, ArrowType.LargeUtf8 _ -> "text";
            case ArrowType.Binary _, ArrowType.LargeBinary _, ArrowType.FixedSizeBinary _ -> "bytes";
            default -> arrowType;
        };
    }

    JoinKey key() {
        return JoinKey.of(column(left), column(right));
    }

    private Column column(Source source) {
        Column column = source.column();
        if (left.type().equals(right.type()) || !source.type().equals(new ArrowType.Int(Integer.SIZE, false))) {
            return column;
        }
        Column widened = Column.of(IntStream.range(0, column.size())
                .mapToLong(row -> Integer.toUnsignedLong(column.values().getAtIndex(JAVA_INT_UNALIGNED, row)))
                .toArray());
        return column.validityBitmap()
                .map(bitmap -> widened.withValidity(bitmap, column.validityOffset()))
                .orElse(widened);
    }
}
