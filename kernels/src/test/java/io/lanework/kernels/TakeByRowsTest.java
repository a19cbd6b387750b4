package io.lanework.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.Values;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToLongBiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Takes that are large enough, beside the caches of the workspace, to go through a copy by rows. */
@OnEveryPath
class TakeByRowsTest {
    @Test
    void takesManyColumnsOfAnyKind(SplittableRandom random, Sandbox sandbox) {
        for (int turn = 0; turn < 8; turn++) {
            int size = random.nextInt(17_000, 20_000);
            List<Values> values = random.ints(random.nextInt(1, 7), -3, ColumnType.values().length)
                    .mapToObj(type -> Values.random(
                            type < 0
                                    ? ColumnType.BINARY
                                    : List.of(ColumnType.values()).get(type),
                            size,
                            500,
                            random))
                    .toList();
            Batch batch = Batch.of(values.stream()
                    .map(column -> column.toAnyColumn(sandbox, random))
                    .toList());
            int[] rows = random.ints(random.nextInt(size / 2, size + 99), turn % 2 - 1, size)
                    .map(row -> row % 50 == 0 && size % 2 == 0 ? -1 : row)
                    .toArray();
            Memory memory = Memory.forTurn(turn);
            Workspace workspace = sandbox.own(sandbox.parallel(1 + turn % 3).cacheSizes(1024, 1024));
            Batch taken = Selections.take(batch, rows, (bytes, _) -> sandbox.allocate(memory, bytes), workspace);
            for (int i = 0; i < values.size(); i++) {
                List<Object> all = values.get(i).rows();
                List<String> expected = IntStream.of(rows)
                        .mapToObj(row -> Values.text(row < 0 ? null : all.get(row)))
                        .toList();
                assertThat(Values.text(taken.column(i)).equals(expected))
                        .as("%s", batch.column(i))
                        .isTrue();
            }
        }
    }

    @Test
    @Tag("once")
    void copiesOnlyWhereThatPaysAndFits(SplittableRandom random, Sandbox sandbox) {
        int size = 100_000;
        Batch batch =
                Batch.of(Stream.generate(() -> Column.of(random.longs(size).toArray()))
                        .limit(4)
                        .toList());
        int[] scattered = random.ints(size, 0, size).toArray();
        ToLongBiFunction<int[], Long> peak = (rows, limit) -> {
            Workspace workspace =
                    sandbox.own(Workspace.builder().cacheSizes(1024, 1024).memoryLimit(limit));
            Selections.take(batch, rows, Arena.ofAuto(), workspace);
            return workspace.peakBytes();
        };
        assertThat(peak.applyAsLong(scattered, Long.MAX_VALUE)).isGreaterThan(32L * size);
        assertThat(peak.applyAsLong(scattered, 32L * size)).isLessThan(4L * size);
        assertThat(peak.applyAsLong(IntStream.range(0, size).toArray(), Long.MAX_VALUE))
                .isLessThan(4L * size);
        assertThat(peak.applyAsLong(Arrays.copyOf(scattered, size / 10), Long.MAX_VALUE))
                .isLessThan(4L * size);
    }
}
