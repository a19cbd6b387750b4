package io.lanework.bench.cliffs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.lanework.kernels.Column;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The keys of one side, as native columns for Lanework and as plain values for checking its answers. */
final class Side {
    private static final int FILLER_BYTES = 56;

    final long[] keys;
    final Column numbers;
    private final BitSet present = new BitSet();
    private final boolean fillerFirst;
    private final Arena arena;
    private final Map<String, Object> kept = new HashMap<>();

    Side(long[] keys, IntPredicate isNull, boolean fillerFirst, Arena arena) {
        this.keys = keys;
        this.fillerFirst = fillerFirst;
        this.arena = arena;
        IntStream.range(0, keys.length).filter(isNull.negate()).forEach(present::set);
        numbers = withNulls(column("keys", row -> keys[row]));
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

    /** Makes something once, since several operations need it and large sides are slow to go through. */
    @SuppressWarnings("unchecked") // a name stands for one type
    <T> T kept(String name, Supplier<T> maker) {
        Object value = kept.get(name);
        if (value == null) {
            value = maker.get();
            kept.put(name, value);
        }
        return (T) value;
    }

    /** The rows of each key, nulls aside. */
    Long2IntMap counts() {
        return kept("counts", () -> {
            Long2IntOpenHashMap rows = new Long2IntOpenHashMap(rows() / 4);
            presentRows().forEach(row -> rows.addTo(keys[row], 1));
            return rows;
        });
    }

    /** The key with so many before it in order, nulls aside. */
    long keyOfRank(int rank) {
        return kept(
                "sorted",
                () -> presentRows().mapToLong(row -> keys[row]).sorted().toArray())[rank];
    }

    /** A further column, without nulls. */
    Column column(String name, IntToLongFunction values) {
        return kept(name, () -> {
            MemorySegment longs = arena.allocate(JAVA_LONG, rows());
            for (int row = 0; row < rows(); row++) {
                longs.setAtIndex(JAVA_LONG, row, values.applyAsLong(row));
            }
            return Column.ofLongs(longs);
        });
    }

    Column rowNumbers() {
        return column("row numbers", row -> row);
    }

    /** Strings of 8 to 23 bytes, to be returned. */
    Column words() {
        return kept("words", () -> {
            int[] offsets = new int[rows() + 1];
            for (int row = 0; row < rows(); row++) {
                offsets[row + 1] = offsets[row] + 8 + (Long.hashCode(keys[row]) & 15);
            }
            return Column.ofBinary(
                    arena.allocateFrom(JAVA_INT, offsets),
                    arena.allocate(offsets[rows()]).fill((byte) 'w'));
        });
    }

    /** As many random row ids as there are rows. */
    MemorySegment randomRows() {
        return kept(
                "random rows",
                () -> arena.allocateFrom(
                        JAVA_INT,
                        new SplittableRandom(1).ints(rows(), 0, rows()).toArray()));
    }

    /** The keys as strings of 64 bytes, which sort as the numbers do. */
    Column strings() {
        return kept("strings", () -> {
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
            return withNulls(Column.ofBinary(arena.allocateFrom(JAVA_INT, offsets), data));
        });
    }

    /** Room for a long and a word of each row, which all operations share. */
    MemorySegment output() {
        return kept("output", () -> arena.allocate(40L * rows(), Long.BYTES));
    }

    private Column withNulls(Column column) {
        return nulls() == 0
                ? column
                : column.withValidity(
                        arena.allocateFrom(JAVA_BYTE, Arrays.copyOf(present.toByteArray(), rows() / 8 + 1)), 0);
    }
}
