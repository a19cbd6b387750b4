package io.lanework.kernels.internal.predicate;

import io.lanework.kernels.Column;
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
import java.util.function.Supplier;

/** Makes a boolean column a batch at a time, in SQL's logic of true, false and null. */
public record PredicateScan(List<ColumnData> inputs, SegmentAllocator allocator, Operation operation) {
    private static final int WORDS = Segments.BATCH / Long.SIZE;

    /** One worker's verdicts. */
    private interface Logic {
        /** Sets a bit in {@code known} for each row that is not null. Only for those does {@code truth} count. */
        void decide(int firstRow, int count, long[] truth, long[] known);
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
            return (firstRow, count, truth, known) -> {
                test.test(firstRow, count, truth);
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

    public Column isNull(boolean negated) {
        return run(false, () -> (firstRow, count, truth, _) -> {
            readValidity(inputs.getFirst(), firstRow, count, truth);
            for (int i = 0; !negated && i < WORDS; i++) {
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
            return (firstRow, count, truth, known) -> {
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
        Outputs outputs = new Outputs(allocator, inputs, operation.workspace);
        long bytes = Math.ceilDiv(rows, Long.SIZE) * (long) Long.BYTES;
        MemorySegment values = outputs.allocate(bytes);
        MemorySegment validity = mayBeNull ? outputs.allocate(bytes) : MemorySegment.NULL;
        operation.workers.forEachChunk(rows, operation.workers.countFor(rows), (_, from, to) -> {
            Logic logic = newLogic.get();
            long[] truth = new long[WORDS];
            long[] known = new long[WORDS];
            operation.workers.forEachBatch(from, to, (first, count) -> {
                logic.decide((int) first, count, truth, known);
                int words = Math.ceilDiv(count, Long.SIZE);
                if (mayBeNull) {
                    for (int i = 0; i < WORDS; i++) {
                        truth[i] &= known[i];
                    }
                    MemorySegment.copy(known, 0, validity, Segments.LONG, first / Byte.SIZE, words);
                }
                truth[words - 1] &= -1L >>> -count;
                MemorySegment.copy(truth, 0, values, Segments.LONG, first / Byte.SIZE, words);
            });
        });
        return ColumnData.ofBits(values, 0, rows, mayBeNull ? new Bitmap(validity, 0) : null);
    }
}
