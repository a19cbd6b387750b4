package io.lanework.joins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.Values;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Workspace;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a streamed join promises beyond its rows, which {@link DifferentialTest} checks. */
@OnEveryPath
class JoinTableTest {
    /** Told its size, a table never holds a buffer beside one of twice that size. */
    @Test
    void takesAHintOfItsSizeAndSpillsOnRequest(Sandbox sandbox, @TempDir Path directory) {
        Column keys = Column.of(IntStream.range(0, 600).toArray());
        Column texts = Column.of(Collections.nCopies(600, "x".repeat(1000)).toArray(String[]::new));
        Workspace workspace = sandbox.own(sandbox.parallel(1).spillDirectory(directory));
        Join join = Join.on(keys, keys).select(JoinSide.RIGHT, texts).using(workspace);
        try (JoinTable.Builder builder = JoinTable.builder(join, JoinSide.RIGHT).expectedRows(17 * 600)) {
            IntStream.range(0, 17).forEach(_ -> builder.add(keys, texts));
            assertThat(workspace.peakBytes()).isLessThan(20 * 600_000);
            builder.spill();
            try (JoinTable table = builder.build();
                    JoinProbe probe = table.newProbe()) {
                assertThat(table.isSpilled()).isTrue();
                probe.start(Column.of(new int[] {5}));
                probe.startUnmatched();
                assertThat(Values.text(probe.nextBatch().column(0)))
                        .hasSize(17)
                        .containsOnly(Values.text(texts.get(0)));
            }
        }
    }

    /** Spills a table of the keys, and probes it with the first of them. */
    private static JoinTable spilledAndProbed(Column keys, int probeRows, Workspace workspace) {
        Join join = Join.on(keys, keys)
                .kind(JoinKind.FULL)
                .select(JoinSide.RIGHT, keys)
                .using(workspace);
        try (JoinTable.Builder builder = JoinTable.builder(join, JoinSide.RIGHT).allowSpilling()) {
            builder.add(keys, keys);
            builder.spill();
            JoinTable table = builder.build();
            table.newProbe().start(keys.slice(0, probeRows));
            return table;
        }
    }

    /** Probes take turns, so that each holds a partition. The test for cancelling asks to spill in the middle of spilling. */
    @Test
    void manyProbesShareASpilledTableInLittleMemory(SplittableRandom random, Sandbox sandbox, @TempDir Path directory) {
        Workspace workspace =
                sandbox.own(sandbox.parallel(1).memoryLimit(4 << 20).spillDirectory(directory));
        Workspace asking = workspace.cancelledWhen(() -> workspace.spill(Long.MAX_VALUE) < 0);
        try (JoinTable table = spilledAndProbed(Column.of(random.longs(20_000).toArray()), 20_000, asking)) {
            Deque<JoinProbe> probes =
                    new ArrayDeque<>(Stream.generate(table::newProbe).limit(32).toList());
            probes.forEach(JoinProbe::startUnmatched);
            long rows = 0;
            for (JoinProbe probe; (probe = probes.poll()) != null; ) {
                JoinBatch batch = probe.nextBatch();
                if (batch != null) {
                    rows += batch.size();
                    probes.add(probe);
                }
            }
            assertThat(rows).isEqualTo(20_000);
        }
    }

    @Test
    void noProbeEndsNormallyOnceAnotherHasLostAPartition(
            SplittableRandom random, Sandbox sandbox, @TempDir Path directory) {
        AtomicBoolean isCancelled = new AtomicBoolean();
        Workspace workspace =
                sandbox.own(sandbox.parallel(1).spillDirectory(directory)).cancelledWhen(isCancelled::get);
        try (JoinTable table = spilledAndProbed(Column.of(random.longs(20_000).toArray()), 10, workspace)) {
            JoinProbe failing = table.newProbe();
            JoinProbe other = table.newProbe();
            failing.startUnmatched();
            other.startUnmatched();
            isCancelled.set(true);
            assertThatThrownBy(failing::nextBatch).isInstanceOf(CancellationException.class);
            isCancelled.set(false);
            assertThatThrownBy(other::nextBatch).hasMessageContaining("rows would be missing");
            assertThatThrownBy(failing::startUnmatched).hasMessageContaining("rows would be missing");
        }
    }

    /** The result has 25 million rows, so its ids alone would take 200 MB. */
    @Test
    void aSpilledTableWritesNothingForItsResult(Sandbox sandbox, @TempDir Path directory) {
        Column keys = Column.of(IntStream.range(0, 50_000).map(row -> row % 100).toArray());
        Workspace workspace =
                sandbox.own(sandbox.parallel(1).memoryLimit(8 << 20).spillDirectory(directory));
        try (JoinTable.Builder builder = JoinTable.builder(
                Join.on(keys, keys).select(JoinSide.RIGHT, keys).using(workspace), JoinSide.RIGHT)) {
            builder.spill();
            builder.add(keys, keys);
            try (JoinTable table = builder.build();
                    JoinProbe probe = table.newProbe()) {
                assertThat(Values.text(table.bounds(0, Arena.ofAuto()))).containsExactly("0", "99");
                probe.start(keys);
                probe.startUnmatched();
                long rows = 0;
                for (JoinBatch batch = probe.nextBatch(); batch != null; batch = probe.nextBatch()) {
                    rows += batch.size();
                }
                assertThat(rows).isEqualTo(100L * 500 * 500);
                assertThat(table.spilledBytes()).isEqualTo(3L * Integer.BYTES * keys.size());
            }
        }
    }

    /** One key has more rows than the limit holds, and so has each partition of the others until it is split. */
    @ParameterizedTest
    @EnumSource(names = {"FULL", "NULL_AWARE_ANTI"})
    @Tag("slow")
    void aSpilledTableSplitsWhatItCanAndPagesTheRest(
            JoinKind kind, SplittableRandom random, Sandbox sandbox, @TempDir Path directory) {
        long[] right = IntStream.range(0, 500_000)
                .mapToLong(row -> row % 5 < 2 ? 7 : 8 + row)
                .toArray();
        int[] left = random.ints(50_000, 8, 600_000).toArray();
        left[0] = 7;
        Column probed = Column.of(left).withValidity(sandbox.bitmap(Memory.HEAP, 0, left.length, row -> row != 1), 0);
        Set<Long> built = LongStream.of(right).boxed().collect(Collectors.toSet());
        long lonely = IntStream.range(2, left.length)
                .filter(row -> !built.contains((long) left[row]))
                .count();
        long found = IntStream.of(left)
                .skip(2)
                .distinct()
                .filter(key -> built.contains((long) key))
                .count();
        Workspace workspace =
                sandbox.own(sandbox.parallel(2).memoryLimit(2 << 20).spillDirectory(directory));
        Join join = Join.on(probed, longs(right))
                .kind(kind)
                .select(JoinSide.LEFT, probed)
                .using(workspace);
        try (JoinTable.Builder builder = JoinTable.builder(join, JoinSide.RIGHT).allowSpilling()) {
            builder.add(longs(right));
            try (JoinTable table = builder.build();
                    JoinProbe probe = table.newProbe()) {
                probe.start(probed, probed);
                probe.startUnmatched();
                long rows = 0;
                for (JoinBatch batch = probe.nextBatch(); batch != null; batch = probe.nextBatch()) {
                    rows += batch.size();
                }
                assertThat(rows).isEqualTo(kind == JoinKind.FULL ? left.length - 1 + right.length - found : lonely);
            }
        }
    }

    private static final Join LONGS = Join.on(Column.empty(ColumnType.LONG), Column.empty(ColumnType.LONG));

    private static Column longs(long... values) {
        return Column.of(values);
    }

    private static JoinTable table(Join join, Column... batches) {
        try (JoinTable.Builder builder = JoinTable.builder(join, JoinSide.RIGHT)) {
            Stream.of(batches).forEach(builder::add);
            return builder.build();
        }
    }

    @Test
    void aFullJoinOfOneRowAtATimeEndsWithTheUnmatchedBuildRows() {
        try (JoinTable table = table(LONGS.kind(JoinKind.FULL), longs(1), longs(2), longs(3));
                JoinProbe probe = table.newProbe()) {
            List<Row> rows = new ArrayList<>();
            for (long key : new long[] {1, 2, 5}) {
                probe.start(longs(key));
                rows.addAll(Streamer.drain(probe, 1));
            }
            probe.startUnmatched();
            rows.addAll(Streamer.drain(probe, 1));

            assertThat(rows).isEqualTo(Row.pairs(0, 0, 0, 1, 0, -1, -1, 2));
            assertThatThrownBy(() -> probe.start(longs(3))).hasMessageContaining("no batch can follow");
        }
    }

    @Test
    void aBatchMayBeOverwrittenOnceItIsHandedOver() {
        long[] batch = {4, 5};
        try (JoinTable.Builder builder = JoinTable.builder(LONGS, JoinSide.RIGHT)) {
            builder.add(longs(batch));
            batch[0] = 6;
            builder.add(longs(batch));
            try (JoinTable table = builder.build()) {
                JoinProbe probe = table.newProbe();
                batch[0] = 4;
                probe.start(longs(batch));
                Arrays.fill(batch, 6);
                assertThat(Row.sorted(Streamer.drain(probe, 2))).isEqualTo(Row.pairs(0, 0, 1, 1, 1, 3));
            }
        }
    }

    @Test
    void manyThreadsProbeAtOnceAndShareTheUnmatchedRows(SplittableRandom random, Sandbox sandbox) throws Exception {
        long[] right = random.longs(20_000, 0, 30_000).map(Checksum::weight).toArray();
        long[] left = random.longs(20_000, 0, 30_000).map(Checksum::weight).toArray();
        Set<Long> probed = LongStream.of(left).boxed().collect(Collectors.toSet());
        CyclicBarrier allProbed = new CyclicBarrier(4);
        try (ExecutorService threads = Executors.newCachedThreadPool();
                JoinTable table =
                        table(LONGS.kind(JoinKind.RIGHT_ANTI).using(sandbox.shrunkWorkspace(2)), longs(right))) {
            IntFunction<Callable<List<Row>>> worker = number -> () -> {
                JoinProbe probe = table.newProbe();
                for (int first = 100 * number; first < left.length; first += 400) {
                    probe.start(longs(left).slice(first, 100));
                    assertThat(Streamer.drain(probe, 8)).isEmpty();
                }
                allProbed.await(60, TimeUnit.SECONDS);
                probe.startUnmatched();
                return Streamer.drain(probe, 100);
            };
            List<Row> rows = new ArrayList<>();
            for (Future<List<Row>> some :
                    threads.invokeAll(IntStream.range(0, 4).mapToObj(worker).toList())) {
                rows.addAll(some.get());
            }

            assertThat(Row.sorted(rows))
                    .isEqualTo(IntStream.range(0, right.length)
                            .filter(row -> !probed.contains(right[row]))
                            .mapToObj(row -> new Row(-1, row))
                            .toList());
        }
    }

    @Test
    void aCallReturnsAfterBoundedWorkThoughNothingMatches() {
        AtomicLong candidates = new AtomicLong();
        Column copies = Column.of(new long[500_000]);
        MemorySegment buffer = MemorySegment.ofArray(new int[200]);
        try (JoinTable table =
                table(LONGS.where(Residual.of("never", (pairs, _) -> candidates.addAndGet(pairs.size()))), copies)) {
            JoinProbe probe = table.newProbe();
            probe.start(copies);

            assertThat(probe.next(buffer.asSlice(0, 400), buffer.asSlice(400))).isZero();
            assertThat(candidates.get()).isBetween(1L, 16L * 1024);
        }
    }

    @Test
    void describesItsKeysForPruning(Sandbox sandbox) {
        Join intsProbe = Join.on(Column.empty(ColumnType.INT), Column.empty(ColumnType.LONG));
        Column oneNull = longs(-99, 8).withValidity(MemorySegment.ofArray(new byte[] {2}), 0);
        try (Arena arena = Arena.ofConfined();
                JoinTable table = table(intsProbe, longs(5, -3, 1L << 40), oneNull);
                JoinTable twice = table(LONGS, longs(5), longs(5));
                JoinTable strings = table(
                        Join.on(Column.of("a"), Column.of("a")), Column.of("pear", null), Column.of("apple", "fig"));
                JoinTable empty = table(LONGS)) {
            assertThat(table.size()).isEqualTo(5);
            assertThat(table.byteSize()).isPositive();
            assertThat(List.of(table.hasUniqueKeys(), table.hasNullKey(), twice.hasUniqueKeys(), twice.hasNullKey()))
                    .containsExactly(true, true, false, false);
            assertThat(table.bounds(0, arena)).hasToString(longs(-3, 1L << 40).toString());
            assertThat(strings.bounds(0, arena))
                    .hasToString(Column.of("apple", "pear").toString());
            assertThat(empty.bounds(0, arena).size()).isZero();

            MemorySegment passed = sandbox.allocate(Memory.HEAP, 1);
            table.bloomFilter(0, 1e-6, arena).probe(Column.of(new int[] {5, -99, 8, 0, -3, 1, 2, 3}), passed);
            assertThat(passed.get(ValueLayout.JAVA_BYTE, 0)).isEqualTo((byte) 0b10101);
            assertThatThrownBy(() -> table.bounds(1, arena)).hasMessageContaining("key is 1");
        }
    }

    @Test
    void refusesMisuseAndLosesNothing() {
        MemorySegment left = MemorySegment.ofArray(new int[1]);
        MemorySegment right = MemorySegment.ofArray(new int[1]);
        assertThatThrownBy(() -> JoinTable.builder(LONGS.order(JoinOrder.KEYS), JoinSide.LEFT))
                .hasMessageContaining("order KEYS");
        JoinTable.Builder builder = JoinTable.builder(LONGS.kind(JoinKind.FULL), JoinSide.RIGHT);
        assertThatThrownBy(() -> builder.add(Column.of("a"))).hasMessageContainingAll("BINARY", "LONG");
        builder.add(longs(1, 1));
        JoinTable table = builder.build();
        assertThatThrownBy(() -> builder.add(longs(1))).hasMessageContaining("has built");
        assertThatThrownBy(() -> table.newProbe((_, _) -> {})).hasMessageContaining("has 0 of its own");

        JoinProbe probe = table.newProbe();
        assertThatThrownBy(() -> probe.next(left, right)).hasMessageContaining("call start");
        probe.start(longs(1));
        assertThatThrownBy(() -> probe.next(left, left)).hasMessageContaining("overlaps");
        assertThatThrownBy(() -> probe.next(left, MemorySegment.NULL)).hasMessageContaining("rightRows is too small");
        assertThatThrownBy(table.newProbe()::startUnmatched).hasMessageContaining("middle of a batch");
        assertThat(Streamer.drain(probe, 1)).isEqualTo(Row.pairs(0, 0, 0, 1));

        table.close();
        assertThatThrownBy(() -> probe.start(longs(1))).hasMessageContaining("closed");
        assertThatThrownBy(table::newProbe).hasMessageContaining("closed");
    }

    @Test
    void aBatchMayHaveItsNullsInOtherColumnsThanTheLast() {
        Column none = Column.empty(ColumnType.LONG);
        Join notIn = LONGS.where(none, Comparison.LESS, none).kind(JoinKind.NULL_AWARE_ANTI);
        Column missing = longs(9).withValidity(MemorySegment.ofArray(new byte[1]), 0);
        try (JoinTable.Builder builder = JoinTable.builder(notIn, JoinSide.RIGHT)) {
            builder.add(longs(1), longs(5));
            try (JoinTable table = builder.build();
                    JoinProbe probe = table.newProbe()) {
                probe.start(missing, missing); // so that both buffers have their bitmaps
                probe.start(longs(1), missing);
                assertThat(Streamer.drain(probe, 1)).containsExactly(new Row(0, -1));
                probe.start(missing, longs(0));
                assertThat(Streamer.drain(probe, 1)).isEmpty();
            }
        }
    }
}
