package io.lanework.kernels.internal.predicate;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.select.Outputs;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes a boolean column a batch at a time, in SQL's logic of true, false and null.
 *
 * @param conditions flat boolean columns. A row for which one is not true is false, and need not be tested.
 */
public record PredicateScan(
        List<ColumnData> inputs, List<ColumnData> conditions, SegmentAllocator allocator, Operation operation) {
    private static final int WORDS = Segments.BATCH / Long.SIZE;

    // Rows are picked for a test if fewer than one in so many are left. Vectors pass over numbers so quickly that it
    // seldom pays there.
    private static final int SPARSE_NUMBERS = 12;
    private static final int SPARSE_STRINGS = 2;

    /** Testing so many strings where they lie is quicker than fetching one by its code. */
    private static final int STRING_ENTRIES_PER_ROW = 3;

    /** One worker's verdicts. */
    private interface Logic {
        /**
         * Sets a bit in {@code known} for each row that is not null. Only for those does {@code truth} count.
         *
         * @param left the rows that matter, unless all do
         */
        void decide(int firstRow, int count, long @Nullable [] left, long[] truth, long[] known);
    }

    /**
     * Runs a test. A row is null where an input is.
     *
     * @param othersAreNull whether a row that fails the test is null too, as it is beside a null constant
     */
    public Column test(RowTest.Source source, boolean negated, boolean othersAreNull) {
        List<Bitmap> validities = new ArrayList<>(inputs.size());
        for (ColumnData input : inputs) {
            if (input.validity() != null) {
                validities.add(input.validity());
            }
        }
        return run(othersAreNull || !validities.isEmpty(), () -> {
            RowTest test = source.open(operation);
            RowsLeft rowsLeft =
                    new RowsLeft(conditions.isEmpty() ? 0 : inputs.getFirst().size());
            int sparse = inputs.getFirst().type() == ColumnType.BINARY
                            && inputs.getFirst().dictionaryOrNull() == null
                    ? SPARSE_STRINGS
                    : SPARSE_NUMBERS;
            return (firstRow, count, left, truth, known) -> {
                if (left != null && Bitmap.count(left, WORDS) * sparse < count) {
                    System.arraycopy(left, 0, truth, 0, WORDS);
                    rowsLeft.keepPassing(test, firstRow, count, truth);
                } else {
                    test.test(firstRow, null, count, truth);
                }
                if (!validities.isEmpty()) {
                    Bitmap.readAll(validities, firstRow, count, known);
                } else if (othersAreNull) {
                    Arrays.fill(known, -1);
                }
                for (int i = 0; (negated || othersAreNull) && i < WORDS; i++) {
                    known[i] &= othersAreNull ? truth[i] : -1;
                    truth[i] = negated ? ~truth[i] : truth[i];
                }
            };
        });
    }

    /**
     * As {@link #test(RowTest.Source, boolean, boolean)}, for a test of the only input that looks at each value by itself. Of a dictionary it tests
     * all entries, since finding those in use would take longer.
     */
    public Column testValues(Function<ColumnData, RowTest.Source> test, boolean negated, boolean othersAreNull) {
        ColumnData column = inputs.getFirst();
        ColumnData entries = column.entries();
        int entriesPerRow = column.type() == ColumnType.BINARY ? STRING_ENTRIES_PER_ROW : 1;
        if (column.dictionaryOrNull() == null || entries.size() == 0 || entries.size() > entriesPerRow * rowsLeft()) {
            return test(test.apply(column), negated, othersAreNull);
        }
        PredicateScan scan = new PredicateScan(
                List.of(entries), List.of(), (bytes, _) -> operation.memory.allocate(bytes), operation);
        return test(
                CodeSet.test(column, (ColumnData) scan.test(test.apply(entries), false, false)),
                negated,
                othersAreNull);
    }

    /** At least the rows that the conditions leave. */
    private long rowsLeft() {
        int rows = inputs.getFirst().size();
        return conditions.isEmpty() ? rows : conditions.getLast().bits().count(0, rows);
    }

    public Column isNull(boolean negated) {
        return run(false, () -> (firstRow, count, _, truth, _) -> {
            readValidity(inputs.getFirst(), firstRow, count, truth);
            for (int i = 0; !negated && i < WORDS; i++) {
                truth[i] = ~truth[i];
            }
        });
    }

    public Column not() {
        ColumnData input = inputs.getFirst();
        return run(input.validity() != null, () -> (firstRow, count, _, truth, known) -> {
            input.bits().read(firstRow, count, truth);
            readValidity(input, firstRow, count, known);
            for (int i = 0; i < WORDS; i++) {
                truth[i] = ~truth[i];
            }
        });
    }

    /** Gives AND, in which false decides whatever the others are; or OR, in which true does. */
    public Column combine(boolean deciding) {
        long flip = deciding ? 0 : -1;
        return run(inputs.stream().anyMatch(input -> input.validity() != null), () -> {
            long[] values = new long[WORDS];
            long[] present = new long[WORDS];
            return (firstRow, count, _, truth, known) -> {
                Arrays.fill(truth, 0); // the rows that are decided, until the end
                Arrays.fill(known, -1);
                for (ColumnData input : inputs) {
                    input.bits().read(firstRow, count, values);
                    readValidity(input, firstRow, count, present);
                    for (int i = 0; i < WORDS; i++) {
                        truth[i] |= (values[i] ^ flip) & present[i];
                        known[i] &= present[i];
                    }
                }
                for (int i = 0; i < WORDS; i++) {
                    known[i] |= truth[i];
                    truth[i] ^= flip;
                }
            };
        });
    }

    private static void readValidity(ColumnData column, int firstRow, int count, long[] words) {
        if (column.validity() == null) {
            Arrays.fill(words, -1);
        } else {
            column.validity().read(firstRow, count, words);
        }
    }

    private Column run(boolean mayBeNull, Supplier<Logic> newLogic) {
        int rows = inputs.getFirst().size();
        List<Bitmap> filters = new ArrayList<>();
        List<ColumnData> all = new ArrayList<>(inputs);
        for (ColumnData condition : conditions) {
            filters.addAll(condition.trueRows());
            all.add(condition);
        }
        Outputs outputs = new Outputs(allocator, all, operation.workspace);
        long bytes = Math.ceilDiv(rows, Long.SIZE) * (long) Long.BYTES;
        MemorySegment values = outputs.allocate(bytes);
        MemorySegment validity = mayBeNull ? outputs.allocate(bytes) : MemorySegment.NULL;
        operation.workers.forEachChunk(rows, operation.workers.countFor(rows), (_, from, to) -> {
            Logic logic = newLogic.get();
            long[] truth = new long[WORDS];
            long[] known = new long[WORDS];
            long[] left = filters.isEmpty() ? null : new long[WORDS];
            operation.workers.forEachBatch(from, to, (first, count) -> {
                if (left == null) {
                    logic.decide((int) first, count, null, truth, known);
                } else {
                    decideLeft(logic, filters, (int) first, count, left, truth, known);
                }
                int words = Math.ceilDiv(count, Long.SIZE);
                if (mayBeNull) {
                    for (int i = 0; i < WORDS; i++) {
                        truth[i] &= known[i];
                    }
                    Segments.copy(known, 0, validity, Segments.LONG, first / Byte.SIZE, words);
                }
                truth[words - 1] &= -1L >>> -count;
                Segments.copy(truth, 0, values, Segments.LONG, first / Byte.SIZE, words);
            });
        });
        return ColumnData.ofBits(values, 0, rows, mayBeNull ? new Bitmap(validity, 0) : null);
    }

    private static void decideLeft(
            Logic logic, List<Bitmap> filters, int firstRow, int count, long[] left, long[] truth, long[] known) {
        Arrays.fill(left, 0);
        if (Bitmap.readAll(filters, firstRow, count, left) > 0) {
            logic.decide(firstRow, count, left, truth, known);
        }
        for (int i = 0; i < WORDS; i++) {
            truth[i] &= left[i];
            known[i] |= ~left[i];
        }
    }
}
