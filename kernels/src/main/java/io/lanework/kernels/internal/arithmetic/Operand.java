package io.lanework.kernels.internal.arithmetic;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Int128;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.select.StringGather;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A column, or a constant, which is held as a column of one row. */
public record Operand(ColumnData column, boolean isConstant) {
    /** The types of numbers. Each gives way to those after it, as in Java and in SQL. */
    private static final List<ColumnType> NUMBERS = List.of(
            ColumnType.BYTE,
            ColumnType.SHORT,
            ColumnType.INT,
            ColumnType.LONG,
            ColumnType.INT128,
            ColumnType.FLOAT,
            ColumnType.DOUBLE);

    /** Opens a caller's columns and constants, of which at least one is not null. A null takes the type of another. */
    public static List<Operand> open(@Nullable Object[] given, Operation operation) {
        List<Operand> operands = new ArrayList<>(given.length);
        for (Object operand : given) {
            if (operand != null) {
                operands.add(
                        operand instanceof Column column
                                ? new Operand(ColumnData.openEncoded("column", column, operation), false)
                                : new Operand((ColumnData) columnOf(operand), true));
            }
        }
        if (operands.isEmpty()) {
            throw new IllegalArgumentException("no operand has a type; pass a column, or a constant that is not null");
        }
        for (int i = 0; i < given.length; i++) {
            if (given[i] == null) {
                operands.add(i, nullOf(operands.getFirst().type()));
            }
        }
        return operands;
    }

    private static Column columnOf(Object constant) {
        return switch (constant) {
            case Integer value -> Column.of(new int[] {value});
            case Long value -> Column.of(new long[] {value});
            case Double value -> Column.of(new double[] {value});
            case Float value -> Column.of(new float[] {value});
            case Short value -> Column.of(new short[] {value});
            case Byte value -> Column.of(new byte[] {value});
            case Boolean value -> Column.of(new boolean[] {value});
            case String text -> columnOf(text.getBytes(UTF_8));
            case byte[] bytes ->
                Column.ofBinary(
                        MemorySegment.ofArray(new int[] {0, bytes.length}),
                        MemorySegment.ofArray(
                                Arrays.copyOf(bytes, bytes.length + StringGather.STEP))); // room for a whole step
            case BigInteger value -> {
                if (value.bitLength() >= 128) {
                    throw new IllegalArgumentException(
                            "the constant " + value + " does not fit in INT128; pass a Double");
                }
                Int128 wide = Int128.of(value);
                yield Column.ofInt128s(MemorySegment.ofArray(new long[] {wide.low(), wide.high()}));
            }
            default ->
                throw new IllegalArgumentException(
                        "the constant is a " + constant.getClass().getSimpleName()
                                + ", which no column holds; pass a boxed primitive, a BigInteger, a String or a byte[]");
        };
    }

    private static Operand nullOf(ColumnType type) {
        MemorySegment zeros = MemorySegment.ofArray(new long[2]);
        Column one = type == ColumnType.BINARY ? Column.of("") : ColumnData.of(type, 1, zeros);
        return new Operand((ColumnData) one.withValidity(zeros, 0), true);
    }

    /** The type that all operands are brought to. */
    public static ColumnType commonType(List<Operand> operands) {
        ColumnType common = operands.getFirst().type();
        for (Operand operand : operands) {
            ColumnType type = operand.type();
            if (type != common && !(isNumber(type) && isNumber(common))) {
                throw new IllegalArgumentException("the operands have the types " + common + " and " + type
                        + ", but must all be numbers, all booleans or all strings");
            }
            common = NUMBERS.indexOf(type) > NUMBERS.indexOf(common) ? type : common;
        }
        return common;
    }

    static boolean isNumber(ColumnType type) {
        return type != ColumnType.BINARY && type != ColumnType.BOOLEAN;
    }

    ColumnType type() {
        return column.type();
    }

    boolean mayBeNull() {
        return column.validity() != null;
    }

    /** Sets a bit for each of some rows that is not null. */
    void readValidity(int firstRow, int count, long[] present) {
        Bitmap validity = column.validity();
        if (validity == null || isConstant) {
            Arrays.fill(present, validity == null ? -1 : 0);
        } else {
            validity.read(firstRow, count, present);
        }
    }

    /** The value in a row, for a message. */
    String show(int row) {
        return String.valueOf(column.get(isConstant ? 0 : row));
    }
}
