package io.lanework.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lanework.fixtures.InDefaultMode;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.hash.HashTable;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Workspace;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A caller's mistakes end in an exception, and never in other rows or a hang. */
@InDefaultMode
@OnEveryPath
class MisuseTest {
    private static final Column KEYS = Column.of(new long[] {1, 2, 2});

    @Test
    void throwsForBatchesThatAreKept() {
        List<GroupBatch> batches = new ArrayList<>();
        List<Column> columns = new ArrayList<>();
        GroupBy.on(KEYS).count().forEachBatch(batch -> {
            batches.add(batch);
            columns.add(batch.column(1).slice(0, 1));
        });
        assertThatIllegalStateException()
                .isThrownBy(() -> batches.getFirst().column(1))
                .withMessageContaining("batch is over");
        assertThatIllegalStateException().isThrownBy(() -> columns.getFirst().get(0));
        assertThatIllegalStateException().isThrownBy(GroupBy.on(columns.getFirst())::run);
    }

    @Test
    void refusesAConditionFromAClosedResult() {
        GroupResult flags = GroupBy.on(Column.of(new int[] {1, 2, 3}))
                .max(Column.of(new boolean[3]))
                .run();
        Column condition = flags.column(1);
        GroupBy described = GroupBy.on(KEYS).restrict(condition);
        flags.close();
        assertThatIllegalStateException().isThrownBy(described::run);
        assertThatIllegalStateException().isThrownBy(() -> GroupBy.on(KEYS).restrict(condition));
        try (Aggregation counts = GroupBy.on(KEYS).open()) {
            assertThatIllegalStateException().isThrownBy(() -> counts.addWhere(0, condition, KEYS));
        }
    }

    @Test
    void survivesBeingClosedFromItsCancelTest(SplittableRandom random, Sandbox sandbox) {
        Workspace workspace = sandbox.workspace(1);
        Aggregation[] self = new Aggregation[1];
        AtomicInteger looks = new AtomicInteger();
        self[0] = GroupBy.on(KEYS)
                .count()
                .using(workspace.cancelledWhen(() -> {
                    if (looks.incrementAndGet() == 20) {
                        self[0].close();
                    }
                    return false;
                }))
                .open();
        assertThatIllegalStateException()
                .isThrownBy(() -> self[0].add(0, Column.of(random.longs(50_000).toArray())))
                .withMessageContaining("closed");
        workspace.trim();
        assertThat(workspace.currentBytes()).isZero();
    }

    /** The time limit only ends a run that would hang. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void endsThoughAnotherThreadRewritesTheKeys(boolean twoColumns, SplittableRandom random)
            throws InterruptedException {
        long[] keys = new long[1 << 12];
        List<Column> columns = twoColumns ? List.of(Column.of(keys), Column.of(keys)) : List.of(Column.of(keys));
        AtomicBoolean stop = new AtomicBoolean();
        SplittableRandom own = random.split();
        Thread writer = Thread.ofPlatform().daemon().start(() -> {
            while (!stop.get()) {
                keys[own.nextInt(keys.length)] = own.nextInt(3000) * 0x9E3779B97F4A7C15L;
            }
        });
        try {
            for (int turn = 0; turn < 200; turn++) {
                try (HashTable table = HashTable.builder(
                                columns.stream().map(Column::type).toArray(ColumnType[]::new))
                        .build()) {
                    Stream.<Runnable>of(
                                    () -> table.insert(columns),
                                    () -> GroupBy.on(columns.toArray(Column[]::new))
                                            .run()
                                            .close())
                            .map(call -> catchThrowable(call::run))
                            .filter(Objects::nonNull)
                            .forEach(thrown -> assertThat(thrown).isInstanceOf(ConcurrentModificationException.class));
                }
            }
        } finally {
            stop.set(true);
            writer.join();
        }
    }
}
