package io.lanework.kernels;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lanework.fixtures.Distribution;
import io.lanework.fixtures.Lengths;
import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.VectorPath;
import io.lanework.kernels.internal.scan.Scan;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@OnEveryPath
class PrefixSumsTest {
    enum Form {
        INCLUSIVE_INTS(4, 1),
        EXCLUSIVE_INTS(4, 0),
        INCLUSIVE_LONGS(8, 1),
        EXCLUSIVE_LONGS(8, 0);

        final int width;
        final int skipped;

        Form(int width, int skipped) {
            this.width = width;
            this.skipped = skipped;
        }

        long run(MemorySegment values, int carry, MemorySegment sums, Workspace workspace) {
            return switch (this) {
                case INCLUSIVE_INTS -> PrefixSums.inclusiveInts(values, carry, sums, workspace);
                case EXCLUSIVE_INTS -> PrefixSums.exclusiveInts(values, carry, sums, workspace);
                case INCLUSIVE_LONGS -> PrefixSums.inclusiveLongs(values, carry, sums, workspace);
                case EXCLUSIVE_LONGS -> PrefixSums.exclusiveLongs(values, carry, sums, workspace);
            };
        }

        /** Checks the sums against the JDK's, and returns the next carry. */
        long check(long[] values, int carry, MemorySegment sums) {
            long[] all = new long[values.length + 1];
            all[0] = carry;
            System.arraycopy(values, 0, all, 1, values.length);
            Arrays.parallelPrefix(all, (a, b) -> width == 4 ? (int) (a + b) : a + b);
            assertThat(Sandbox.read(sums, width)).isEqualTo(Arrays.copyOfRange(all, skipped, skipped + values.length));
            return all[values.length];
        }
    }

    @ParameterizedTest
    @EnumSource
    void sumsEveryLength(Form form, SplittableRandom random, Sandbox sandbox) {
        Workspace parallel = sandbox.changingOver(sandbox.shrunkWorkspace(3));
        for (int count : Lengths.past(16)) {
            for (Memory memory : Memory.values()) {
                long[] values = Distribution.forTurn(random.nextInt(100)).keys(form.width, count, random);
                MemorySegment in = sandbox.copy(memory, form.width, values);
                boolean inPlace = random.nextBoolean();
                MemorySegment out = inPlace ? in : sandbox.allocate(Memory.forTurn(count), in.byteSize());
                int carry = random.nextInt();
                Workspace workspace = random.nextBoolean() ? parallel : Workspace.temporary();
                long next = form.run(inPlace ? in : in.asReadOnly(), carry, out, workspace);
                assertThat(next).isEqualTo(form.check(values, carry, out));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void staysRightAndOffTheHeapOnceCompiled(Form form, SplittableRandom random, Sandbox sandbox) {
        long[] values = Distribution.UNIFORM.keys(form.width, 1 << 16, random);
        MemorySegment in = sandbox.copy(Memory.NATIVE, form.width, values);
        MemorySegment out = sandbox.allocate(Memory.NATIVE, in.byteSize());
        VectorPath.warmUp(
                values.length,
                rows -> form.run(in.asSlice(0, (long) rows * form.width), 7, out, Workspace.temporary()),
                Scan.of(form.width));
        form.check(values, 7, out);
    }

    @Test
    @Tag("long")
    void sumsMoreValuesThanAnIntCounts(Sandbox sandbox) {
        assumeTrue(VectorPath.BITS == 256 || VectorPath.BITS == 0, "offsets are alike at every width");
        long count = (1L << 31) + 1001;
        int value = 0x01010101;
        try (Arena arena = Arena.ofShared()) {
            MemorySegment sums = arena.allocate(JAVA_INT, count).fill((byte) 1);
            assertThat(PrefixSums.exclusiveInts(sums, 0, sums, sandbox.workspace(2)))
                    .isEqualTo((int) count * value);
            for (long i = count - 1; i >= 0; i -= 999) {
                if (sums.getAtIndex(JAVA_INT, i) != (int) i * value) {
                    throw new AssertionError("sum " + i + " is " + sums.getAtIndex(JAVA_INT, i));
                }
            }
        }
    }

    @Test
    void refusesBadOutputsBeforeWriting() {
        int[] values = {1, 2, 3, 4};
        MemorySegment all = MemorySegment.ofArray(values);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PrefixSums.inclusiveInts(all, MemorySegment.ofArray(new int[3])))
                .withMessageContaining("sums is too small");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PrefixSums.inclusiveInts(all.asSlice(0, 12), all.asSlice(4)))
                .withMessageContaining("sums overlaps values");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PrefixSums.inclusiveInts(all, all.asReadOnly()))
                .withMessageContaining("read-only");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PrefixSums.exclusiveLongs(all.asSlice(4), all))
                .withMessageContaining("no multiple of 8");
        assertThat(values).containsExactly(1, 2, 3, 4);
    }
}
