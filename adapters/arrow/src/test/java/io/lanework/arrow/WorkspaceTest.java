package io.lanework.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.joins.Comparison;
import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.Workspace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every step of every call is under the caller's workspace. */
@OnEveryPath
class WorkspaceTest {
    private static final int ROWS = 250_000;

    private static Duck duck;
    private static BufferAllocator allocator;
    private static ArrowTable table;
    private static ArrowTable one;

    @BeforeAll
    static void open() throws Exception {
        duck = new Duck();
        allocator = duck.allocator;
        table = duck.query(
                "SELECT i, i % 4 AS few, i::UINTEGER AS unsigned, ('k' || i % 2)::ENUM('k0', 'k1') AS encoded,"
                        + " [i] AS list FROM range(" + ROWS + ") t(i)");
        one = duck.query("SELECT 1::BIGINT AS few, 'k1' AS text");
    }

    @AfterAll
    static void close() throws SQLException {
        duck.close();
    }

    /** Calls that convert a column, or list their rows. */
    private static Map<String, Consumer<Workspace>> calls() {
        return Map.of(
                "filter",
                        on -> table.using(on)
                                .filter("unsigned", Comparison.GREATER, 5)
                                .take(new int[1], allocator)
                                .close(),
                "copy", on -> table.using(on).toBatch(allocator).close(),
                "sort", on -> table.sort("encoded").using(on).forEachBatch(allocator, ROWS, _ -> {}),
                "group",
                        on -> table.groupBy("encoded")
                                .max("unsigned")
                                .using(on)
                                .run(allocator)
                                .close(),
                "sum",
                        on -> table.groupBy()
                                .sum("unsigned")
                                .using(on)
                                .run(allocator)
                                .close(),
                "key", on -> table.join(one, "unsigned", "few").using(on).count(),
                "residual",
                        on -> table.join(one, "few", "few")
                                .where("unsigned", Comparison.LESS, "few")
                                .using(on)
                                .count(),
                "batches", on -> table.join(one, "few", "few").using(on).forEachBatch(allocator, ROWS, _ -> {}),
                "inherited", on -> table.using(on).join(one, "unsigned", "few").count(),
                "read", WorkspaceTest::readAll);
    }

    private static void readAll(Workspace workspace) {
        try (VectorSchemaRoot batch = table.toBatch(allocator);
                BatchReader reader = new BatchReader(batch.getSchema(), allocator)) {
            reader.add(batch);
            ArrowTable.readAll(reader, allocator, workspace).vectors().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void keepsToTheLimit(Sandbox sandbox) {
        Workspace small = sandbox.own(Workspace.builder().memoryLimit(512 << 10));
        // The join and the grouping themselves fit.
        assertThat(table.join(one, "few", "few").using(small).count()).isEqualTo(ROWS / 4);
        try (VectorSchemaRoot groups = table.groupBy("few").count().using(small).run(allocator)) {
            assertThat(groups.getRowCount()).isEqualTo(4);
        }
        calls().forEach((name, call) ->
                assertThatThrownBy(() -> call.accept(small), name).isInstanceOf(MemoryLimitException.class));
    }

    /** An int for each row would be twice the limit. */
    @Test
    void neitherDecodesAKeyNorListsTheRowsOfAFilter(Sandbox sandbox) {
        ArrowTable small = table.using(sandbox.own(Workspace.builder().memoryLimit(512 << 10)));
        ArrowTable odd = small.filter("encoded", Comparison.GREATER, "k0");
        assertThat(small.filter("unsigned", Comparison.LESS, 5).size()).isEqualTo(5);
        assertThat(odd.size()).isEqualTo(ROWS / 2);
        assertThat(odd.join(one, "few", "few").count()).isEqualTo(ROWS / 4);
        try (VectorSchemaRoot groups = odd.groupBy("encoded").count().run(allocator)) {
            assertThat(Duck.rows(groups)).containsExactly("[k1, " + ROWS / 2 + "]");
        }
    }

    @Test
    void spillsASort(@TempDir Path directory, Sandbox sandbox) throws Exception {
        Workspace workspace =
                sandbox.own(sandbox.parallel(2).memoryLimit(2 << 20).spillDirectory(directory));
        AtomicLong next = new AtomicLong();
        table.sort("encoded").then("unsigned").using(workspace).forEachBatch(allocator, 1000, batch -> {
            for (int row = 0; row < batch.getRowCount(); row++) {
                long place = next.getAndIncrement();
                long expected = place % (ROWS / 2) * 2 + place / (ROWS / 2);
                if (((BigIntVector) batch.getVector("i")).get(row) != expected
                        || !batch.getVector("list").getObject(row).equals(List.of(expected))) {
                    throw new AssertionError("row " + place + " is not " + expected);
                }
            }
        });
        assertThat(next).hasValue(ROWS);
    }

    @Test
    void convertsNothingOnceItIsCancelled(Sandbox sandbox) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Workspace cancelled = sandbox.workspace(1).cancelledWhen(() -> true);
        calls().forEach((name, call) -> {
            call.accept(sandbox.workspace(1)); // loads the classes
            long before = threads.getCurrentThreadAllocatedBytes();
            assertThatThrownBy(() -> call.accept(cancelled), name).isInstanceOf(CancellationException.class);
            if (!name.equals("read")) {
                assertThat(threads.getCurrentThreadAllocatedBytes() - before)
                        .as(name)
                        .isLessThan(ROWS * 2L);
            }
        });
    }

    @Test
    void stopsWhereverItIsCancelled(Sandbox sandbox) {
        Workspace workspace = sandbox.workspace(1);
        long held = allocator.getAllocatedMemory();
        calls().forEach((name, call) -> {
            AtomicInteger looks = new AtomicInteger();
            call.accept(workspace.cancelledWhen(() -> looks.incrementAndGet() < 0));
            assertThat(looks).as(name).hasValueGreaterThan(ROWS / 1024);
            for (int tenth = 0; tenth < 10; tenth += 3) {
                AtomicInteger left = new AtomicInteger(looks.get() * tenth / 10);
                assertThatThrownBy(() -> call.accept(workspace.cancelledWhen(() -> left.decrementAndGet() < 0)), name)
                        .isInstanceOf(CancellationException.class);
            }
        });
        assertThat(allocator.getAllocatedMemory()).isEqualTo(held);
    }

    @Test
    void gathersNoBatchOfAJoinOnceItIsCancelled() {
        AtomicInteger batches = new AtomicInteger();
        assertThatThrownBy(() -> table.join(one, "few", "few")
                        .using(Workspace.temporary().cancelledWhen(() -> batches.get() > 0))
                        .forEachBatch(allocator, 1, _ -> batches.incrementAndGet()))
                .isInstanceOf(CancellationException.class);
        assertThat(batches).hasValue(1);
    }

    /** The converted key alone would take two thirds of the limit. */
    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void spillsConvertedKeysWithTheJoin(int threads, @TempDir Path directory, Sandbox sandbox) {
        Workspace workspace =
                sandbox.own(sandbox.parallel(threads).memoryLimit(3 << 20).spillDirectory(directory));
        AtomicLong rows = new AtomicLong();
        table.join(table, "unsigned", "i")
                .using(workspace)
                .forEachBatch(allocator, 256, batch -> rows.addAndGet(batch.getRowCount()));
        assertThat(rows).hasValue(ROWS);
    }
}
