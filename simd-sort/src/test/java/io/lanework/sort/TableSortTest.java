package io.lanework.sort;

import static io.lanework.sort.SortOrder.ASCENDING;
import static io.lanework.sort.SortOrder.DESCENDING;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.Values;
import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.Predicates;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.sort.internal.rows.GroupThresholds;
import io.lanework.sort.internal.rows.RowOrder;
import io.lanework.sort.internal.rows.SortColumn;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@OnEveryPath
class TableSortTest {
    private static final int[] DISTINCT = {1, 3, 40, 700, 20_000};

    /** A random sort, and its output as the JDK's stable sort finds it. */
    private static final class Problem {
        final List<Column> columns = new ArrayList<>();
        final int keyCount;
        final @Nullable Column condition;
        final List<List<String>> expected = new ArrayList<>();
        private final TableSort sort;

        Problem(int rows, SplittableRandom random, Sandbox sandbox) {
            this(rows, false, random, sandbox);
        }

        /** @param fewOfEach whether to ask for the first few rows of each group by some further key */
        Problem(int rows, boolean fewOfEach, SplittableRandom random, Sandbox sandbox) {
            keyCount = random.nextInt(fewOfEach ? 2 : 1, 4);
            List<Values> values = new ArrayList<>();
            for (int i = keyCount + random.nextInt(4); i > 0; i--) {
                ColumnType type = !fewOfEach && random.nextInt(3) == 0
                        ? ColumnType.BINARY
                        : List.of(ColumnType.values()).get(random.nextInt(ColumnType.values().length));
                values.add(Values.random(
                        type, rows, Math.min(rows + 1, DISTINCT[random.nextInt(DISTINCT.length)]), random));
                columns.add(values.getLast().toAnyColumn(sandbox, random));
            }
            List<Comparator<Integer>> comparators = new ArrayList<>();
            OrderBy orderBy = null;
            for (int i = 0; i < keyCount; i++) {
                boolean descending = random.nextBoolean();
                boolean nullsFirst = random.nextBoolean();
                SortOrder order = descending ? DESCENDING : ASCENDING;
                order = nullsFirst ? order.nullsFirst() : order;
                orderBy = orderBy == null ? OrderBy.of(columns.get(i), order) : orderBy.then(columns.get(i), order);
                Comparator<Object> byValue = descending ? (a, b) -> Values.compare(b, a) : Values::compare;
                Comparator<Integer> byRow = Comparator.comparing(
                        values.get(i).rows()::get,
                        nullsFirst ? Comparator.nullsFirst(byValue) : Comparator.nullsLast(byValue));
                comparators.add(i == 0 ? byRow : comparators.getLast().thenComparing(byRow));
            }
            long limit = random.nextInt(3) == 0 ? random.nextInt(1 + (rows >> random.nextInt(10))) : Long.MAX_VALUE;
            int groupKeys = random.nextInt(1, fewOfEach ? keyCount : keyCount + 1);
            long groupLimit = fewOfEach
                    ? random.nextInt(1, 8)
                    : random.nextInt(3) == 0 ? random.nextInt(2 << random.nextInt(12)) : Long.MAX_VALUE;
            TableSort all = TableSort.by(orderBy)
                    .selectKeys()
                    .select(columns.subList(keyCount, columns.size()))
                    .limit(limit);
            sort = groupLimit == Long.MAX_VALUE ? all : all.limitPerGroup(groupKeys, groupLimit);

            double share = new double[] {0.02, 0.5, 0.97}[random.nextInt(3)];
            Values truth = new Values(
                    ColumnType.BOOLEAN,
                    random.doubles(rows)
                            .<Object>mapToObj(die -> die > 0.99 ? null : die < share)
                            .toList());
            condition = random.nextInt(3) == 0 ? truth.toAnyColumn(sandbox, random) : null;
            List<Integer> order = IntStream.range(0, rows)
                    .filter(row -> condition == null
                            || Boolean.TRUE.equals(truth.rows().get(row)))
                    .boxed()
                    .sorted(comparators.getLast())
                    .toList();
            values.forEach(_ -> expected.add(new ArrayList<>()));
            for (int i = 0, groupStart = 0;
                    i < order.size() && expected.getFirst().size() < limit;
                    i++) {
                groupStart = comparators.get(groupKeys - 1).compare(order.get(groupStart), order.get(i)) == 0
                        ? groupStart
                        : i;
                for (int column = 0; i - groupStart < groupLimit && column < values.size(); column++) {
                    expected.get(column)
                            .add(Values.text(values.get(column).rows().get(order.get(i))));
                }
            }
        }

        /** Runs the sort in one of its four ways. */
        void check(Workspace workspace, SplittableRandom random) {
            List<List<String>> found =
                    columns.stream().<List<String>>map(_ -> new ArrayList<>()).toList();
            Consumer<Batch> read = batch ->
                    IntStream.range(0, found.size()).forEach(i -> found.get(i).addAll(Values.text(batch.column(i))));
            Consumer<Batch> readPiece =
                    read.andThen(batch -> assertThat(batch.size()).isBetween(1, 1024));
            boolean collects = random.nextBoolean();
            if (random.nextBoolean()) {
                TableSort whole = (condition == null ? sort : sort.restrict(condition)).using(workspace);
                if (collects) {
                    try (SortResult result = whole.run()) {
                        read.accept(result);
                    }
                } else {
                    whole.forEachBatch(readPiece);
                }
            } else {
                try (Sorter sorter = sort.using(workspace).open()) {
                    feed(sorter, workspace, random);
                    if (collects) {
                        try (SortResult result = sorter.finish()) {
                            read.accept(result);
                        }
                    } else {
                        sorter.finish(readPiece);
                    }
                }
            }
            for (int i = 0; i < found.size(); i++) {
                assertThat(found.get(i).equals(expected.get(i)))
                        .as("column %d of %s", i, sort)
                        .isTrue();
            }
        }

        private void feed(Sorter sorter, Workspace workspace, SplittableRandom random) {
            Batch all = Batch.of(columns);
            int workers = random.nextInt(workspace.threads()) + 1;
            for (int first = 0, count; first < all.size(); first += count) {
                count = Math.min(random.nextInt(3000), all.size() - first);
                int worker = (int) ((long) first * workers / all.size());
                if (condition == null) {
                    sorter.add(worker, all.slice(first, count));
                } else {
                    sorter.addWhere(worker, condition.slice(first, count), all.slice(first, count));
                }
                if (random.nextInt(6) == 0) {
                    workspace.spill(Long.MAX_VALUE);
                }
            }
        }
    }

    @Test
    void sortsInMemoryAsTheJdkDoes(SplittableRandom random, Sandbox sandbox) {
        List<Workspace> workspaces = List.of(
                Workspace.temporary(),
                sandbox.shrunkWorkspace(1),
                sandbox.shrunkWorkspace(3),
                sandbox.crowdedWorkspace());
        for (int turn = 0; turn < 70; turn++) {
            new Problem(turn < 3 ? turn : random.nextInt(8 << random.nextInt(11)), random, sandbox)
                    .check(workspaces.get(random.nextInt(3)), random);
        }
    }

    @Test
    @Tag("once")
    void keepsTheFirstFewOfEachGroup(SplittableRandom random, Sandbox sandbox) {
        for (int turn = 0; turn < 40; turn++) {
            new Problem(random.nextInt(200, 2500), true, random, sandbox)
                    .check(sandbox.shrunkWorkspace(1 + turn % 3), random);
        }
    }

    /** The values ascend, so each row is the best so far when it comes. Some of the sparse keys may share a slot. */
    @ParameterizedTest
    @ValueSource(longs = {1, 1_000_000_007L})
    @Tag("once")
    void sortsLittleMoreThanTheFirstFewOfEachGroup(long spacing, SplittableRandom random, Sandbox sandbox) {
        Column groups = Column.of(
                random.longs(20_000, 0, 40).map(group -> group * spacing).toArray());
        Column values = Column.of(IntStream.range(0, groups.size()).toArray());
        RowOrder all = RowOrder.of(List.of(
                new SortColumn((ColumnData) groups, false, false, false, false),
                new SortColumn((ColumnData) values, true, false, false, false)));
        try (Operation operation = Operation.begin(sandbox.shrunkWorkspace(3))) {
            assertThat(GroupThresholds.narrow(all, 1, 3, operation).count()).isBetween(120, spacing == 1 ? 120 : 3000);
        }
    }

    private static void sortBeyondMemory(
            int turns, int maxRows, SplittableRandom random, Sandbox sandbox, Path directory) {
        for (int turn = 0; turn < turns; turn++) {
            long limit = 200_000L << random.nextInt(3);
            try (Workspace workspace = sandbox.shrunk(1 + turn % 3)
                    .memoryLimit(limit)
                    .spillDirectory(directory)
                    .build()) {
                new Problem(random.nextInt(maxRows), random, sandbox).check(workspace, random);
                assertThat(workspace.peakBytes()).isLessThanOrEqualTo(limit);
                workspace.trim();
                assertThat(workspace.currentBytes()).isZero();
            }
        }
    }

    @Test
    void sortsBeyondMemoryAsTheJdkDoes(SplittableRandom random, Sandbox sandbox, @TempDir Path directory) {
        sortBeyondMemory(5, 30_000, random, sandbox, directory);
    }

    @Test
    @Tag("slow")
    @Tag("once")
    void sortsManyMoreBeyondMemory(SplittableRandom random, Sandbox sandbox, @TempDir Path directory) {
        sortBeyondMemory(40, 70_000, random, sandbox, directory);
    }

    /** Enough rows for several workers to write runs, and to merge them in more than one pass. */
    @ParameterizedTest
    @CsvSource({"1,150000", "3,6000000", "64,6000000"})
    @Tag("slow")
    @Tag("once")
    void mergesStablyOnAnyThreads(
            int threads, long limit, SplittableRandom random, Sandbox sandbox, @TempDir Path directory) {
        int[] keys = random.ints(1_000_000, 0, 5000).toArray();
        int[] rows = IntStream.range(0, keys.length).toArray();
        Workspace workspace =
                sandbox.own(sandbox.parallel(threads).memoryLimit(limit).spillDirectory(directory));
        try (SortResult result = TableSort.by(OrderBy.of(Column.of(keys)))
                .select(Column.of(rows))
                .using(workspace)
                .run()) {
            int[] expected = IntStream.of(rows)
                    .mapToLong(row -> (long) keys[row] << 32 | row)
                    .sorted()
                    .mapToInt(word -> (int) word)
                    .toArray();
            assertThat(Arrays.mismatch(result.column(0).values().toArray(JAVA_INT_UNALIGNED), expected))
                    .isNegative();
        }
    }

    @Test
    @Tag("once")
    void aFewVeryLongStringsFitUnderTheLimit(SplittableRandom random, Sandbox sandbox, @TempDir Path directory) {
        String[] strings = IntStream.range(0, 30_000)
                .mapToObj(row -> row > 2000 && row % 1000 == 0 ? "z".repeat(100_000) + row : "a" + random.nextInt(999))
                .toArray(String[]::new);
        for (Workspace.Builder builder : List.of(
                sandbox.parallel(2).memoryLimit(1 << 21),
                sandbox.parallel(2).memoryLimit(300_000).spillDirectory(directory))) {
            List<String> found = new ArrayList<>();
            TableSort.by(OrderBy.of(Column.of(strings)))
                    .using(sandbox.own(builder))
                    .forEachBatch(batch -> IntStream.range(0, batch.size())
                            .forEach(row -> found.add(batch.column(0).getString(row))));
            assertThat(found.equals(Stream.of(strings).sorted().toList())).isTrue();
        }
    }

    /** The dictionary is refilled in place from time to time, and some batches come without one. */
    @ParameterizedTest
    @ValueSource(longs = {400_000, 2_000_000, Long.MAX_VALUE})
    @Tag("once")
    void sortsBatchesWhoseDictionaryChanges(
            long limit, SplittableRandom random, Sandbox sandbox, @TempDir Path directory) {
        Workspace workspace = sandbox.own(sandbox.shrunk(2).memoryLimit(limit).spillDirectory(directory));
        byte[] letters = new byte[3 * 200];
        Column entries = Column.ofBinary(
                MemorySegment.ofArray(
                        IntStream.rangeClosed(0, 200).map(entry -> 3 * entry).toArray()),
                MemorySegment.ofArray(letters));
        List<String> expected = new ArrayList<>();
        try (Sorter sorter = TableSort.by(OrderBy.of(entries.slice(0, 0)))
                .selectKeys()
                .select(Column.empty(ColumnType.INT))
                .using(workspace)
                .open()) {
            for (int batch = 0, first = 0; batch < 60; batch++) {
                for (int i = 0; batch % 7 == 0 && i < letters.length; i++) {
                    letters[i] = (byte) random.nextInt('a', 'h');
                }
                int[] codes = random.ints(batch % 3 == 0 ? 1500 : 70, 0, entries.size())
                        .toArray();
                String[] words =
                        IntStream.of(codes).mapToObj(entries::getString).toArray(String[]::new);
                Column rows =
                        Column.of(IntStream.range(first, first + codes.length).toArray());
                Column isKept = Predicates.into(Arena.ofAuto()).greaterOrEqual(Column.of(codes), batch % 2 * 50);
                sorter.addWhere(
                        0,
                        isKept,
                        Batch.of(
                                batch % 5 == 4 ? Column.of(words) : Column.ofDictionary(Column.of(codes), entries),
                                rows));
                for (int i = 0; i < codes.length; i++, first++) {
                    if (codes[i] >= batch % 2 * 50) {
                        expected.add(words[i] + first);
                    }
                }
                if (limit < Long.MAX_VALUE && batch % 25 == 24) {
                    workspace.spill(Long.MAX_VALUE);
                }
            }
            List<String> found = new ArrayList<>();
            sorter.finish(rows -> IntStream.range(0, rows.size())
                    .forEach(row -> found.add(
                            rows.column(0).getString(row) + rows.column(1).getLong(row))));
            expected.sort(Comparator.comparing(row -> row.substring(0, 3)));
            assertThat(found.equals(expected)).isTrue();
        }
    }

    @Test
    @Tag("once")
    void buffersOnlyTheCodesOfADictionary(SplittableRandom random, Sandbox sandbox) {
        Column entries = Column.of(IntStream.range(0, 50)
                .mapToObj(entry -> "x".repeat(500) + entry)
                .toArray(String[]::new));
        Workspace workspace = sandbox.own(Workspace.builder());
        try (Sorter sorter = TableSort.by(OrderBy.of(entries)).using(workspace).open()) {
            for (int batch = 0; batch < 20; batch++) {
                sorter.add(
                        Column.ofDictionary(Column.of(random.ints(2048, 0, 50).toArray()), entries));
            }
            assertThat(workspace.peakBytes()).isLessThan(20 * 2048 * 500 / 10);
        }
    }

    @Test
    @Tag("once")
    void aLimitBoundsTheMemoryOfBatches(SplittableRandom random, Sandbox sandbox) {
        long[] keys = random.longs(200_000).toArray();
        Workspace workspace = sandbox.own(Workspace.builder().memoryLimit(500_000));
        try (Sorter sorter = TableSort.by(OrderBy.of(Column.empty(ColumnType.LONG)))
                .limit(50)
                .using(workspace)
                .open()) {
            sorter.add(Column.of(keys));
            try (SortResult top = sorter.finish()) {
                assertThat(Sandbox.read(top.column(0).values(), 8))
                        .isEqualTo(LongStream.of(keys).sorted().limit(50).toArray());
            }
        }
    }

    @Test
    @Tag("once")
    void failsCleanlyWhereverItIsCancelled(SplittableRandom random, Sandbox sandbox, @TempDir Path directory) {
        TableSort sort = TableSort.by(OrderBy.of(Column.of(random.longs(40_000).toArray())));
        Workspace workspace = sandbox.own(sandbox.shrunk(2).memoryLimit(150_000).spillDirectory(directory));
        AtomicLong checks = new AtomicLong();
        sort.using(workspace.cancelledWhen(() -> checks.incrementAndGet() < 0))
                .run()
                .close();
        for (int turn = 0; turn < 8; turn++) {
            AtomicLong left = new AtomicLong(checks.get() * turn / 9);
            assertThatThrownBy(sort.using(workspace.cancelledWhen(() -> left.decrementAndGet() < 0))::run)
                    .isInstanceOf(CancellationException.class);
            workspace.trim();
            assertThat(workspace.currentBytes()).isZero();
        }
    }

    @Test
    @Tag("once")
    void namesWhatItLacks(SplittableRandom random, Sandbox sandbox, @TempDir Path parent) throws IOException {
        TableSort sort = TableSort.by(OrderBy.of(Column.of(random.longs(40_000).toArray())));
        assertThatThrownBy(sort.using(sandbox.own(Workspace.builder().memoryLimit(150_000)))::run)
                .isInstanceOf(MemoryLimitException.class);
        Path directory = Files.createDirectory(parent.resolve("spill"));
        Workspace workspace =
                sandbox.own(Workspace.builder().memoryLimit(150_000).spillDirectory(directory));
        Files.delete(directory);
        assertThatThrownBy(sort.using(workspace)::run)
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContaining("cannot spill");
        Files.createDirectory(directory);
        sort.using(workspace).run().close();
    }

    @Test
    @Tag("once")
    void refusesMisuse() {
        Column keys = Column.of(new int[] {2, 1});
        TableSort sort = TableSort.by(OrderBy.of(keys));
        assertThatThrownBy(() -> sort.select(Column.of(new int[3]))).hasMessageContaining("3 rows");
        assertThatThrownBy(() -> sort.limit(-1)).hasMessageContaining("count");
        assertThatThrownBy(() -> sort.limitPerGroup(2, 1)).hasMessageContaining("groupKeys");
        assertThatThrownBy(() -> sort.restrict(keys)).hasMessageContaining("BOOLEAN");

        List<Batch> kept = new ArrayList<>();
        sort.forEachBatch(kept::add);
        assertThatThrownBy(() -> kept.getFirst().column(0).get(0)).isInstanceOf(IllegalStateException.class);
        SortResult result = sort.run();
        Column sorted = result.column(0);
        result.close();
        assertThatThrownBy(() -> sorted.get(0)).isInstanceOf(IllegalStateException.class);

        try (Sorter sorter = sort.open()) {
            assertThatThrownBy(() -> sorter.add(Column.of("a"))).hasMessageContaining("BINARY");
            sorter.add(keys);
            assertThatThrownBy(() -> sorter.finish(_ -> sorter.add(keys)))
                    .isInstanceOf(ConcurrentModificationException.class);
            assertThatThrownBy(sorter::finish).hasMessageContaining("finished");
        }
    }

    @Test
    @Tag("once")
    void workersAddAtOnceWhileOthersAskItToSpill(SplittableRandom random, Sandbox sandbox, @TempDir Path directory)
            throws Exception {
        long[] keys = random.longs(300_000).toArray();
        Workspace workspace =
                sandbox.own(sandbox.parallel(3).memoryLimit(1 << 20).spillDirectory(directory));
        try (Sorter sorter = TableSort.by(OrderBy.of(Column.empty(ColumnType.LONG)))
                        .using(workspace)
                        .open();
                ExecutorService threads = Executors.newFixedThreadPool(3)) {
            List<Callable<Object>> adders = IntStream.range(0, 3)
                    .mapToObj(worker -> Executors.callable(() -> {
                        for (int first = 1000 * worker; first < keys.length; first += 3000) {
                            sorter.add(worker, Batch.of(Column.of(keys).slice(first, 1000)));
                            workspace.spill(first % 50_000 == 0 ? Long.MAX_VALUE : 0);
                        }
                    }))
                    .toList();
            for (Future<Object> done : threads.invokeAll(adders)) {
                done.get();
            }
            try (SortResult result = sorter.finish()) {
                assertThat(Arrays.mismatch(
                                Sandbox.read(result.column(0).values(), 8),
                                LongStream.of(keys).sorted().toArray()))
                        .isNegative();
            }
        }
    }

    /** A shell's limit on the size of files stands in for a full disk. */
    @Test
    @Tag("slow")
    @Tag("once")
    @EnabledOnOs(OS.LINUX)
    void aFullDiskIsAnExceptionThatLeavesTheWorkspaceUsable(@TempDir Path directory) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process process = new ProcessBuilder(
                        "sh",
                        "-c",
                        "ulimit -f 1000 && exec \"$@\"",
                        "sh",
                        java,
                        "-cp",
                        System.getProperty("java.class.path"),
                        OnAFullDisk.class.getName(),
                        directory.toString())
                .redirectErrorStream(true)
                .start();
        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
                .contains("cannot spill to " + directory, "0 bytes held, 10 rows");
        assertThat(directory).isEmptyDirectory();
    }

    static final class OnAFullDisk {
        private OnAFullDisk() {}

        public static void main(String[] arguments) {
            try (Workspace workspace = Workspace.builder()
                    .memoryLimit(1 << 20)
                    .spillDirectory(Path.of(arguments[0]))
                    .build()) {
                TableSort sort = TableSort.by(OrderBy.of(
                                Column.of(new SplittableRandom(1).longs(500_000).toArray())))
                        .using(workspace);
                try {
                    sort.run().close();
                } catch (UncheckedIOException e) {
                    System.out.println(e.getMessage());
                }
                workspace.trim();
                long held = workspace.currentBytes();
                try (SortResult top = sort.limit(10).run()) {
                    System.out.println(held + " bytes held, " + top.size() + " rows");
                }
            }
        }
    }

    @Test
    @Tag("once")
    void aSorterTakesAStringLargerThanTheLimit(Sandbox sandbox, @TempDir Path directory) {
        String huge = "m".repeat(600_000);
        Workspace workspace =
                sandbox.own(sandbox.parallel(2).memoryLimit(300_000).spillDirectory(directory));
        try (Sorter sorter = TableSort.by(OrderBy.of(Column.empty(ColumnType.BINARY)))
                .using(workspace)
                .open()) {
            sorter.add(Column.of("z", huge, "a"));
            sorter.add(Column.of("n", "b"));
            try (SortResult rows = sorter.finish()) {
                assertThat(IntStream.range(0, rows.size())
                                .mapToObj(rows.column(0)::getString)
                                .toList()
                                .equals(List.of("a", "b", huge, "n", "z")))
                        .isTrue();
            }
        }
    }

    /** With a row limit, each of the workers keeps a few rows to the end. */
    @ParameterizedTest
    @ValueSource(ints = {5000, Integer.MAX_VALUE})
    @Tag("once")
    void moreWorkersThanTheLimitHasRoomForStillFinish(
            int limit, SplittableRandom random, Sandbox sandbox, @TempDir Path directory) {
        int workers = 32;
        int share = 1 << 14;
        long[] keys = random.longs((long) workers * share).toArray();
        Column column = Column.of(keys);
        Workspace workspace =
                sandbox.own(sandbox.parallel(workers).memoryLimit(2 << 20).spillDirectory(directory));
        try (Sorter sorter = TableSort.by(OrderBy.of(column))
                .select(column, column)
                .limit(limit)
                .using(workspace)
                .open()) {
            try (ExecutorService adders = Executors.newCachedThreadPool()) {
                IntStream.range(0, workers)
                        .mapToObj(worker -> CompletableFuture.runAsync(
                                () -> sorter.add(
                                        worker, Batch.of(column, column, column).slice(worker * share, share)),
                                adders))
                        .toList()
                        .forEach(CompletableFuture::join);
            }
            LongStream.Builder sorted = LongStream.builder();
            sorter.finish(rows -> IntStream.range(0, rows.size())
                    .mapToLong(rows.column(1)::getLong)
                    .forEach(sorted));
            assertThat(sorted.build().toArray())
                    .isEqualTo(LongStream.of(keys).sorted().limit(limit).toArray());
        }
    }
}
