package io.lanework.kernels.internal.predicate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import java.util.List;

/** Tests of a column against the caller's constants. */
public final class Constants {
    // Comparing a batch with each of so many constants is quicker than looking its rows up in a set.
    private static final int FEW_NUMBERS = 6;
    private static final int FEW_STRINGS = 2;

    private Constants() {}

    public static RowTest.Source compare(ColumnData column, RowTest.Order order, Object constant) {
        if (column.type() != ColumnType.BINARY) {
            return KeyRange.equalTo(constant, column.type()).select(order).test(column);
        }
        return order == RowTest.Order.EQUAL
                ? StringEquality.test(column, StringEquality.Part.WHOLE, bytes(constant))
                : StringTests.compare(column, order, bytes(constant));
    }

    /** Reads each row once, whatever the number of constants. */
    public static RowTest.Source equalsAny(ColumnData column, List<Object> constants, Operation operation) {
        boolean areStrings = column.type() == ColumnType.BINARY;
        if (constants.size() <= (areStrings ? FEW_STRINGS : FEW_NUMBERS)) {
            return RowTest.Source.anyOf(constants.stream()
                    .map(constant -> compare(column, RowTest.Order.EQUAL, constant))
                    .toList());
        }
        return areStrings
                ? new StringSet(column, constants.stream().map(Constants::bytes).toList(), operation)
                : NumberSet.test(column, constants);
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
        return range.test(column).negated();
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
