package io.lanework.kernels;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@OnEveryPath
class ColumnTest {
    private static List<Object> rows(Column column) {
        return IntStream.range(0, column.size())
                .mapToObj(column::get)
                .map(value -> value instanceof byte[] bytes ? new String(bytes, UTF_8) : value)
                .toList();
    }

    @Test
    void boxesEachTypeAsItself() {
        assertThat(rows(Column.of(new int[] {-1, 2}))).containsExactly(-1, 2);
        assertThat(rows(Column.of(new long[] {Long.MIN_VALUE}))).containsExactly(Long.MIN_VALUE);
        assertThat(rows(Column.of(new float[] {-0.0f}))).containsExactly(-0.0f);
        assertThat(rows(Column.of(new double[] {Double.NaN}))).containsExactly(Double.NaN);
        assertThat(rows(Column.of("", null, "\uD83D\uDCB0"))).containsExactly("", null, "\uD83D\uDCB0");
        assertThat(rows(Column.ofInt128s(MemorySegment.ofArray(new long[] {-1, 0, -2, -1}))))
                .containsExactly(BigInteger.TWO.pow(64).subtract(BigInteger.ONE), BigInteger.valueOf(-2));
    }

    @Test
    void wrapsWithoutCopying() {
        long[] values = {1, 2, 3};
        Column tail = Column.of(values).slice(1, 2);
        values[2] = 9;
        assertThat(rows(tail)).containsExactly(2L, 9L);
        assertThat(tail.values()).isEqualTo(MemorySegment.ofArray(values).asSlice(8));
        assertThat(tail.data().byteSize()).isZero();
        assertThat(tail.validityBitmap()).isEmpty();
    }

    @Test
    void slicesOfSlicesKeepTheirNulls(SplittableRandom random, Sandbox sandbox) {
        for (int turn = 0; turn < 40; turn++) {
            int[] values = random.ints(random.nextInt(turn < 3 ? 30_000 : 300)).toArray();
            int bitOffset = random.nextInt(70);
            MemorySegment bitmap =
                    sandbox.bitmap(Memory.forTurn(turn), bitOffset, values.length, row -> values[row] % 3 != 0);
            Column column = Column.of(values).withValidity(bitmap, bitOffset);
            int first = 0;
            for (int depth = 0; depth < 3; depth++) {
                List<Integer> expected = IntStream.range(first, first + column.size())
                        .mapToObj(row -> values[row] % 3 == 0 ? null : values[row])
                        .toList();
                assertThat(rows(column)).isEqualTo(expected);
                assertThat(column.nullCount())
                        .isEqualTo(expected.stream().filter(row -> row == null).count());
                assertThat(column.validityBitmap()).contains(bitmap);
                assertThat(column.validityOffset()).isEqualTo(bitOffset + first);
                int from = random.nextInt(column.size() + 1);
                column = column.slice(from, random.nextInt(column.size() - from + 1));
                first += from;
            }
        }
    }

    @Test
    void newValidityCountsFromTheSliceAndReplacesTheOld() {
        Column column = Column.of("a", null, "c", "d").slice(1, 3);
        assertThat(rows(column.withValidity(MemorySegment.ofArray(new byte[] {0b011}), 0)))
                .containsExactly("", "c", null);
    }

    @Test
    void acceptsEmptyColumns() {
        assertThat(Column.ofBinary(MemorySegment.NULL, MemorySegment.NULL).size())
                .isZero();
        assertThat(Column.of(new String[0]).nullCount()).isZero();
        assertThat(Column.ofInts(MemorySegment.NULL)
                        .withValidity(MemorySegment.NULL, 0)
                        .nullCount())
                .isZero();
    }

    @Test
    void showsItsFirstRowsEvenWhenItCannotBeRead() {
        assertThat(Column.of("a", null)).hasToString("BINARY column of 2 rows [\"a\", null]");
        assertThat(Column.of(IntStream.range(0, 99).toArray()).toString()).endsWith("8, 9, ...]");
        Column dead;
        try (Arena arena = Arena.ofConfined()) {
            dead = Column.ofInts(arena.allocate(8));
        }
        assertThat(dead.toString()).startsWith("INT column of 2 rows [unreadable");
    }

    @Test
    void refusesBadArguments() {
        Column column = Column.of(new int[9]);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Column.ofLongs(column.values()))
                .withMessageContaining("values has 36 bytes, which is no multiple of 8");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> column.slice(10, 0))
                .withMessageContaining("fromRow is 10");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> column.slice(2, Integer.MAX_VALUE))
                .withMessageContaining("must be from 0 to 7");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> column.withValidity(MemorySegment.ofArray(new byte[2]), 8))
                .withMessageContaining("bitmap is too short");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> column.withValidity(MemorySegment.ofArray(new byte[2]), Long.MAX_VALUE))
                .withMessageContaining("bitmap is too short");
        assertThatIndexOutOfBoundsException().isThrownBy(() -> column.get(9));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> column.isNull(-1));
        assertThatNullPointerException().isThrownBy(() -> Column.ofInts(null)).withMessage("values");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Column.ofBinary(MemorySegment.ofArray(new int[] {0, 37}), column.values())
                        .get(0))
                .withMessageContaining("the offsets of row 0 run from 0 to 37");
    }

    @Test
    void refusesAClosedArena() {
        MemorySegment values;
        try (Arena arena = Arena.ofConfined()) {
            values = arena.allocate(8);
        }
        assertThatIllegalStateException()
                .isThrownBy(() -> Column.ofInts(values))
                .withMessageContaining("values belongs to an arena that is closed");
    }

    @Test
    void refusesMoreRowsThanIdsCanCount(@TempDir Path folder) throws IOException {
        try (Arena arena = Arena.ofConfined();
                FileChannel file = FileChannel.open(
                        folder.resolve("sparse"),
                        StandardOpenOption.CREATE_NEW,
                        StandardOpenOption.SPARSE,
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE)) {
            MemorySegment values = file.map(FileChannel.MapMode.READ_WRITE, 0, 4L << 31, arena);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Column.ofInts(values))
                    .withMessageContaining("values has 2147483648 rows");
            Column longest = Column.ofInts(values.asSlice(4));
            values.set(JAVA_INT, values.byteSize() - 4, 7);
            MemorySegment last = MemorySegment.ofArray(new int[] {Integer.MAX_VALUE - 1});
            assertThat(rows(Selections.take(longest, last, arena))).containsExactly(7);
        }
    }
}
