package io.lanework.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.RunsOn;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.VectorPath;
import io.lanework.kernels.ArithmeticTest.Op;
import io.lanework.kernels.internal.arithmetic.DirectKernel;
import io.lanework.kernels.internal.jit.KernelDispatch;
import java.lang.foreign.Arena;
import java.lang.foreign.SegmentAllocator;
import java.math.BigInteger;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The operators that have vector kernels, on columns that are long enough to reach those. */
@OnEveryPath
@RunsOn(KernelGroup.ARITHMETIC)
class VectorArithmeticTest {
    private static final List<Op> OPS = List.of(Op.ADD, Op.SUBTRACT, Op.MULTIPLY);

    /** All other rows are zero, so that none of them sends the batch to the careful loop. */
    @ParameterizedTest
    @EnumSource(names = {"INT", "LONG"})
    void findsAnOverflowInAnyLane(ColumnType type, SplittableRandom random, Sandbox sandbox) {
        int rows = 533;
        int bits = Byte.SIZE * type.byteSize() - 1;
        long[] edges = IntStream.of(0, bits / 2, bits / 2 + 1, bits)
                .mapToLong(bit -> 1L << bit)
                .flatMap(power -> LongStream.of(power - 1, -power, ~(power - 2)))
                .toArray();
        Arithmetic math = Arithmetic.into(Arena.ofAuto());
        for (Op op : OPS) {
            for (long x : edges) {
                for (long y : edges) {
                    int row = random.nextBoolean() ? random.nextInt(rows) : rows - 1 - random.nextInt(20);
                    Column left = zerosBut(row, x, rows, type, sandbox);
                    Column right = zerosBut(row, y, rows, type, sandbox);
                    BigInteger exact = op.exact.apply(BigInteger.valueOf(x), BigInteger.valueOf(y));
                    if (exact.bitLength() <= bits) {
                        assertThat(op.method.call(math, left, right).get(row)).hasToString(exact.toString());
                    } else {
                        assertThatThrownBy(() -> op.method.call(math, left, right))
                                .hasMessageStartingWith("row " + row + ": ");
                    }
                }
            }
        }
    }

    private static Column zerosBut(int row, long value, int rows, ColumnType type, Sandbox sandbox) {
        long[] values = new long[rows];
        values[row] = value;
        var memory = sandbox.copy(Memory.NATIVE, type.byteSize(), values);
        return type == ColumnType.INT ? Column.ofInts(memory) : Column.ofLongs(memory);
    }

    @ParameterizedTest
    @EnumSource(names = {"INT", "LONG", "FLOAT", "DOUBLE"})
    @Tag("slow")
    void staysRightAndOffTheHeapOnceCompiled(ColumnType type, SplittableRandom random, Sandbox sandbox) {
        int size = (1 << 14) + 3;
        Arithmetic cast = Arithmetic.into(Arena.ofAuto());
        Column left = cast.cast(Column.of(random.ints(size, -40_000, 40_000).toArray()), type);
        Column right = cast.cast(Column.of(random.ints(size, -40_000, 40_000).toArray()), type);
        var memory = sandbox.allocate(Memory.NATIVE, 32L * size);
        Column[] results = new Column[OPS.size()];
        VectorPath.warmUp(
                size,
                rows -> {
                    Arithmetic math =
                            Arithmetic.into(SegmentAllocator.slicingAllocator(memory.asSlice(-memory.address() & 63)));
                    OPS.forEach(op ->
                            results[OPS.indexOf(op)] = op.method.call(math, left.slice(0, rows), right.slice(0, rows)));
                },
                DirectKernel.of(type).isSupported()
                        ? new KernelDispatch<?>[] {DirectKernel.of(type)}
                        : new KernelDispatch<?>[0]);
        for (Op op : OPS) {
            assertThat(IntStream.range(0, size)
                            .mapToObj(row -> String.valueOf(results[OPS.indexOf(op)].get(row)))
                            .toList())
                    .isEqualTo(IntStream.range(0, size)
                            .mapToObj(row -> op.expect(left.get(row), right.get(row), type)
                                    .toString())
                            .toList());
        }
    }
}
