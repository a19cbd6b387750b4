package io.lanework.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.Values;
import java.lang.foreign.Arena;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@OnEveryPath
class BatchTest {
    private static List<List<String>> text(Batch batch, int... rows) {
        return batch.columns().stream()
                .map(Values::text)
                .map(all -> IntStream.of(rows)
                        .mapToObj(row -> row < 0 ? "null" : all.get(row))
                        .toList())
                .toList();
    }

    private static List<List<String>> text(Batch batch) {
        return text(batch, IntStream.range(0, batch.size()).toArray());
    }

    @Test
    void takesFiltersSlicesAndConcatenatesAllColumns(SplittableRandom random, Sandbox sandbox) {
        int size = 3000;
        Batch batch = Batch.of(Stream.of(ColumnType.values())
                .map(type -> Values.random(type, size, 100, random).toColumn(sandbox, random))
                .toList());
        Workspace workspace = sandbox.shrunkWorkspace(2);
        Arena arena = Arena.ofAuto();
        int[] rows = random.ints(5000, -1, size).toArray();
        assertThat(text(Selections.take(batch, rows, arena, workspace))).isEqualTo(text(batch, rows));

        Column flags = Values.random(ColumnType.BOOLEAN, size, 100, random).toColumn(sandbox, random);
        int[] kept = IntStream.range(0, size)
                .filter(row -> Boolean.TRUE.equals(flags.get(row)))
                .toArray();
        assertThat(text(Selections.filter(batch, flags, arena, workspace))).isEqualTo(text(batch, kept));

        Batch both = Selections.concat(List.of(batch.slice(7, 100), batch.slice(0, 0), batch), arena, workspace);
        assertThat(text(both))
                .isEqualTo(text(
                        batch,
                        IntStream.concat(IntStream.range(7, 107), IntStream.range(0, size))
                                .toArray()));
    }

    @Test
    void refusesColumnsThatDoNotGoTogether() {
        Column two = Column.of(new int[2]);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Batch.of(two, Column.of("a")))
                .withMessageContaining("column 1 has 1 rows");
        assertThatThrownBy(() -> Batch.of(two).column(1)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Selections.concat(
                        List.of(Batch.of(two), Batch.of(two, two)), Arena.ofAuto(), Workspace.temporary()))
                .withMessageContaining("[INT, INT]");
    }

    @ParameterizedTest
    @EnumSource
    void readsValuesByTheirType(ColumnType type, SplittableRandom random, Sandbox sandbox) {
        Values values = Values.random(type, 200, 60, random);
        Column column = values.toColumn(sandbox, random);
        for (int i = 0; i < column.size(); i++) {
            int row = i;
            switch (values.rows().get(row)) {
                case null -> assertThatIllegalStateException().isThrownBy(() -> column.getDouble(row));
                case Boolean flag -> assertThat(column.getBoolean(row)).isEqualTo(flag);
                case byte[] bytes ->
                    assertThat(column.getString(row)).isEqualTo(new String(bytes, StandardCharsets.UTF_8));
                case BigInteger wide
                when wide.bitLength() >= Long.SIZE ->
                    assertThatThrownBy(() -> column.getLong(row)).isInstanceOf(ArithmeticException.class);
                case Number number
                when values.areFloats() ->
                    assertThat((Object) column.getDouble(row)).isEqualTo(number.doubleValue());
                case Object number -> assertThat(column.getLong(row)).isEqualTo(((Number) number).longValue());
            }
        }
        assertThat(Column.of("a", null).getString(1)).isNull();
        assertThatIllegalStateException()
                .isThrownBy(() -> Column.of(new double[1]).getLong(0))
                .withMessageContaining("DOUBLE");
    }
}
