package io.lanework.bench.joins;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lanework.kernels.Column;
import it.unimi.dsi.fastutil.HashCommon;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The columns that stand for a workload's keys. */
public enum KeyForm {
    INT,
    LONG,
    /** The two halves of the key. */
    TWO_INTS,
    /** Two random 64-bit values, of which neither alone tells the build rows apart. */
    TWO_LONGS,
    /** A prefix and the key in base 36: about 18 bytes. */
    STRINGS;

    /** Returns native columns of {@code count} rows, each with the key of the build row that {@code source} gives. */
    List<Column> columns(long[] keys, int count, IntUnaryOperator source, Arena arena) {
        IntToLongFunction key = row -> keys[source.applyAsInt(row)];
        int side = (int) Math.sqrt(keys.length);
        return switch (this) {
            case INT -> List.of(ints(count, key, arena));
            case LONG -> List.of(longs(count, key, arena));
            case TWO_INTS -> List.of(ints(count, row -> key.applyAsLong(row) >> 32, arena), ints(count, key, arena));
            case TWO_LONGS ->
                List.of(
                        longs(count, row -> HashCommon.murmurHash3((long) (source.applyAsInt(row) / side)), arena),
                        longs(count, row -> HashCommon.murmurHash3((long) (source.applyAsInt(row) % side)), arena));
            case STRINGS -> {
                byte[][] texts = LongStream.of(keys)
                        .mapToObj(each -> ("user-" + Long.toUnsignedString(each, 36)).getBytes(UTF_8))
                        .toArray(byte[][]::new);
                yield List.of(strings(count, row -> texts[source.applyAsInt(row)], arena));
            }
        };
    }

    static Column ints(int count, IntToLongFunction value, Arena arena) {
        MemorySegment values = arena.allocate(ValueLayout.JAVA_INT, count);
        for (int row = 0; row < count; row++) {
            values.setAtIndex(ValueLayout.JAVA_INT, row, (int) value.applyAsLong(row));
        }
        return Column.ofInts(values);
    }

    static Column longs(int count, IntToLongFunction value, Arena arena) {
        MemorySegment values = arena.allocate(ValueLayout.JAVA_LONG, count);
        for (int row = 0; row < count; row++) {
            values.setAtIndex(ValueLayout.JAVA_LONG, row, value.applyAsLong(row));
        }
        return Column.ofLongs(values);
    }

    private static Column strings(int count, IntFunction<byte[]> value, Arena arena) {
        MemorySegment offsets = arena.allocate(ValueLayout.JAVA_INT, count + 1L);
        MemorySegment data = arena.allocate(IntStream.range(0, count)
                .mapToLong(row -> value.apply(row).length)
                .sum());
        for (int row = 0, end = 0; row < count; row++) {
            byte[] bytes = value.apply(row);
            MemorySegment.copy(bytes, 0, data, ValueLayout.JAVA_BYTE, end, bytes.length);
            end = Math.addExact(end, bytes.length);
            offsets.setAtIndex(ValueLayout.JAVA_INT, row + 1L, end);
        }
        return Column.ofBinary(offsets, data);
    }
}
