package io.lanework.kernels.internal.predicate;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.util.Arrays;
import java.util.List;

/** One worker's test of rows, with no regard to their nulls. */
public interface RowTest {
    /** Sets the bit of each row of a batch that passes, and clears the others. Bits past the batch mean nothing. */
    void test(int firstRow, int count, long[] bits);

    /** How a value lies to another. */
    enum Order {
        LESS,
        EQUAL,
        GREATER
    }

    /** Makes the test for each worker. */
    interface Source {
        Source NO_ROW = _ -> (_, _, bits) -> Arrays.fill(bits, 0);

        RowTest open(Operation operation);

        /** Passes the rows that any of {@code sources} does. */
        static Source anyOf(List<Source> sources) {
            return operation -> {
                List<RowTest> tests =
                        sources.stream().map(source -> source.open(operation)).toList();
                long[] passed = new long[Segments.BATCH / Long.SIZE];
                return (firstRow, count, bits) -> {
                    Arrays.fill(bits, 0);
                    for (RowTest test : tests) {
                        test.test(firstRow, count, passed);
                        for (int i = 0; i < bits.length; i++) {
                            bits[i] |= passed[i];
                        }
                    }
                };
            };
        }
    }
}
