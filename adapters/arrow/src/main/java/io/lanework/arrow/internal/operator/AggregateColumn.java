package io.lanework.arrow.internal.operator;

import io.lanework.aggregate.GroupBy;
import io.lanework.arrow.internal.array.ArrayData;
import io.lanework.arrow.internal.array.Fields;
import io.lanework.arrow.internal.array.PhysicalLayout;
import io.lanework.arrow.internal.key.DictionaryOrder;
import io.lanework.arrow.internal.key.KeyConversions;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.arrow.internal.table.TableColumn;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Selections;
import io.lanework.kernels.internal.column.ColumnData;
import java.lang.foreign.Arena;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Objects;
import java.util.Optional;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate of a grouping, and the Arrow field of its result.
 *
 * @param argument null for the number of rows
 */
public record AggregateColumn(
        Field field, Kind kind, @Nullable TableColumn argument) {
    enum Kind {
        COUNT,
        SUM,
        AVERAGE,
        MIN,
        MAX
    }

    private static final ArrowType LONG = new ArrowType.Int(Long.SIZE, true);
    private static final ArrowType DOUBLE = new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
    private static final int MAX_DIGITS = 38;
    private static final BigInteger MAX_DECIMAL = BigInteger.TEN.pow(MAX_DIGITS).subtract(BigInteger.ONE);

    /** A double holds every integer below this, and every power of ten up to the next. */
    private static final double EXACT_INTEGERS = 0x1p53;

    private static final int EXACT_POWERS_OF_TEN = 22;

    public static AggregateColumn countOfRows() {
        return new AggregateColumn(Field.notNullable("count", LONG), Kind.COUNT, null);
    }

    public static AggregateColumn count(TableColumn column) {
        Field values = column.field;
        while (values.getType() instanceof ArrowType.RunEndEncoded) {
            values = values.getChildren().get(1);
        }
        if (PhysicalLayout.storage(values.getType()) instanceof ArrowType.Union || values.getDictionary() != null) {
            throw new IllegalArgumentException(
                    "column " + column + " keeps its nulls in its children; count the rows, or another column");
        }
        return new AggregateColumn(Field.notNullable("count(" + column.name() + ")", LONG), Kind.COUNT, column);
    }

    public static AggregateColumn sum(TableColumn column) {
        checkNumbers(column);
        ArrowType type = switch (column.columnType()) {
            case FLOAT, DOUBLE -> DOUBLE;
            case INT128 -> decimal(scale(column));
            default -> LONG;
        };
        return of("sum", type, Kind.SUM, column);
    }

    public static AggregateColumn decimalSum(TableColumn column) {
        if (!(column.keyType() instanceof ArrowType.Int || column.keyType() instanceof ArrowType.Decimal)) {
            throw new IllegalArgumentException(
                    "column " + column + " has no decimal sum; name one of integers or decimals");
        }
        return of("sum", decimal(scale(column)), Kind.SUM, column);
    }

    public static AggregateColumn average(TableColumn column) {
        checkNumbers(column);
        return of("average", DOUBLE, Kind.AVERAGE, column);
    }

    public static AggregateColumn extreme(TableColumn column, boolean isMax) {
        ArrowType own = column.keyType();
        ColumnType values = column.columnType();
        ArrowType type = switch (values) {
            case BINARY -> KeyConversions.isText(own) ? ArrowType.LargeUtf8.INSTANCE : ArrowType.LargeBinary.INSTANCE;
            case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
            case INT128 -> Fields.isUnsigned(own) ? decimal(0) : own;
            default -> Fields.isUnsigned(own) ? new ArrowType.Int(values.byteSize() * Byte.SIZE, true) : own;
        };
        return isMax ? of("max", type, Kind.MAX, column) : of("min", type, Kind.MIN, column);
    }

    private static AggregateColumn of(String function, ArrowType type, Kind kind, TableColumn column) {
        return new AggregateColumn(Field.nullable(function + "(" + column.name() + ")", type), kind, column);
    }

    private static void checkNumbers(TableColumn column) {
        ArrowType type = column.keyType();
        if (!(type instanceof ArrowType.Int
                || type instanceof ArrowType.FloatingPoint
                || type instanceof ArrowType.Decimal)) {
            throw new IllegalArgumentException(
                    "column " + column + " has no sum or average; name one of integers, floats or decimals");
        }
    }

    private static int scale(TableColumn column) {
        return column.keyType() instanceof ArrowType.Decimal decimal ? decimal.getScale() : 0;
    }

    private static ArrowType decimal(int scale) {
        return new ArrowType.Decimal(MAX_DIGITS, scale, 128);
    }

    public String name() {
        return field.getName();
    }

    public AggregateColumn named(String other) {
        return new AggregateColumn(Fields.named(field, other), kind, argument);
    }

    GroupBy addTo(GroupBy groups, Call call) {
        TableColumn column = argument;
        if (column == null) {
            return groups.count();
        }
        return switch (kind) {
            case COUNT -> groups.count(column.select(() -> KeyConversions.forCounting(column.array(call), call), call));
            case SUM -> isDecimalSum() ? groups.wideSum(column.values(call)) : groups.sum(column.values(call));
            case AVERAGE -> groups.average(column.values(call));
            case MIN, MAX -> {
                Column values =
                        order(call).map(order -> column.ranks(order, call)).orElseGet(() -> column.values(call));
                yield kind == Kind.MIN ? groups.min(values) : groups.max(values);
            }
        };
    }

    /** The dictionary order in which an extreme is sought. The core then aggregates ranks. */
    private Optional<DictionaryOrder> order(Call call) {
        return kind == Kind.MIN || kind == Kind.MAX ? column().order(call) : Optional.empty();
    }

    private TableColumn column() {
        return Objects.requireNonNull(argument);
    }

    private boolean isDecimalSum() {
        return kind == Kind.SUM && field.getType() instanceof ArrowType.Decimal;
    }

    /** The complaint about a sum that does not fit its type. */
    ArithmeticException overflow() {
        return new ArithmeticException("the sum of column " + column()
                + (isDecimalSum()
                        ? " has more than " + MAX_DIGITS + " digits in some group; ask for its average and its count"
                        : " does not fit in a long in some group; use decimalSum"));
    }

    /** Copies the results to memory that the garbage collector frees. */
    TableColumn toColumn(Column results, Call call) {
        if (isDecimalSum()) {
            Column fits = call.predicates().between(results, MAX_DECIMAL.negate(), MAX_DECIMAL);
            if (((ColumnData) fits).bits().count(0, fits.size()) < results.size() - results.nullCount()) {
                throw overflow();
            }
        }
        Optional<DictionaryOrder> order = order(call);
        Column values = order.map(ranked -> Selections.take(ranked.entries, results, call, call.steps()))
                .orElse(results);
        Field output = order.map(ranked -> ranked.describe(field)).orElse(field);
        ArrayData array = ArrayData.copyOf((ColumnData) values, output, Arena.ofAuto(), call.operation);
        if (kind == Kind.AVERAGE && scale(column()) != 0) {
            applyScale(array, scale(column()), call);
        }
        return TableColumn.of(array);
    }

    /** Turns averages of unscaled decimals into those of their values. A division is used only where it rounds just once. */
    private static void applyScale(ArrayData averages, int scale, Call call) {
        double divisor = Math.pow(10, scale);
        boolean isExact = scale > 0 && scale <= EXACT_POWERS_OF_TEN;
        call.inParallel(averages.rows(), (first, count) -> {
            for (int row = (int) first; row < first + count; row++) {
                if (averages.isValid(row)) {
                    double unscaled = Double.longBitsToDouble(averages.integerAt(row));
                    double average = isExact && Math.abs(unscaled) < EXACT_INTEGERS
                            ? unscaled / divisor
                            : BigDecimal.valueOf(unscaled)
                                    .scaleByPowerOfTen(-scale)
                                    .doubleValue();
                    averages.setInteger(averages.buffer(0), row, Double.doubleToRawLongBits(average));
                }
            }
        });
    }
}
