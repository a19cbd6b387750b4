package io.lanework.kernels;

import io.lanework.kernels.internal.arithmetic.Calculation;
import io.lanework.kernels.internal.arithmetic.Operand;
import io.lanework.kernels.internal.arithmetic.Operator;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import java.lang.foreign.SegmentAllocator;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Computes new columns from columns and constants. Each method runs at once. An instance is immutable, and says only
 * where results go and which threads work.
 *
 * {@snippet :
 * Arithmetic math = Arithmetic.into(arena).using(workspace);
 * Column revenue = math.multiply(price, math.subtract(100, discount));
 * }
 *
 * <p><b>An operand</b> is a {@link Column}, a constant or null. A constant has the type of its class: a boxed primitive,
 * a {@link java.math.BigInteger} for {@code INT128}, or a {@link String} in UTF-8 or a {@code byte[]} for {@code BINARY}.
 * Each call needs a column, and all its columns have one size. Anything else is an {@link IllegalArgumentException}.
 *
 * <p><b>The result's type</b> is that of the operand which comes last in {@code BYTE}, {@code SHORT}, {@code INT}, {@code
 * LONG}, {@code INT128}, {@code FLOAT}, {@code DOUBLE}. The others are converted to it first.
 *
 * <p><b>Nulls</b> follow SQL: an operator gives null where an operand is null, and never throws for such a row.
 *
 * <p><b>Integers</b> are exact. An overflow or a division by zero is an {@link ArithmeticException} that names such a
 * row. <b>Floats</b> follow IEEE 754, as Java's do, and so give an infinity or NaN instead.
 */
public final class Arithmetic {
    private final SegmentAllocator allocator;
    private final Workspace workspace;

    private Arithmetic(SegmentAllocator allocator, Workspace workspace) {
        this.allocator = Objects.requireNonNull(allocator, "allocator");
        this.workspace = Objects.requireNonNull(workspace, "workspace");
    }

    /**
     * {@return arithmetic on the calling thread, whose results lie in memory from {@code allocator}} That is called as by
     * {@link Selections}.
     */
    public static Arithmetic into(SegmentAllocator allocator) {
        return new Arithmetic(allocator, Workspace.temporary());
    }

    /** {@return this arithmetic, with the threads and the scratch memory of {@code workspace}} */
    public Arithmetic using(Workspace workspace) {
        return new Arithmetic(allocator, workspace);
    }

    /** {@return {@code left + right} for each row} */
    public Column add(@Nullable Object left, @Nullable Object right) {
        return apply(Operator.ADD, left, right);
    }

    /** {@return {@code left - right} for each row} */
    public Column subtract(@Nullable Object left, @Nullable Object right) {
        return apply(Operator.SUBTRACT, left, right);
    }

    /** {@return {@code left * right} for each row} */
    public Column multiply(@Nullable Object left, @Nullable Object right) {
        return apply(Operator.MULTIPLY, left, right);
    }

    /** {@return the product of two integers for each row, as an {@code INT128}} That holds any product of longs. */
    public Column wideMultiply(@Nullable Object left, @Nullable Object right) {
        return calculate(null, call -> call.apply(Operator.MULTIPLY, true), left, right);
    }

    /** {@return {@code left / right} for each row} A quotient of integers is rounded toward zero. */
    public Column divide(@Nullable Object left, @Nullable Object right) {
        return apply(Operator.DIVIDE, left, right);
    }

    /** {@return the quotient of two integers for each row, rounded to the nearest} A half goes away from zero, as in SQL's decimals. */
    public Column divideRounded(@Nullable Object left, @Nullable Object right) {
        return apply(Operator.DIVIDE_ROUNDED, left, right);
    }

    /** {@return {@code left % right} for each row} It has the sign of {@code left}. */
    public Column remainder(@Nullable Object left, @Nullable Object right) {
        return apply(Operator.REMAINDER, left, right);
    }

    /**
     * {@return a copy of a column of numbers or booleans, in another such type} A number becomes the nearest one of that
     * type, and of two the even one. False is 0 and true is 1, and every number but zero is true.
     *
     * @throws ArithmeticException if a value lies beyond the type, as NaN and the infinities do for integers
     */
    public Column cast(Column column, ColumnType type) {
        Objects.requireNonNull(type, "type");
        return calculate(null, call -> call.cast(type), Objects.requireNonNull(column, "column"));
    }

    /**
     * {@return {@code whenTrue} for each row in which a boolean column is true, and {@code otherwise} where it is false or
     * null} That is SQL's {@code CASE}. The two are both numbers, both booleans or both strings, and may both be constants.
     * Strings get long offsets if an operand has those, or if their bytes need them.
     */
    public Column ifElse(Column condition, @Nullable Object whenTrue, @Nullable Object otherwise) {
        return calculate(Objects.requireNonNull(condition, "condition"), Calculation::choose, whenTrue, otherwise);
    }

    /** {@return for each row, the first operand that is not null, if there is one} The types are as for {@link #ifElse}. */
    public Column coalesce(@Nullable Object... operands) {
        return calculate(null, Calculation::choose, Objects.requireNonNull(operands, "operands"));
    }

    private Column apply(Operator operator, @Nullable Object left, @Nullable Object right) {
        return calculate(null, call -> call.apply(operator, false), left, right);
    }

    private Column calculate(
            @Nullable Column condition, Function<Calculation, Column> work, @Nullable Object... operands) {
        try (Operation operation = Operation.begin(workspace)) {
            ColumnData truth = condition == null
                    ? null
                    : ColumnData.condition(
                            "condition", ColumnData.open("condition", condition, operation), condition.size());
            return work.apply(new Calculation(Operand.open(operands, operation), truth, allocator, operation));
        }
    }

    @Override
    public String toString() {
        return "Arithmetic[" + workspace + "]";
    }
}
