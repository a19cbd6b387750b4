package io.lanework.kernels.internal.predicate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import java.util.List;

/** Tests of a column against the caller's constants. */
public final class Constants {
    private Constants() {}

    public static RowTest.Source compare(ColumnData column, RowTest.Order order, Object constant) {
        return column.type() == ColumnType.BINARY
                ? StringTests.compare(column, StringTests.Part.WHOLE, order, List.of(bytes(constant)))
                : KeyRange.equalTo(constant, column.type()).select(order).test(column);
    }

    public static RowTest.Source equalsAny(ColumnData column, List<Object> constants) {
        return column.type() == ColumnType.BINARY
                ? StringTests.compare(
                        column,
                        StringTests.Part.WHOLE,
                        RowTest.Order.EQUAL,
                        constants.stream().map(Constants::bytes).toList())
                : RowTest.Source.anyOf(constants.stream()
                        .map(constant -> compare(column, RowTest.Order.EQUAL, constant))
                        .toList());
    }

    /** Numbers take one pass. */
    public static RowTest.Source outside(ColumnData column, Object low, Object high) {
        if (column.type() == ColumnType.BINARY) {
            return RowTest.Source.anyOf(
                    List.of(compare(column, RowTest.Order.LESS, low), compare(column, RowTest.Order.GREATER, high)));
        }
        KeyRange range = new KeyRange(
                KeyRange.equalTo(low, column.type()).low(),
                KeyRange.equalTo(high, column.type()).high());
        RowTest.Source within = range.test(column);
        return operation -> {
            RowTest test = within.open(operation);
            return (firstRow, count, bits) -> {
                test.test(firstRow, count, bits);
                for (int i = 0; i < bits.length; i++) {
                    bits[i] = ~bits[i];
                }
            };
        };
    }

    public static byte[] bytes(Object constant) {
        return switch (constant) {
            case String text -> text.getBytes(UTF_8);
            case byte[] bytes -> bytes;
            default -> throw mismatch(constant, ColumnType.BINARY);
        };
    }

    static IllegalArgumentException mismatch(Object constant, ColumnType type) {
        String wanted = type == ColumnType.BINARY
                ? "a String or a byte[]"
                : type == ColumnType.BOOLEAN ? "a Boolean" : "a Number";
        String given =
                constant instanceof ColumnData ? "Column" : constant.getClass().getSimpleName();
        return new IllegalArgumentException(
                "the constant is a " + given + ", but the column has type " + type + "; pass " + wanted);
    }
}
