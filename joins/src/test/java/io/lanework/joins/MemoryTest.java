package io.lanework.joins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.joins.JoinTuning.Switch;
import io.lanework.kernels.Column;
import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.Workspace;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Joins under a memory limit, and what they say of their need. */
@OnEveryPath
@Tag("once")
class MemoryTest {
    private static final long LIMIT = 1 << 20;

    @TempDir
    Path directory;

    private Workspace spilling(Sandbox sandbox) {
        return sandbox.own(sandbox.parallel(2).memoryLimit(LIMIT).spillDirectory(directory));
    }

    private static Join mapped(long[] left, long[] right, Sandbox sandbox) {
        return Join.on(
                Column.ofLongs(sandbox.copy(Memory.MAPPED, 8, left)),
                Column.ofLongs(sandbox.copy(Memory.MAPPED, 8, right)));
    }

    @Test
    void joinsTenTimesTheLimitThroughFiles(SplittableRandom random, Sandbox sandbox) {
        long[] right = random.longs(600_000).toArray();
        long[] left = random.ints(750_000, 0, right.length)
                .mapToLong(row -> right[row])
                .toArray();
        Workspace workspace = spilling(sandbox);
        Join join = mapped(left, right, sandbox).using(workspace);

        JoinStatistics statistics = Checksum.of(left, right).verify(join);

        assertThat(join.explain()).contains("spilled to files");
        assertThat(statistics.spilledBytes()).isGreaterThan(10 * LIMIT);
        assertThat(workspace.peakBytes()).isBetween(statistics.peakBytes(), LIMIT);
        assertThat(directory).isEmptyDirectory();
    }

    /** Two partitions are each still far beyond the limit. */
    @Test
    void spillsAgainWithANewSeed(SplittableRandom random, Sandbox sandbox) {
        long[] keys = random.longs(200_000).toArray();
        Join join = mapped(keys, keys, sandbox)
                .tuning(JoinTuning.defaults().radixBits(1))
                .using(spilling(sandbox));

        assertThat(Checksum.of(keys, keys).verify(join).spilledBytes())
                .isGreaterThanOrEqualTo(2 * (2 * 12L * keys.length));
    }

    @Test
    void joinsAnUnsplittableHotKeyInOnePass(SplittableRandom random, Sandbox sandbox) {
        long[] right = IntStream.range(0, 200_000)
                .mapToLong(row -> row % 4 > 0 ? 7 : random.nextLong())
                .toArray();
        long[] left = IntStream.range(0, 50_000)
                .mapToLong(row -> row < 5 ? 7 : right[4 * row])
                .toArray();
        JoinTuning tuning = JoinTuning.defaults().buildSide(JoinSide.RIGHT).dropDuplicates(Switch.OFF);
        Join join = mapped(left, right, sandbox).tuning(tuning).using(spilling(sandbox));

        assertThat(Checksum.of(left, right).verify(join).lookups()).isEqualTo(left.length);
        assertThat(join.kind(JoinKind.LEFT_SEMI).count()).isEqualTo(left.length);
        assertThat(join.kind(JoinKind.RIGHT_ANTI).count()).isEqualTo(5);
    }

    /** The tuples fit under the limit, but the hot key's row lists do not. */
    @Test
    void joinsAHotKeyInBlocksWhereItCannotSpill(Sandbox sandbox) {
        long[] right = new long[200_000];
        long[] left = {0, 0, 1};
        Join join = mapped(left, right, sandbox)
                .algorithm(JoinAlgorithm.RADIX_HASH)
                .tuning(JoinTuning.defaults().buildSide(JoinSide.RIGHT))
                .using(sandbox.own(Workspace.builder().memoryLimit(4 * LIMIT)));
        assertThat(Checksum.of(left, right).verify(join).lookups())
                .as("each block is probed")
                .isGreaterThan(left.length);
    }

    @Test
    void spilledDuplicatesCountOnceInASemiJoin(Sandbox sandbox) {
        Column keys = Column.of(IntStream.range(0, 1000).map(i -> i % 10).toArray());
        Join join = Join.on(keys, keys)
                .tuning(JoinTuning.defaults().spill(Switch.ON))
                .using(spilling(sandbox));

        assertThat(join.kind(JoinKind.LEFT_SEMI).count()).isEqualTo(1000);
        assertThat(join.count()).isEqualTo(100_000);
        assertThat(join.forEachBatch(_ -> {}).spilledBytes()).isPositive();
    }

    /** The keys fit, since few are built. The flag that a count keeps for each probe row does not. */
    @Test
    void writesNoFileWhenSpillingIsOff(Sandbox sandbox) {
        Join join = mapped(new long[2_000_000], new long[1000], sandbox)
                .kind(JoinKind.LEFT)
                .using(spilling(sandbox));
        assertThat(join.count()).isEqualTo(2_000_000L * 1000);
        assertThatThrownBy(join.tuning(JoinTuning.defaults().spill(Switch.OFF))::count)
                .isInstanceOf(MemoryLimitException.class);
    }

    @Test
    void prefersAPlanThatFitsAndElseNamesTheNeedAndTheLimit(SplittableRandom random, Sandbox sandbox) {
        long[] keys = random.longs(100_000).toArray();
        Join join = mapped(keys, keys, sandbox);
        Checksum expected = Checksum.of(keys, keys);
        LongFunction<Workspace> limited = bytes ->
                sandbox.own(sandbox.parallel(2).cacheSizes(128 << 10, 32 << 20).memoryLimit(bytes));

        assertThat(expected.verify(join.using(limited.apply(64 << 20))).algorithm())
                .isEqualTo(JoinAlgorithm.NO_PARTITION_HASH);
        assertThat(expected.verify(join.using(limited.apply(3_200_000))).algorithm())
                .isEqualTo(JoinAlgorithm.RADIX_HASH);
        expected.verify(join.algorithm(JoinAlgorithm.INEQUALITY).using(limited.apply(LIMIT))); // it works in blocks
        for (JoinAlgorithm algorithm : EnumSet.complementOf(EnumSet.of(JoinAlgorithm.INEQUALITY))) {
            assertThatThrownBy(join.algorithm(algorithm).using(limited.apply(LIMIT))::count)
                    .isInstanceOf(MemoryLimitException.class)
                    .hasMessageMatching(
                            "the join needs at least \\d{7} bytes.*memoryLimit is 1048576.*spillDirectory.*");
        }
    }

    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void staysWithinTheBoundThatItGave(JoinAlgorithm algorithm, SplittableRandom random, Sandbox sandbox) {
        Workspace workspace = sandbox.own(sandbox.parallel(2).cacheSizes(32 << 10, 256 << 10));
        Column few = Column.of(new long[] {7, 8}).withValidity(MemorySegment.ofArray(new byte[] {1}), 0);
        Column unique = Column.of(random.longs(200_000).toArray());
        Column hot = Column.of(
                random.longs(200_000).map(key -> key % 3 == 0 ? key : 7).toArray());
        for (Join join : List.of(
                Join.on(unique, unique).kind(JoinKind.FULL),
                Join.on(few, hot),
                Join.on(hot, hot).where(unique, Comparison.NOT_EQUAL, unique).kind(JoinKind.RIGHT_SEMI),
                Join.on(few, hot).and(few, unique).kind(JoinKind.MARK))) {
            join = join.algorithm(algorithm)
                    .tuning(JoinTuning.defaults().buildSide(JoinSide.RIGHT))
                    .using(workspace);
            assertThat(join.forEachBatch(_ -> {}).peakBytes()).as(join::explain).isBetween(1L, join.memoryBound());
        }
    }

    /** The files have no name, so only this process's own descriptors show them. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void spillFilesArePrivateAndGoneHoweverTheJoinEnds(SplittableRandom random, Sandbox sandbox) throws IOException {
        long[] keys = random.longs(100_000).toArray();
        Set<String> permissions = ConcurrentHashMap.newKeySet();
        Workspace workspace = spilling(sandbox);
        Join join = mapped(keys, keys, sandbox);

        assertThatThrownBy(join.using(workspace.cancelledWhen(() -> permissions.addAll(openSpillFiles())))::count)
                .isInstanceOf(CancellationException.class);
        assertThatThrownBy(() -> join.using(workspace).forEachBatch(_ -> {
                    throw new ArithmeticException();
                }))
                .isInstanceOf(ArithmeticException.class);
        assertThat(join.using(workspace).count()).isEqualTo(keys.length);

        assertThat(permissions).containsExactly("rw-------");
        assertThat(openSpillFiles()).isEmpty();
        assertThat(Files.readString(Path.of("/proc/self/maps"))).doesNotContain(directory.toString());
        assertThat(directory).isEmptyDirectory();
    }

    /** Returns the permissions of each. */
    private List<String> openSpillFiles() {
        List<String> permissions = new ArrayList<>();
        for (String number : Path.of("/proc/self/fd").toFile().list()) {
            Path descriptor = Path.of("/proc/self/fd", number);
            try {
                if (Files.readSymbolicLink(descriptor).startsWith(directory)) {
                    permissions.add(PosixFilePermissions.toString(Files.getPosixFilePermissions(descriptor)));
                }
            } catch (IOException e) {
                // closed since it was listed
            }
        }
        return permissions;
    }
}
