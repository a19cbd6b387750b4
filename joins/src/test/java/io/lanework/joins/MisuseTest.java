package io.lanework.joins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lanework.fixtures.InDefaultMode;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.hash.HashTable;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnBuilder;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Workspace;
import io.lanework.sort.Entries;
import io.lanework.sort.MergeCursor;
import io.lanework.sort.Merges;
import io.lanework.sort.OrderBy;
import io.lanework.sort.SortOrder;
import io.lanework.sort.Sorts;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A caller's mistakes end in an exception, and never in other rows or a hang. */
@InDefaultMode
@OnEveryPath
class MisuseTest {
    private static final Column KEYS = Column.of(IntStream.range(0, 3000).toArray());
    private static final Join JOIN = Join.on(KEYS, KEYS);

    private static void assertOver(Runnable read) {
        assertThatIllegalStateException().isThrownBy(read::run).withMessageContaining("batch is over");
    }

    private static JoinTable tableOf(Join join, Column... columns) {
        try (JoinTable.Builder builder = JoinTable.builder(join, JoinSide.RIGHT)) {
            builder.add(columns);
            return builder.build();
        }
    }

    private static Throwable thrownOnAnotherThread(Runnable call) {
        return CompletableFuture.supplyAsync(
                        () -> catchThrowable(call::run),
                        task -> Thread.ofPlatform().start(task))
                .join();
    }

    @Test
    void throwsForBatchesThatAreKept() {
        List<JoinBatch> batches = new ArrayList<>();
        List<Column> columns = new ArrayList<>();
        JOIN.select(JoinSide.LEFT, KEYS).select(JoinSide.RIGHT, KEYS).forEachBatch(batch -> {
            batches.forEach(earlier -> assertOver(() -> earlier.column(1)));
            batches.add(batch);
            columns.addAll(batch.columns());
        });
        assertThat(batches).hasSizeGreaterThan(1);
        for (Column column : columns) {
            assertOver(() -> column.get(0));
            assertOver(column.slice(0, 1)::values);
            assertOver(() -> Join.on(column, KEYS).count());
            assertOver(() -> Sorts.argsort(OrderBy.of(column)));
        }
        batches.clear();
        JOIN.where(Residual.of("keeps its pairs", (pairs, keep) -> keep[0] = batches.add(pairs)))
                .forEachBatch(batches::add);
        for (JoinBatch batch : batches) {
            assertOver(() -> batch.leftRow(0));
            assertOver(batch::rightRows);
        }
    }

    @Test
    void endsTheBatchOfAProbeWithItsNextCall() {
        try (JoinTable table = tableOf(JOIN.select(JoinSide.RIGHT, KEYS), KEYS, KEYS)) {
            for (Consumer<JoinProbe> call : List.<Consumer<JoinProbe>>of(
                    JoinProbe::nextBatch, JoinProbe::startUnmatched, JoinProbe::close, probe -> probe.start(KEYS))) {
                JoinProbe probe = table.newProbe();
                probe.start(KEYS);
                Column column = probe.nextBatch().column(0);
                call.accept(probe);
                assertOver(() -> column.get(0));
            }
        }
    }

    @Test
    void refusesAConditionFromAClosedResult() {
        JoinResult flags =
                JOIN.select(JoinSide.LEFT, Column.of(new boolean[KEYS.size()])).run();
        Column condition = flags.column(0);
        Join described = JOIN.restrict(JoinSide.LEFT, condition);
        flags.close();
        assertThatIllegalStateException().isThrownBy(described::count);
        assertThatIllegalStateException().isThrownBy(() -> JOIN.restrict(JoinSide.LEFT, condition));
    }

    @Test
    void stopsIfACallbackClearsTheBuilderThatItReads() {
        try (ColumnBuilder builder = ColumnBuilder.of(ColumnType.INT);
                JoinTable table = tableOf(JOIN, KEYS);
                JoinProbe probe = table.newProbe()) {
            builder.append(KEYS);
            probe.startInPlace(builder.view());
            assertThatIllegalStateException()
                    .isThrownBy(() -> Join.on(builder.view(), KEYS).forEachBatch(_ -> builder.clear()))
                    .withMessageContaining("cleared");
            assertThatIllegalStateException().isThrownBy(probe::nextBatch).withMessageContaining("cleared");
        }
    }

    @Test
    void noticesTwoThreadsOnOneProbe() {
        JoinProbe[] probe = new JoinProbe[1];
        List<Throwable> ofOverlaps = new ArrayList<>();
        Residual intruding = Residual.of("lets another thread in", (_, keep) -> {
            Arrays.fill(keep, true);
            ofOverlaps.add(thrownOnAnotherThread(probe[0]::nextBatch));
        });
        try (JoinTable table = tableOf(JOIN.where(intruding), KEYS)) {
            probe[0] = table.newProbe();
            probe[0].start(KEYS);
            assertThat(thrownOnAnotherThread(probe[0]::nextBatch))
                    .as("passing a probe on")
                    .isNull();
            assertThat(probe[0].nextBatch().leftRow(0)).isPositive();
            assertThat(ofOverlaps).isNotEmpty().hasOnlyElementsOfType(ConcurrentModificationException.class);

            assertThat(thrownOnAnotherThread(() -> probe[0].start(KEYS))).isNull();
            assertThatThrownBy(probe[0]::nextBatch).isInstanceOf(ConcurrentModificationException.class);
            probe[0].start(KEYS);
            assertThat(probe[0].nextBatch().leftRow(0)).isZero();
        }
    }

    /** Runs {@code action} within each call, whenever that looks for a cancel. */
    private static Workspace intruding(Workspace workspace, AtomicReference<Runnable> action) {
        return workspace.cancelledWhen(() -> {
            Optional.ofNullable(action.getAndSet(null)).ifPresent(Runnable::run);
            return false;
        });
    }

    @Test
    void noticesAFindBesideAnInsert(Sandbox sandbox) {
        AtomicReference<Runnable> action = new AtomicReference<>();
        MemorySegment ids = MemorySegment.ofArray(new int[KEYS.size()]);
        List<Throwable> thrown = new ArrayList<>();
        try (HashTable table = HashTable.builder(ColumnType.INT)
                .using(intruding(sandbox.workspace(1), action))
                .build()) {
            action.set(() -> thrown.add(thrownOnAnotherThread(() -> table.find(KEYS, ids))));
            table.insert(KEYS);
            action.set(() -> thrown.add(thrownOnAnotherThread(table::clear)));
            assertThat(table.find(KEYS, ids)).isEqualTo(KEYS.size());
            assertThat(thrown).hasSize(2).hasOnlyElementsOfType(ConcurrentModificationException.class);
            action.set(() -> assertThat(thrownOnAnotherThread(() -> table.find(KEYS, ids)))
                    .isNull());
            table.find(KEYS, ids);
        }
    }

    @Test
    void throwsIfClosedFromItsOwnCallback(Sandbox sandbox) {
        Workspace plain = sandbox.workspace(2);
        AtomicReference<Runnable> action = new AtomicReference<>();
        Workspace workspace = intruding(plain, action);
        BiConsumer<Runnable, Runnable> check = (close, call) -> {
            action.set(close);
            assertThatIllegalStateException().isThrownBy(call::run).withMessageContaining("closed");
            plain.trim();
            assertThat(plain.currentBytes()).isZero();
        };

        JoinTable table = tableOf(JOIN.using(workspace), KEYS);
        JoinProbe probe = table.newProbe();
        probe.start(KEYS);
        check.accept(table::close, probe::nextBatch);

        JoinTable filtered =
                tableOf(JOIN.where(Residual.of("any", (_, _) -> {})).using(plain), KEYS);
        JoinProbe closing = filtered.newProbe((_, _) -> filtered.close());
        closing.start(KEYS);
        check.accept(null, closing::nextBatch);

        JoinTable.Builder builder = JoinTable.builder(JOIN.using(workspace), JoinSide.RIGHT);
        builder.add(KEYS);
        check.accept(() -> thrownOnAnotherThread(builder::close), builder::build);

        HashTable keys = HashTable.builder(ColumnType.INT).using(workspace).build();
        check.accept(keys::close, () -> keys.insert(KEYS));

        ColumnBuilder column = ColumnBuilder.of(ColumnType.INT, workspace);
        check.accept(column::close, () -> column.append(KEYS));

        MergeCursor merge = Merges.open(
                List.of(Entries.of(new int[9000]), Entries.of(new int[9000])), SortOrder.ASCENDING, workspace);
        check.accept(merge::close, () -> merge.next(Entries.of(new int[18_000])));
    }
}
