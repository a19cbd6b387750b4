package io.lanework.hash;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.Lengths;
import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.RunsOn;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.VectorPath;
import io.lanework.hash.internal.function.Modulo;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@OnEveryPath
@RunsOn(KernelGroup.HASHES)
class HashPartitionerTest {
    private static int anyPartitions(SplittableRandom random) {
        int power = 1 << random.nextInt(31);
        int[] choices = {1, 200, power, power + 1, power - 1 + power, random.nextInt(power) + 1, Integer.MAX_VALUE};
        return choices[random.nextInt(choices.length)];
    }

    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void agreesWithTheProjectsOwnCode(Project project, SplittableRandom random, Sandbox sandbox) {
        Workspace parallel = sandbox.changingOver(sandbox.shrunkWorkspace(3));
        for (ColumnType type : project.types()) {
            for (int length : Lengths.past(16)) {
                int count = Math.min(length, 4000);
                List<Sample> key = Sample.key(type, count, random);
                key = project == Project.SPARK ? key : key.subList(0, 1);
                int partitions = anyPartitions(random);
                MemorySegment ids = sandbox.allocate(Memory.forTurn(count), 4L * count);
                project.ours(partitions)
                        .assign(
                                Sample.columns(key, sandbox, random),
                                ids,
                                random.nextBoolean() ? parallel : Workspace.temporary());
                assertThat(ids.toArray(ValueLayout.JAVA_INT_UNALIGNED))
                        .as("%s in %d partitions", type, partitions)
                        .isEqualTo(project.theirs(key, partitions));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void staysRightAndOffTheHeapOnceCompiled(Project project, SplittableRandom random, Sandbox sandbox) {
        int count = 1 << 13;
        MemorySegment ids = sandbox.allocate(Memory.NATIVE, 4L * count);
        for (ColumnType type : project.types()) {
            Sample sample = Sample.random(type, count, random);
            Column column = sample.column(Memory.NATIVE, sandbox, random);
            HashPartitioner partitioner = project.ours(anyPartitions(random));
            VectorPath.warmUp(
                    count,
                    rows -> partitioner.assign(List.of(column.slice(0, rows)), ids, Workspace.temporary()),
                    Modulo.DISPATCH);
            assertThat(ids.toArray(ValueLayout.JAVA_INT_UNALIGNED))
                    .isEqualTo(project.theirs(List.of(sample), partitioner.partitions()));
        }
    }

    /** Random hashes seldom come near the multiples of a divisor, where a reciprocal that is off shows. */
    @Test
    void takesExactRemainders(SplittableRandom random, Sandbox sandbox) {
        for (int turn = 0; turn < 500; turn++) {
            int divisor = anyPartitions(random);
            long[] hashes = IntStream.of(0, divisor, Integer.MAX_VALUE / divisor * divisor, Integer.MAX_VALUE)
                    .flatMap(hash -> IntStream.of(hash, -hash))
                    .flatMap(hash -> IntStream.rangeClosed(-2, 2).map(step -> hash + step))
                    .asLongStream()
                    .toArray();
            MemorySegment segment = sandbox.copy(Memory.NATIVE, 4, hashes);
            Modulo.DISPATCH.pick(hashes.length).reduce(segment, 0, hashes.length, -1, divisor);
            assertThat(Sandbox.read(segment, 4))
                    .isEqualTo(Arrays.stream(hashes)
                            .map(hash -> Math.floorMod(hash, divisor))
                            .toArray());
        }
    }

    @Test
    void sparkTreatsTrailingBytesItsOwnWay() {
        assertThat(hashOf(Hashes.sparkHash(), Column.of("abc"))).isEqualTo(1322437556);
        assertThat(hashOf(Hashes.murmur3().withSeed(42), Column.of("abc"))).isEqualTo(1313807976);
    }

    @Test
    void eachProjectHasItsOwnWayFromHashToPartition() {
        Column one = Column.of(new int[] {1});
        assertThat(hashOf(Hashes.sparkHash(), one)).isEqualTo(-559580957);
        assertThat(Hashes.sparkPartitioner(200).assign(one)).containsExactly(43);
        assertThat(Hashes.kafkaPartitioner(7).assign(Column.of("foobar"))).containsExactly(0);
        assertThat(Hashes.kafkaPartitioner(Integer.MAX_VALUE).assign(Column.of("foobar")))
                .containsExactly(-790332482 & Integer.MAX_VALUE);
    }

    @Test
    void icebergHashesCharactersBeyondTheBasicPlaneAsUtf8() {
        assertThat(Hashes.icebergPartitioner(32).assign(Column.of(Character.toString(0x1F4B0))))
                .containsExactly(12);
    }

    private static int hashOf(Hasher hasher, Column row) {
        int[] hash = new int[1];
        hasher.hash(row, MemorySegment.ofArray(hash));
        return hash[0];
    }
}
