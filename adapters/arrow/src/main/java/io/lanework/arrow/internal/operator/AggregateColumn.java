package io.lanework.arrow.internal.operator;

import io.lanework.aggregate.GroupBy;
import io.lanework.arrow.internal.array.Fields;
import io.lanework.arrow.internal.array.PhysicalLayout;
import io.lanework.arrow.internal.key.DictionaryOrder;
import io.lanework.arrow.internal.key.KeyConversions;
import io.lanework.arrow.internal.key.KeyTypes;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.arrow.internal.table.TableColumn;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate of a grouping, and the Arrow field of its result.
 *
 * @param arguments none for the number of rows
 * @param function that of the core, for a {@link Kind#STATISTIC}
 * @param scale the digits after the point that a statistic of decimals has
 * @param filters a row counts if all are true for it
 */
public record AggregateColumn(
        Field field,
        Kind kind,
        List<TableColumn> arguments,
        @Nullable CoreFunction function,
        int scale,
        List<Function<Call, Column>> filters) {
    /** Adds a function of one or two columns to a grouping. Of one, it is given the same twice. */
    public interface CoreFunction {
        GroupBy addTo(GroupBy groups, Column x, Column y);
    }

    private AggregateColumn(Field field, Kind kind, TableColumn... arguments) {
        this(field, kind, List.of(arguments), null, 0, List.of());
    }

    enum Kind {
        COUNT,
        DISTINCT,
        SUM,
        /** Gives a double. */
        STATISTIC,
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
        return new AggregateColumn(Field.notNullable("count", LONG), Kind.COUNT);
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

    public static AggregateColumn countDistinct(TableColumn column) {
        column.keyType();
        return new AggregateColumn(
                Field.notNullable("countDistinct(" + column.name() + ")", LONG), Kind.DISTINCT, column);
    }

    public static AggregateColumn sum(TableColumn column) {
        if (column.columnType() != ColumnType.BOOLEAN) {
            checkNumbers(column, "sum");
        }
        ArrowType type = switch (column.columnType()) {
            case FLOAT, DOUBLE -> DOUBLE;
            case INT128 -> decimal(scaleOf(column));
            default -> LONG;
        };
        return of("sum", type, Kind.SUM, column);
    }

    public static AggregateColumn decimalSum(TableColumn column) {
        if (!(column.keyType() instanceof ArrowType.Int || column.keyType() instanceof ArrowType.Decimal)) {
            throw new IllegalArgumentException(
                    "column " + column + " has no decimal sum; name one of integers or decimals");
        }
        return of("sum", decimal(scaleOf(column)), Kind.SUM, column);
    }

    /**
     * A function of numbers that gives a double.
     *
     * @param degree the power with which the result grows with each argument, such as 2 for a variance
     */
    public static AggregateColumn statistic(
            String name, int degree, List<TableColumn> arguments, CoreFunction function) {
        arguments.forEach(column -> checkNumbers(column, name));
        String names = arguments.stream().map(TableColumn::name).collect(Collectors.joining(", ", name + "(", ")"));
        int scale =
                degree * arguments.stream().mapToInt(AggregateColumn::scaleOf).sum();
        return new AggregateColumn(
                Field.nullable(names, DOUBLE), Kind.STATISTIC, arguments, function, scale, List.of());
    }

    public static AggregateColumn extreme(TableColumn column, boolean isMax) {
        ArrowType own = column.keyType();
        ColumnType values = column.columnType();
        ArrowType type = switch (values) {
            case BINARY -> KeyTypes.isText(own) ? ArrowType.LargeUtf8.INSTANCE : ArrowType.LargeBinary.INSTANCE;
            case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
            case INT128 -> Fields.isUnsigned(own) ? decimal(0) : own;
            default -> Fields.isUnsigned(own) ? new ArrowType.Int(values.byteSize() * Byte.SIZE, true) : own;
        };
        return isMax ? of("max", type, Kind.MAX, column) : of("min", type, Kind.MIN, column);
    }

    private static AggregateColumn of(String function, ArrowType type, Kind kind, TableColumn column) {
        return new AggregateColumn(Field.nullable(function + "(" + column.name() + ")", type), kind, column);
    }

    private static void checkNumbers(TableColumn column, String function) {
        ArrowType type = column.keyType();
        if (!(type instanceof ArrowType.Int
                || type instanceof ArrowType.FloatingPoint
                || type instanceof ArrowType.Decimal)) {
            throw new IllegalArgumentException(
                    "column " + column + " has no " + function + "; name one of integers, floats or decimals");
        }
    }

    private static int scaleOf(TableColumn column) {
        return column.keyType() instanceof ArrowType.Decimal decimal ? decimal.getScale() : 0;
    }

    private static ArrowType decimal(int scale) {
        return new ArrowType.Decimal(MAX_DIGITS, scale, 128);
    }

    public String name() {
        return field.getName();
    }

    public AggregateColumn named(String other) {
        return new AggregateColumn(Fields.named(field, other), kind, arguments, function, scale, filters);
    }

    public AggregateColumn filtered(Function<Call, Column> condition) {
        return new AggregateColumn(
                field,
                kind,
                arguments,
                function,
                scale,
                Stream.concat(filters.stream(), Stream.of(condition)).toList());
    }

    /** @param rows those of the columns, if no key tells the core */
    GroupBy addTo(GroupBy groups, OptionalInt rows, Call call) {
        GroupBy extended = !arguments.isEmpty()
                ? addTo(groups, column(), call)
                : rows.isEmpty() ? groups.count() : groups.count(KeyConversions.allFalse(rows.getAsInt(), call));
        for (Function<Call, Column> filter : filters) {
            extended = extended.filter(filter.apply(call));
        }
        return extended;
    }

    private GroupBy addTo(GroupBy groups, TableColumn column, Call call) {
        return switch (kind) {
            case COUNT -> groups.count(column.select(() -> KeyConversions.forCounting(column.array(call), call), call));
            case SUM -> isDecimalSum() ? groups.wideSum(column.values(call)) : groups.sum(column.values(call));
            case DISTINCT -> groups.countDistinct(column.forEquality(call));
            case STATISTIC -> {
                List<ColumnData> values =
                        arguments.stream().map(each -> each.values(call)).toList();
                yield Objects.requireNonNull(function).addTo(groups, values.getFirst(), values.getLast());
            }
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
        return arguments.getFirst();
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

    /** The field of the results, with any order of a dictionary. */
    Field describe(Call call) {
        return order(call).map(ranked -> ranked.describe(field)).orElse(field);
    }

    /** Turns the core's results into the values of the field. */
    Column finish(Column results, Call call) {
        if (isDecimalSum()) {
            Column fits = call.predicates().between(results, MAX_DECIMAL.negate(), MAX_DECIMAL);
            if (((ColumnData) fits).bits().count(0, fits.size()) < results.size() - results.nullCount()) {
                throw overflow();
            }
        }
        return scale != 0
                ? KeyConversions.map((ColumnData) results, ColumnType.DOUBLE, this::applyScale, call)
                : order(call)
                        .map(ranked -> Column.ofDictionary(results, ranked.entries))
                        .orElse(results);
    }

    /** Turns statistics of unscaled decimals into those of their values. A division is used only where it rounds just once. */
    private void applyScale(long[] bits, int count) {
        double divisor = Math.pow(10, scale);
        boolean isExact = scale > 0 && scale <= EXACT_POWERS_OF_TEN;
        for (int i = 0; i < count; i++) {
            double unscaled = Double.longBitsToDouble(bits[i]);
            if (Double.isFinite(unscaled)) {
                double scaled = isExact && Math.abs(unscaled) < EXACT_INTEGERS
                        ? unscaled / divisor
                        : BigDecimal.valueOf(unscaled).scaleByPowerOfTen(-scale).doubleValue();
                bits[i] = Double.doubleToRawLongBits(scaled);
            }
        }
    }
}
