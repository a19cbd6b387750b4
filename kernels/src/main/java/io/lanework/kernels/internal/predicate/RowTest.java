package io.lanework.kernels.internal.predicate;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One worker's test of rows, with no regard to their nulls. */
public interface RowTest {
    /**
     * Sets bit {@code i} if row {@code firstRow + picks[i]} passes, and otherwise clears it. Bits from {@code count} on mean nothing.
     *
     * @param picks null for consecutive rows
     */
    void test(int firstRow, int @Nullable [] picks, int count, long[] bits);

    /** How a value lies to another. */
    enum Order {
        LESS,
        EQUAL,
        GREATER
    }

    /** Makes the test for each worker. */
    interface Source {
        Source NO_ROW = _ -> (_, _, _, bits) -> Arrays.fill(bits, 0);

        RowTest open(Operation operation);

        /** Passes the rows that any of {@code sources} does. */
        static Source anyOf(List<Source> sources) {
            return operation -> {
                List<RowTest> tests =
                        sources.stream().map(source -> source.open(operation)).toList();
                long[] passed = new long[Segments.BATCH / Long.SIZE];
                return (firstRow, picks, count, bits) -> {
                    Arrays.fill(bits, 0);
                    for (RowTest test : tests) {
                        test.test(firstRow, picks, count, passed);
                        for (int i = 0; i < passed.length; i++) {
                            bits[i] |= passed[i];
                        }
                    }
                };
            };
        }

        /** Passes the rows that this does not. */
        default Source negated() {
            return operation -> {
                RowTest test = open(operation);
                return (firstRow, picks, count, bits) -> {
                    test.test(firstRow, picks, count, bits);
                    for (int i = 0; i < bits.length; i++) {
                        bits[i] = ~bits[i];
                    }
                };
            };
        }
    }
}
