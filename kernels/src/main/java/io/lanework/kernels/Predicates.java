package io.lanework.kernels;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.predicate.ColumnComparer;
import io.lanework.kernels.internal.predicate.Constants;
import io.lanework.kernels.internal.predicate.PredicateScan;
import io.lanework.kernels.internal.predicate.RowTest;
import io.lanework.kernels.internal.predicate.RowTest.Order;
import io.lanework.kernels.internal.predicate.StringEquality;
import io.lanework.kernels.internal.predicate.StringTests;
import io.lanework.kernels.internal.predicate.Substring;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Tests the rows of columns. Each method runs at once, and returns a boolean column for {@link Selections#filter}, a join's or a
 * grouping's {@code restrict}, or a further test. An instance is immutable, and says only where results go and which threads work.
 *
 * {@snippet :
 * Predicates is = Predicates.into(arena).using(workspace);
 * Column wanted = is.and(is.between(price, 10, 20), is.not(is.startsWith(name, "x")));
 * }
 *
 * <p><b>Nulls</b> follow SQL: a test of a null, or against a null constant, is null, and a filter drops such a row. The {@link
 * Column#values} of a result are the bitmap of its true rows, from bit 0.
 *
 * <p><b>Constants</b> are a {@link Number} for a column of numbers, a {@link String} in UTF-8 or a {@code byte[]} for a binary one, and a
 * {@link Boolean} for a boolean one. Integers compare exactly with any number, so that none equals 0.5. For floats, the constant is rounded to
 * the column's type. <b>Two columns</b> must have the same size, and the same type unless both are integers of up to 8 bytes. Anything
 * else is an {@link IllegalArgumentException}.
 *
 * <p>A <b>dictionary</b> is tested against constants once for each entry, and then by its codes.
 *
 * <p><b>Order</b> is that of a join: integers are signed, strings go by unsigned bytes, the two zeros are equal, and so are all NaNs, which
 * are greater than any other float.
 */
public final class Predicates {

    private final SegmentAllocator allocator;
    private final Workspace workspace;
    private final List<Column> conditions;

    private Predicates(SegmentAllocator allocator, Workspace workspace, List<Column> conditions) {
        this.conditions = conditions;
        this.allocator = Objects.requireNonNull(allocator, "allocator");
        this.workspace = Objects.requireNonNull(workspace, "workspace");
    }

    /** {@return tests on the calling thread, whose results lie in memory from {@code allocator}} Each takes one or two bits a row, in whole longs. */
    public static Predicates into(SegmentAllocator allocator) {
        return new Predicates(allocator, Workspace.temporary(), List.of());
    }

    /** {@return these tests, with the threads and the scratch memory of {@code workspace}} */
    public Predicates using(Workspace workspace) {
        return new Predicates(allocator, workspace, conditions);
    }

    /**
     * {@return these tests, on only the rows for which a boolean column is true} Every other row is false in their results, so each is {@code
     * condition IS TRUE AND test}. The fewer rows are left, the less a test costs. A further {@code where} narrows them further.
     *
     * @throws IllegalArgumentException from a test, unless {@code condition} is a boolean column of the size of what is tested
     */
    public Predicates where(Column condition) {
        List<Column> more = new ArrayList<>(conditions);
        more.add(Objects.requireNonNull(condition, "condition"));
        return new Predicates(allocator, workspace, more);
    }

    /** {@return whether each row is equal to {@code operand}} That is a constant or a column. */
    public Column equal(Column column, @Nullable Object operand) {
        return compare(column, Order.EQUAL, operand, false);
    }

    /** {@return whether each row is not equal to {@code operand}} That is a constant or a column. */
    public Column notEqual(Column column, @Nullable Object operand) {
        return compare(column, Order.EQUAL, operand, true);
    }

    /** {@return whether each row is less than {@code operand}} That is a constant or a column. */
    public Column less(Column column, @Nullable Object operand) {
        return compare(column, Order.LESS, operand, false);
    }

    /** {@return whether each row is at most {@code operand}} That is a constant or a column. */
    public Column lessOrEqual(Column column, @Nullable Object operand) {
        return compare(column, Order.GREATER, operand, true);
    }

    /** {@return whether each row is greater than {@code operand}} That is a constant or a column. */
    public Column greater(Column column, @Nullable Object operand) {
        return compare(column, Order.GREATER, operand, false);
    }

    /** {@return whether each row is at least {@code operand}} That is a constant or a column. */
    public Column greaterOrEqual(Column column, @Nullable Object operand) {
        return compare(column, Order.LESS, operand, true);
    }

    /** {@return whether each row lies from the constant {@code low} to the constant {@code high}, both included} */
    public Column between(Column column, @Nullable Object low, @Nullable Object high) {
        Function<ColumnData, RowTest.Source> outside = values -> low == null
                ? compare(values, Order.GREATER, high)
                : high == null ? compare(values, Order.LESS, low) : Constants.outside(values, low, high);
        return scan(List.of(column), scan -> scan.testValues(outside, true, low == null || high == null));
    }

    /**
     * {@return whether each row equals one of some constants} If one of them is null, a row that equals no other is null. The column is read once, however many there are. */
    public Column in(Column column, @Nullable Object... constants) {

        List<Object> values = new ArrayList<>();
        for (Object constant : constants) {
            if (constant != null) {
                values.add(constant);
            }
        }
        return scan(
                List.of(column),
                scan -> scan.testValues(
                        rows -> Constants.equalsAny(rows, values, scan.operation()),
                        false,
                        values.size() < constants.length));
    }

    /** {@return whether each row is null} The result has no nulls. */
    public Column isNull(Column column) {
        return scan(List.of(column), scan -> scan.isNull(false));
    }

    /** {@return whether each row has a value} The result has no nulls. */
    public Column isNotNull(Column column) {
        return scan(List.of(column), scan -> scan.isNull(true));
    }

    /** {@return whether each row of a binary column starts with a {@code String} or a {@code byte[]}} */
    public Column startsWith(Column column, Object prefix) {
        byte[] bytes = Constants.bytes(Objects.requireNonNull(prefix, "prefix"));
        return testStrings(column, strings -> StringEquality.test(strings, StringEquality.Part.START, bytes));
    }

    /** {@return whether each row of a binary column ends with a {@code String} or a {@code byte[]}} */
    public Column endsWith(Column column, Object suffix) {
        byte[] bytes = Constants.bytes(Objects.requireNonNull(suffix, "suffix"));
        return testStrings(column, strings -> StringEquality.test(strings, StringEquality.Part.END, bytes));
    }

    /**
     * {@return whether each row of a binary column holds all {@code parts}, one after another} That is SQL's {@code LIKE '%a%b%'}. Each part
     * is a {@code String} or a {@code byte[]}, in which no character is special. The time is linear in the bytes of the column.
     */
    public Column contains(Column column, Object... parts) {
        List<Substring> patterns = List.of(parts).stream()
                .map(Constants::bytes)
                .filter(bytes -> bytes.length > 0)
                .map(Substring::new)
                .toList();
        return testStrings(column, strings -> StringTests.contains(strings, patterns));
    }

    /** {@return for each row, false if one of some boolean columns is false; or else null if one is null; or else true} */
    public Column and(Column... conditions) {
        return onBooleans(conditions, scan -> scan.combine(false));
    }

    /** {@return for each row, true if one of some boolean columns is true; or else null if one is null; or else false} */
    public Column or(Column... conditions) {
        return onBooleans(conditions, scan -> scan.combine(true));
    }

    /** {@return the opposite of each row of a boolean column} A null stays null. */
    public Column not(Column condition) {
        return onBooleans(new Column[] {condition}, PredicateScan::not);
    }

    private Column compare(Column column, Order order, @Nullable Object operand, boolean negated) {
        if (operand instanceof Column other) {
            return scan(
                    List.of(column, other),
                    scan -> scan.test(
                            ColumnComparer.rowByRow(
                                    scan.inputs().getFirst(),
                                    order,
                                    scan.inputs().getLast()),
                            negated,
                            false));
        }
        return scan(
                List.of(column),
                scan -> scan.testValues(values -> compare(values, order, operand), negated, operand == null));
    }

    private static RowTest.Source compare(ColumnData column, Order order, @Nullable Object constant) {
        return constant == null ? RowTest.Source.NO_ROW : Constants.compare(column, order, constant);
    }

    private Column testStrings(Column column, Function<ColumnData, RowTest.Source> test) {
        return scan(List.of(column), scan -> {
            scan.inputs().getFirst().checkType("column", ColumnType.BINARY);
            return scan.testValues(test, false, false);
        });
    }

    private Column onBooleans(Column[] conditions, Function<PredicateScan, Column> logic) {
        if (conditions.length == 0) {
            throw new IllegalArgumentException("conditions is empty; pass at least one boolean column");
        }
        return scan(List.of(conditions), scan -> {
            scan.inputs().forEach(condition -> condition.checkType("a condition", ColumnType.BOOLEAN));
            scan.inputs().replaceAll(condition -> condition.flat(scan.operation()));
            return logic.apply(scan);
        });
    }

    private Column scan(List<Column> columns, Function<PredicateScan, Column> work) {
        try (Operation operation = Operation.begin(workspace)) {
            List<ColumnData> inputs = new ArrayList<>(columns.size());
            for (Column column : columns) {
                inputs.add(ColumnData.openEncoded("column", column, operation));
                if (column.size() != inputs.getFirst().size()) {
                    throw new IllegalArgumentException("the columns have "
                            + inputs.getFirst().size() + " and " + column.size() + " rows; slice them to one size");
                }
            }
            List<ColumnData> filters = new ArrayList<>(conditions.size());
            for (Column condition : conditions) {
                filters.add(ColumnData.condition(
                        "the condition of where",
                        ColumnData.open("the condition of where", condition, operation),
                        inputs.getFirst().size()));
            }
            return work.apply(new PredicateScan(inputs, filters, allocator, operation));
        }
    }

    @Override
    public String toString() {
        return "Predicates[" + workspace + "]";
    }
}
