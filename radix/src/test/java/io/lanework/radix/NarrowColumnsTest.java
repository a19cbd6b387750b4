package io.lanework.radix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Workspace;
import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Booleans, bytes and shorts as keys and payloads, against the JDK's stable sort. */
@OnEveryPath
class NarrowColumnsTest {
    private static Column wrap(ColumnType type, MemorySegment memory, int rows) {
        return switch (type) {
            case BOOLEAN -> Column.ofBooleans(memory, 0, rows);
            case BYTE -> Column.ofBytes(memory.asSlice(0, rows));
            case SHORT -> Column.ofShorts(memory.asSlice(0, 2L * rows));
            default -> Column.ofLongs(memory.asSlice(0, 8L * rows));
        };
    }

    private static Column randomSlice(ColumnType type, int rows, SplittableRandom random) {
        return wrap(type, MemorySegment.ofArray(random.longs(rows + 3).toArray()), rows + 3)
                .slice(3, rows);
    }

    private static int number(Column column, int row) {
        return column.get(row) instanceof Boolean flag ? (flag ? 1 : 0) : ((Number) column.get(row)).intValue();
    }

    private static void assertOrderedBy(IntUnaryOperator rank, Column in, MemorySegment out) {
        List<Object> expected = IntStream.range(0, in.size())
                .boxed()
                .sorted(Comparator.comparingInt(rank::applyAsInt))
                .map(in::get)
                .toList();
        assertThat(IntStream.range(0, in.size())
                        .mapToObj(wrap(in.type(), out, in.size())::get)
                        .toList())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"BOOLEAN, SHORT", "BYTE, BOOLEAN", "SHORT, BYTE", "SHORT, LONG"})
    void partitionsAndSorts(ColumnType keyType, ColumnType payloadType, SplittableRandom random, Sandbox sandbox) {
        Workspace workspace = sandbox.shrunkWorkspace(3);
        for (int rows : new int[] {0, 13, 5003}) {
            Column keys = randomSlice(keyType, rows, random);
            Column payloads = randomSlice(payloadType, rows, random);
            MemorySegment outKeys = sandbox.allocate(Memory.NATIVE, 8L * rows);
            MemorySegment outPayloads = MemorySegment.ofArray(new long[rows]);

            RadixSorts.sort(keys, payloads, outKeys, outPayloads, workspace);
            assertOrderedBy(row -> number(keys, row), keys, outKeys);
            assertOrderedBy(row -> number(keys, row), payloads, outPayloads);

            int topBit = Math.max(0, Byte.SIZE * keyType.byteSize() - 1);
            Partitioner byTopBit = Partitioner.byBits(topBit, 1).using(workspace);
            int[] offsets = byTopBit.partition(keys, payloads, outKeys, outPayloads);
            assertOrderedBy(row -> (number(keys, row) >> topBit) & 1, payloads, outPayloads);
            assertThat(byTopBit.histogram(keys)).containsExactly(offsets[1], rows - offsets[1]);

            Partitioner.bySplitters(1, 1000).using(workspace).partition(keys, outKeys);
            assertOrderedBy(row -> number(keys, row) < 1 ? 0 : number(keys, row) < 1000 ? 1 : 2, keys, outKeys);
        }
    }

    @Test
    void refusesBitsThatAKeyLacks() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Partitioner.byBits(4, 5).histogram(Column.of(new byte[1])))
                .withMessageContaining("BYTE keys have 8 bits");
    }
}
