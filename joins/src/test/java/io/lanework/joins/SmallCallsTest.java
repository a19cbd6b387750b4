package io.lanework.joins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import com.sun.management.ThreadMXBean;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.kernels.Column;
import io.lanework.kernels.Selections;
import io.lanework.kernels.Workspace;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an engine pays for each of its many small calls. */
@OnEveryPath
class SmallCallsTest {
    private static final int CALLS = 500;
    private static final Column KEYS =
            Column.of(LongStream.range(0, 5000).map(row -> row * row).toArray());

    @TempDir
    Path directory;

    private long pausesOfAllThreads(IntConsumer call) throws IOException {
        Path file = directory.resolve("pauses.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("jdk.ExecuteVMOperation");
            recording.start();
            IntStream.range(0, CALLS).forEach(call);
            recording.dump(file);
        }
        return RecordingFile.readAllEvents(file).stream()
                .filter(event -> event.getString("operation").equals("HandshakeAllThreads"))
                .count();
    }

    @Test
    void smallResultsAndTablesStopNoOtherThread(Sandbox sandbox) throws IOException {
        assertThat(pausesOfAllThreads(_ -> Arena.ofShared().close()))
                .as("the control")
                .isGreaterThanOrEqualTo(CALLS);
        Workspace reused = sandbox.workspace(1);
        long pauses = pausesOfAllThreads(call -> {
            Column keys = KEYS.slice(0, 1 + call * 7 % 3000);
            Join join = Join.on(keys, keys).using(call % 2 == 0 ? reused : Workspace.temporary());
            try (JoinResult result =
                            join.select(JoinSide.LEFT, keys).withRowIds().run();
                    JoinTable.Builder builder = JoinTable.builder(join, JoinSide.RIGHT)) {
                assertThat(result.column(0).get(0)).isEqualTo(keys.get(result.rightRow(0)));
                builder.add(keys);
                builder.build().close();
            }
        });
        assertThat(pauses).as("the compiler causes a few").isLessThan(CALLS / 4);
    }

    @Test
    void theColumnsOfASmallResultThrowOnceItIsClosed() {
        Column keys = Column.of(new long[] {3, 1, 2});
        List<Column> columns;
        try (JoinResult result = Join.on(keys, keys)
                .select(JoinSide.LEFT, keys, Column.of("a", null, "c"), Column.of(new boolean[3]))
                .run()) {
            columns =
                    List.of(result.column(0), result.column(1), result.column(2).slice(1, 2));
        }
        for (Column column : columns) {
            assertThat(List.<ThrowingCallable>of(
                            () -> column.get(0),
                            column::values,
                            column::nullCount,
                            () -> Join.on(column, column).count()))
                    .allSatisfy(use -> assertThatIllegalStateException()
                            .isThrownBy(use)
                            .withMessageContaining("the result is closed"));
        }
    }

    @Test
    void aWarmTakeOrProbeOfABatchLeavesUnder200BytesOfGarbage(Sandbox sandbox) {
        Workspace workspace = sandbox.workspace(1);
        Arena arena = Arena.ofAuto();
        Column keys = Column.ofLongs(arena.allocateFrom(ValueLayout.JAVA_LONG, 3, 1, 2));
        MemorySegment rows = arena.allocateFrom(ValueLayout.JAVA_INT, 2, 0);
        MemorySegment values = arena.allocate(2L * Long.BYTES);
        SegmentAllocator allocator = (_, _) -> values;
        assertThat(leastGarbage(() -> Selections.take(keys, rows, allocator, workspace)))
                .isLessThan(200);
        assertThat(values.toArray(ValueLayout.JAVA_LONG)).containsExactly(2, 3);

        try (JoinTable.Builder builder = JoinTable.builder(Join.on(keys, keys).using(workspace), JoinSide.RIGHT)) {
            builder.add(keys);
            try (JoinTable table = builder.build();
                    JoinProbe probe = table.newProbe()) {
                assertThat(leastGarbage(() -> probe.start(keys))).isLessThan(200);
            }
        }
    }

    /** Waits for the compiler to remove what it can. */
    private static long leastGarbage(Runnable call) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 5000 && least >= 200; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            IntStream.range(0, CALLS).forEach(_ -> call.run());
            least = Math.min(least, (threads.getCurrentThreadAllocatedBytes() - before) / CALLS);
        }
        return least;
    }
}
