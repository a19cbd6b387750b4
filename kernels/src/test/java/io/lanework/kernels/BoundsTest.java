package io.lanework.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.lanework.fixtures.Distribution;
import io.lanework.fixtures.Lengths;
import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.RunsOn;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.VectorPath;
import io.lanework.kernels.internal.scan.RangeKernel;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@OnEveryPath
@RunsOn(KernelGroup.COLUMNS)
class BoundsTest {
    private static Column column(ColumnType type, MemorySegment values) {
        return switch (type) {
            case INT -> Column.ofInts(values);
            case LONG -> Column.ofLongs(values);
            case FLOAT -> Column.ofFloats(values);
            default -> Column.ofDoubles(values);
        };
    }

    /** Compares with the order of the JDK's boxes. */
    private static void check(Optional<Bounds> bounds, ColumnType type, long[] bits, IntPredicate present) {
        List<Object> sorted = IntStream.range(0, bits.length)
                .filter(present)
                .<Object>mapToObj(row -> switch (type) {
                    case INT -> (int) bits[row];
                    case LONG -> bits[row];
                    case FLOAT -> Float.intBitsToFloat((int) bits[row]);
                    default -> Double.longBitsToDouble(bits[row]);
                })
                .sorted()
                .toList();
        assertThat(bounds.<Object>map(Bounds::min)).isEqualTo(sorted.stream().findFirst());
        assertThat(bounds.<Object>map(Bounds::max))
                .isEqualTo(sorted.reversed().stream().findFirst());
    }

    @ParameterizedTest
    @EnumSource(names = {"INT", "LONG", "FLOAT", "DOUBLE"})
    void findsTheBoundsOfEveryLength(ColumnType type, SplittableRandom random, Sandbox sandbox) {
        Workspace parallel = sandbox.shrunkWorkspace(3);
        for (int count : Lengths.past(64)) {
            long[] bits = Distribution.forTurn(random.nextInt(100)).keys(type.byteSize(), count, random);
            Memory memory = Memory.forTurn(random.nextInt(3));
            Column column = column(type, sandbox.copy(memory, type.byteSize(), bits));
            Workspace workspace = random.nextBoolean() ? parallel : Workspace.temporary();
            check(Bounds.of(column, workspace), type, bits, row -> true);

            int percent = List.of(0, 2, 50, 100).get(random.nextInt(4));
            int[] dice = random.ints(count, 0, 100).toArray();
            IntPredicate present = row -> dice[row] < percent;
            Column nullable = column.withValidity(sandbox.bitmap(memory, count % 11, count, present), count % 11);
            check(Bounds.of(nullable, workspace), type, bits, present);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"INT", "LONG", "FLOAT", "DOUBLE"})
    @Tag("slow")
    void staysRightAndOffTheHeapOnceCompiled(ColumnType type, SplittableRandom random, Sandbox sandbox) {
        long[] bits = Distribution.UNIFORM.keys(type.byteSize(), 1 << 16, random);
        Column column = column(type, sandbox.copy(Memory.NATIVE, type.byteSize(), bits));
        VectorPath.warmUp(bits.length, rows -> Bounds.of(column.slice(0, rows)), RangeKernel.of(type.byteSize()));
        check(Bounds.of(column), type, bits, row -> true);
    }

    @Test
    void ordersZerosAndNaNsAsDoubleCompareDoes() {
        assertThat(Bounds.of(Column.of(new double[] {0.0, -0.0, 0.0})).orElseThrow())
                .hasToString("Bounds[min=-0.0, max=0.0]");
        float[] floats = {Float.POSITIVE_INFINITY, Float.intBitsToFloat(-1), Float.NEGATIVE_INFINITY};
        assertThat(Bounds.of(Column.of(floats)).orElseThrow()).hasToString("Bounds[min=-Infinity, max=NaN]");
    }

    @Test
    void refusesOtherTypes() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Bounds.of(Column.of("a")))
                .withMessageContaining("column has type BINARY");
    }
}
