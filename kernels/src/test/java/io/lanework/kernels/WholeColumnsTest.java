package io.lanework.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.Values;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Operations that keep values as they are, on every type, against lists of boxed values. */
@OnEveryPath
class WholeColumnsTest {
    private static List<String> text(Stream<Object> values) {
        return values.map(Values::text).toList();
    }

    @ParameterizedTest
    @EnumSource
    void takesAndFiltersByACondition(ColumnType type, SplittableRandom random, Sandbox sandbox) {
        for (int rows : new int[] {0, 1, 7, 64, 1023, 5001}) {
            Values values = Values.random(type, rows, 300, random);
            Column column = values.toColumn(sandbox, random);
            SegmentAllocator allocator = (bytes, _) -> sandbox.allocate(Memory.forTurn(rows), bytes);
            int[] ids = random.ints(rows + 3, -1, rows).toArray();
            assertThat(Values.text(Selections.take(column, ids, allocator, sandbox.shrunkWorkspace(3))))
                    .isEqualTo(text(Arrays.stream(ids)
                            .mapToObj(id -> id < 0 ? null : values.rows().get(id))));
            Values condition = Values.random(ColumnType.BOOLEAN, rows, 50, random);
            assertThat(Values.text(Selections.filter(
                            column, condition.toColumn(sandbox, random), allocator, sandbox.shrunkWorkspace(3))))
                    .isEqualTo(text(IntStream.range(0, rows)
                            .filter(row -> Objects.equals(condition.rows().get(row), true))
                            .mapToObj(values.rows()::get)));
        }
    }

    @ParameterizedTest
    @EnumSource
    void concatenatesAndBuildsFromBatches(ColumnType type, SplittableRandom random, Sandbox sandbox) {
        SegmentAllocator allocator = (bytes, _) -> sandbox.allocate(Memory.forTurn(random.nextInt(3)), bytes);
        List<Column> batches = new ArrayList<>(List.of(Column.empty(type)));
        List<Object> rows = new ArrayList<>();
        try (ColumnBuilder builder = ColumnBuilder.of(type, sandbox.workspace(1))) {
            for (int size : new int[] {0, 3, 61, 0, 1500, 64, 1}) {
                assertThat(Values.text(builder.build(allocator))).isEqualTo(text(rows.stream()));
                Values batch = Values.random(type, size, 40, random);
                rows.addAll(batch.rows());
                batches.add(batch.toColumn(sandbox, random));
                builder.append(batches.getLast());
                assertThat(Values.text(Selections.concat(batches, allocator))).isEqualTo(text(rows.stream()));
            }
            assertThat(Values.text(builder.view())).isEqualTo(text(rows.stream()));
            builder.clear();
            builder.append(batches.get(2));
            assertThat(Values.text(builder.view())).isEqualTo(text(rows.stream().limit(3)));
        }
    }

    @Test
    void wrapsNarrowArraysAndFindsTheirBounds() {
        assertThat(Bounds.of(Column.of(new byte[] {3, -128, 127})).orElseThrow())
                .hasToString("Bounds[min=-128, max=127]");
        assertThat(Bounds.of(Column.of(new short[] {3, -300})).orElseThrow().min())
                .isEqualTo((short) -300);
        Column last = Column.of(new boolean[] {true, true, false, true}).slice(2, 2);
        assertThat(last).hasToString("BOOLEAN column of 2 rows [false, true]");
        assertThat(last.bitOffset()).isEqualTo(2);
    }

    @Test
    void refusesBatchesOfAnotherTypeAndAddsNothingOfABadOne() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Selections.concat(List.of(Column.of("a"), Column.of(new int[1])), Arena.ofAuto()))
                .withMessageContaining("piece 1 has the types [INT]");
        ColumnBuilder builder = ColumnBuilder.of(ColumnType.BINARY);
        builder.append(Column.of("a"));
        Column broken = Column.ofBinary(MemorySegment.ofArray(new int[] {0, 1, 9}), MemorySegment.ofArray(new byte[2]));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.append(broken))
                .withMessageContaining("offsets of row 1");
        assertThat(builder.build(Arena.ofAuto())).hasToString("BINARY column of 1 rows [\"a\"]");
        builder.close();
        assertThatIllegalStateException()
                .isThrownBy(() -> builder.append(broken))
                .withMessageContaining("closed");
    }
}
