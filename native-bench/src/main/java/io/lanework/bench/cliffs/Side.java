package io.lanework.bench.cliffs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.lanework.kernels.Column;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The keys of one side, as native columns for Lanework and as plain values for checking its answers. */
final class Side {
    private static final int FILLER_BYTES = 56;

    final long[] keys;
    final Column numbers;
    private final BitSet present = new BitSet();
    private final boolean fillerFirst;
    private final Arena arena;
    private @Nullable Column strings;
    private @Nullable Map<Long, Integer> counts;

    Side(long[] keys, IntPredicate isNull, boolean fillerFirst, Arena arena) {
        this.keys = keys;
        this.fillerFirst = fillerFirst;
        this.arena = arena;
        IntStream.range(0, keys.length).filter(isNull.negate()).forEach(present::set);
        numbers = withNulls(column(row -> keys[row]));
    }

    int rows() {
        return keys.length;
    }

    int nulls() {
        return rows() - present.cardinality();
    }

    IntStream presentRows() {
        return present.stream();
    }

    /** The rows of each key, nulls aside. */
    Map<Long, Integer> counts() {
        if (counts == null) {
            Map<Long, Integer> rows = new HashMap<>();
            presentRows().forEach(row -> rows.merge(keys[row], 1, Integer::sum));
            counts = rows;
        }
        return counts;
    }

    /** A further column, without nulls. */
    Column column(IntToLongFunction values) {
        return Column.ofLongs(arena.allocateFrom(
                JAVA_LONG, IntStream.range(0, rows()).mapToLong(values).toArray()));
    }

    /** The keys as strings of 64 bytes, which sort as the numbers do. */
    Column strings() {
        if (strings == null) {
            int length = FILLER_BYTES + Long.BYTES;
            MemorySegment data = arena.allocate((long) rows() * length).fill((byte) '/');
            for (int row = 0; row < rows(); row++) {
                data.set(
                        JAVA_LONG_UNALIGNED,
                        (long) row * length + (fillerFirst ? FILLER_BYTES : 0),
                        Long.reverseBytes(keys[row] ^ Long.MIN_VALUE));
            }
            int[] offsets = IntStream.rangeClosed(0, rows())
                    .map(row -> Math.multiplyExact(row, length))
                    .toArray();
            strings = withNulls(Column.ofBinary(arena.allocateFrom(JAVA_INT, offsets), data));
        }
        return strings;
    }

    MemorySegment newInts() {
        return arena.allocate(JAVA_INT, rows());
    }

    private Column withNulls(Column column) {
        return nulls() == 0
                ? column
                : column.withValidity(
                        arena.allocateFrom(JAVA_BYTE, Arrays.copyOf(present.toByteArray(), rows() / 8 + 1)), 0);
    }
}
