package io.lanework.kernels.internal.predicate;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.ColumnWindow;
import io.lanework.kernels.internal.column.Int128;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.key.FloatFormat;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Comparisons of two columns, row by row. */
public final class ColumnTests {
    private ColumnTests() {}

    public static RowTest.Source compare(ColumnData a, RowTest.Order order, ColumnData b) {
        if (a.type() != b.type() && !(ColumnData.isInteger(a.type()) && ColumnData.isInteger(b.type()))) {
            throw new IllegalArgumentException("the columns have the types " + a.type() + " and " + b.type()
                    + ", which cannot be compared; convert one to the type of the other");
        }
        if (order == RowTest.Order.GREATER) {
            return compare(b, RowTest.Order.LESS, a);
        }
        return switch (a.type()) {
            case BINARY -> StringTests.compare(a, order, b);
            case INT128 -> _ -> (row, count, bits) -> compareWide(a, order, b, row, count, bits);
            default -> operation -> ofNumbers(a, order, b, operation);
        };
    }

    private static RowTest ofNumbers(ColumnData a, RowTest.Order order, ColumnData b, Operation operation) {
        boolean asTheyLie = a.laneWidth() == b.laneWidth() && FloatFormat.of(a.type()) == null;
        KernelDispatch<Comparer> kernel = Comparer.of(asTheyLie ? a.laneWidth() : Long.BYTES);
        Keys left = asTheyLie ? Keys.of(new ColumnWindow(a, operation)) : Keys.asLongs(a, operation);
        Keys right = asTheyLie ? Keys.of(new ColumnWindow(b, operation)) : Keys.asLongs(b, operation);
        return (row, count, bits) -> {
            long firstOfA = left.reader.read(row, count);
            long firstOfB = right.reader.read(row, count);
            if (order == RowTest.Order.LESS) {
                kernel.pick(count).less(left.memory, firstOfA, right.memory, firstOfB, count, bits);
            } else {
                kernel.pick(count).equal(left.memory, firstOfA, right.memory, firstOfB, count, bits);
            }
        };
    }

    /** Signed integers in native memory that are equal, and ordered, as a column's values are. */
    private record Keys(MemorySegment memory, Reader reader) {
        interface Reader {
            /** Makes a batch readable, and returns the index of its first key. */
            long read(int firstRow, int count);
        }

        static Keys of(ColumnWindow window) {
            return new Keys(window.memory(), window::read);
        }

        static Keys asLongs(ColumnData column, Operation operation) {
            KeyBatch batch = new KeyBatch(column.size());
            MemorySegment longs = operation.memory.allocate((long) batch.rows.length * Long.BYTES);
            FloatFormat floats = FloatFormat.of(column.type());
            return new Keys(longs, (firstRow, count) -> {
                batch.selectFrom(firstRow, count);
                batch.load(column);
                if (floats != null) {
                    floats.toOrdered(batch.values, count, false);
                }
                batch.store(ColumnType.LONG, longs, 0);
                return 0;
            });
        }
    }

    private static void compareWide(ColumnData a, RowTest.Order order, ColumnData b, int row, int count, long[] bits) {
        int wanted = order == RowTest.Order.LESS ? -1 : 0;
        Arrays.fill(bits, 0);
        for (int i = 0; i < count; i++) {
            int sign = Integer.signum(Int128.read(a.values(), row + i).compareTo(Int128.read(b.values(), row + i)));
            bits[i >>> 6] |= (sign == wanted ? 1L : 0L) << i;
        }
    }
}
