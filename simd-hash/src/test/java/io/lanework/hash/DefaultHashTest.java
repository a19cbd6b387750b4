package io.lanework.hash;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.Lengths;
import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.VectorPath;
import io.lanework.hash.internal.function.HashFunction;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Workspace;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The default hash has no outside definition. Equal keys must hash alike wherever they lie, and others must not. */
@OnEveryPath
class DefaultHashTest {
    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void dependsOnlyOnTheKey(ColumnType type, SplittableRandom random, Sandbox sandbox) {
        for (int count : Lengths.past(8)) {
            List<Sample> key = Sample.key(type, Math.min(count, 5000), random);
            long[] hashes = Hashes.hash(Sample.columns(key, sandbox, random).toArray(Column[]::new));
            checkRowByRow(Sample.columns(key, sandbox, random), hashes);
        }
    }

    /** A lone row takes the scalar code on every path. */
    private static void checkRowByRow(List<Column> columns, long[] hashes) {
        long[] alone = new long[hashes.length];
        Arrays.setAll(
                alone,
                row -> Hashes.hash(
                        columns.stream().map(column -> column.slice(row, 1)).toArray(Column[]::new))[0]);
        assertThat(hashes).isEqualTo(alone);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "BINARY")
    @Tag("slow")
    void staysRightAndOffTheHeapOnceCompiled(ColumnType type, SplittableRandom random, Sandbox sandbox) {
        Column column = Sample.random(type, 1 << 12, random).column(Memory.NATIVE, sandbox, random);
        MemorySegment hashes = sandbox.allocate(Memory.NATIVE, 8L * column.size());
        VectorPath.warmUp(
                column.size(),
                rows -> Hashes.defaultHash()
                        .hash(List.of(column.slice(0, rows), column.slice(0, rows)), hashes, Workspace.temporary()),
                HashFunction.DEFAULT.words(Math.max(Integer.BYTES, type.byteSize())));
        checkRowByRow(List.of(column, column), Sandbox.read(hashes, 8));
    }

    @Test
    void hashesEqualFloatsAlike() {
        float[] floats = {0f, -0f, Float.NaN, Float.intBitsToFloat(0xFF800001), 1 / 0f, -1 / 0f, -Float.MIN_VALUE};
        double[] doubles = {
            0d, -0d, Double.NaN, Double.longBitsToDouble((0xFFF0L << 48) | 1), 1 / 0d, -1 / 0d, -Double.MIN_VALUE
        };
        // The padding, which is zeros, brings them into vector lanes.
        for (Column column : List.of(Column.of(Arrays.copyOf(floats, 35)), Column.of(Arrays.copyOf(doubles, 35)))) {
            long[] hashes = Hashes.hash(column);
            assertThat(hashes[1]).isEqualTo(hashes[0]).isEqualTo(hashes[34]);
            assertThat(hashes[3]).isEqualTo(hashes[2]);
            assertThat(Arrays.stream(hashes).distinct()).hasSize(5);
        }
    }

    @Test
    void tellsApartNullsEmptyStringsAndWhereColumnsEnd() {
        Column left = Column.of(null, null, "", "", null, "a", "", "a", "ab", "a", "b", "\0", "", "\0\0");
        Column right = Column.of(null, "", null, "", "a", null, "ab", "b", "", "a", "a", "", "\0", "");
        assertThat(Hashes.hash(left, right)).doesNotHaveDuplicates();
    }
}
