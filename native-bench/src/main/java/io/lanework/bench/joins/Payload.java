package io.lanework.bench.joins;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** The columns that a join returns of each side, and how its consumer adds them up. */
public enum Payload {
    /** An int below a million, which the consumer fetches from an array by its row id. */
    FETCHED_INT(1),
    /** An int below a million, as in the next two. */
    INT(1),
    THREE_INTS(3),
    EIGHT_INTS(8),
    /** An int with 32 random bits. */
    FULL_INT(1),
    /** A long with 36 random bits, so that its sum does not overflow. */
    LONG(1),
    /** 20 random letters, of which the consumer adds the length and the first. */
    STRING(1);

    private static final int STRING_BYTES = 20;

    private final int columns;

    Payload(int columns) {
        this.columns = columns;
    }

    List<Column> columns(int rows, SplittableRandom random, Arena arena) {
        return Stream.generate(() -> switch (this) {
                    case FETCHED_INT, INT, THREE_INTS, EIGHT_INTS ->
                        KeyForm.ints(rows, _ -> random.nextInt(1_000_000), arena);
                    case FULL_INT -> KeyForm.ints(rows, _ -> random.nextInt(), arena);
                    case LONG -> KeyForm.longs(rows, _ -> random.nextLong() >> 28, arena);
                    case STRING -> letters(rows, random, arena);
                })
                .limit(columns)
                .toList();
    }

    private static Column letters(int rows, SplittableRandom random, Arena arena) {
        MemorySegment data = arena.allocate((long) rows * STRING_BYTES);
        for (long at = 0; at < data.byteSize(); at++) {
            data.set(ValueLayout.JAVA_BYTE, at, (byte) ('a' + random.nextInt(26)));
        }
        return Column.ofBinary(
                KeyForm.ints(rows + 1, row -> Math.multiplyExact(row, STRING_BYTES), arena)
                        .values(),
                data);
    }

    /** What one value adds to the sum, in SQL. */
    String term(String column) {
        return this == STRING ? "strlen(" + column + ") + ascii(" + column + ")" : column;
    }

    /** What one row adds to the sum. */
    static long term(Column column, int row) {
        return switch (column.type()) {
            case INT -> column.values().getAtIndex(ValueLayout.JAVA_INT, row);
            case LONG -> column.values().getAtIndex(ValueLayout.JAVA_LONG, row);
            default -> STRING_BYTES + column.data().get(ValueLayout.JAVA_BYTE, (long) row * STRING_BYTES);
        };
    }

    /** Adds up a batch of an output column. */
    static long sum(Column column) {
        return column.type() == ColumnType.INT
                ? sumInts(column)
                : column.type() == ColumnType.LONG ? sumLongs(column) : sumStrings(column);
    }

    private static long sumInts(Column column) {
        MemorySegment values = column.values();
        long sum = 0;
        for (int i = 0; i < column.size(); i++) {
            sum += values.getAtIndex(ValueLayout.JAVA_INT, i);
        }
        return sum;
    }

    private static long sumLongs(Column column) {
        MemorySegment values = column.values();
        long sum = 0;
        for (int i = 0; i < column.size(); i++) {
            sum += values.getAtIndex(ValueLayout.JAVA_LONG, i);
        }
        return sum;
    }

    private static long sumStrings(Column column) {
        MemorySegment offsets = column.values();
        MemorySegment data = column.data();
        long sum = 0;
        for (int i = 0; i < column.size(); i++) {
            int start = offsets.getAtIndex(ValueLayout.JAVA_INT, i);
            sum += offsets.getAtIndex(ValueLayout.JAVA_INT, i + 1L) - start + data.get(ValueLayout.JAVA_BYTE, start);
        }
        return sum;
    }
}
