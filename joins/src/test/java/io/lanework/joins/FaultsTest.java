package io.lanework.joins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.joins.JoinTuning.Switch;
import io.lanework.kernels.Allocator;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** After any fault, a join ends with a clear exception, has given back all memory, and can run again. */
@OnEveryPath
@Tag("once")
class FaultsTest {
    private static final Column KEYS = Column.of(
            LongStream.range(0, 12_000).map(row -> Checksum.weight(row % 9000)).toArray());
    private static final long PAIRS = 6000 + 3000 * 4;

    @TempDir
    Path directory;

    /** Counts its blocks, and fails once when told to. */
    private static final class Host implements Allocator {
        final AtomicInteger untilFailure = new AtomicInteger(-1);
        final Map<MemorySegment, Arena> lent = new ConcurrentHashMap<>();
        final OutOfMemoryError refusal = new OutOfMemoryError("the host has no more");

        @Override
        public MemorySegment allocate(long bytes) {
            if (untilFailure.getAndDecrement() == 0) {
                throw refusal;
            }
            Arena arena = Arena.ofAuto();
            MemorySegment memory = arena.allocate(bytes + 3).asSlice(3).fill((byte) 0x5A);
            lent.put(memory, arena);
            return memory;
        }

        @Override
        public void release(MemorySegment memory) {
            assertThat(lent.remove(memory)).isNotNull();
        }
    }

    static List<Named<ToLongFunction<Workspace>>> operations() {
        Join join = Join.on(KEYS, KEYS).kind(JoinKind.FULL).where(KEYS, Comparison.EQUAL, KEYS);
        List<Named<ToLongFunction<Workspace>>> operations = new ArrayList<>();
        for (JoinAlgorithm algorithm : JoinAlgorithm.values()) {
            operations.add(Named.of(
                    algorithm.name(),
                    workspace -> join.algorithm(algorithm).using(workspace).count()));
        }
        JoinTuning spilled = JoinTuning.defaults().spill(Switch.ON).bloomFilter(Switch.ON);
        operations.add(Named.of(
                "spilled", workspace -> join.tuning(spilled).using(workspace).count()));
        operations.add(Named.of("collected in order", workspace -> {
            try (JoinResult result = join.order(JoinOrder.KEYS).using(workspace).run()) {
                return result.size();
            }
        }));
        operations.add(Named.of("streamed", workspace -> {
            try (JoinTable.Builder builder = JoinTable.builder(join.using(workspace), JoinSide.LEFT)) {
                builder.add(KEYS.slice(0, 5000), KEYS.slice(0, 5000));
                builder.add(KEYS.slice(5000, 7000), KEYS.slice(5000, 7000));
                try (JoinTable table = builder.build()) {
                    JoinProbe probe = table.newProbe();
                    probe.start(KEYS, KEYS);
                    return Streamer.drain(probe, 1024).size();
                }
            }
        }));
        return operations;
    }

    @ParameterizedTest
    @MethodSource("operations")
    void survivesAFailureAtEachAllocationInTurn(ToLongFunction<Workspace> operation, Sandbox sandbox) {
        Host host = new Host();
        Workspace workspace = sandbox.own(sandbox.parallel(2)
                .cacheSizes(32 << 10, 64 << 10)
                .allocator(host)
                .spillDirectory(directory));
        int allowed = 0;
        for (boolean failed = true; failed; allowed++) {
            host.untilFailure.set(allowed);
            Throwable thrown = catchThrowable(
                    () -> assertThat(operation.applyAsLong(workspace)).isEqualTo(PAIRS));
            failed = host.untilFailure.get() < 0;
            assertThat(thrown).isSameAs(failed ? host.refusal : null);
            workspace.trim();
            assertThat(host.lent).isEmpty();
            assertThat(workspace.currentBytes()).isZero();
        }
        assertThat(allowed).isGreaterThan(3);
    }

    @ParameterizedTest
    @MethodSource("operations")
    void stopsAtWhicheverPollItIsCancelled(
            ToLongFunction<Workspace> operation, SplittableRandom random, Sandbox sandbox) {
        Workspace workspace = sandbox.own(sandbox.shrunk(2).spillDirectory(directory));
        AtomicInteger polls = new AtomicInteger();
        assertThat(operation.applyAsLong(workspace.cancelledWhen(() -> polls.incrementAndGet() < 0)))
                .isEqualTo(PAIRS);
        for (int turn = 0; turn < 12; turn++) {
            AtomicInteger left = new AtomicInteger(random.nextInt(polls.get() * 3 / 4));
            assertThatThrownBy(() -> operation.applyAsLong(workspace.cancelledWhen(() -> left.decrementAndGet() < 0)))
                    .isInstanceOf(CancellationException.class);
            assertThat(left).as("polls after the first that was true").hasValueGreaterThan(-4);
            workspace.trim();
            assertThat(workspace.currentBytes()).isZero();
        }
        assertThat(operation.applyAsLong(workspace)).isEqualTo(PAIRS);
    }

    @ParameterizedTest
    @MethodSource("operations")
    void reportsAnExecutorThatRejectsTasks(ToLongFunction<Workspace> operation, Sandbox sandbox) {
        AtomicBoolean full = new AtomicBoolean(true);
        Executor executor = task -> {
            if (full.getAndSet(false)) {
                throw new RejectedExecutionException("the queue is full");
            }
        };
        Workspace workspace =
                sandbox.own(sandbox.shrunk(2).parallel(executor, 2).spillDirectory(directory));

        assertThatThrownBy(() -> operation.applyAsLong(workspace)).hasMessage("the queue is full");
        assertThat(operation.applyAsLong(workspace)).isEqualTo(PAIRS);
    }

    @ParameterizedTest
    @EnumSource
    void reportsAnInputArenaThatIsClosedInMidRun(JoinAlgorithm algorithm, Sandbox sandbox) {
        Workspace workspace = sandbox.shrunkWorkspace(2);
        Arena arena = Arena.ofShared();
        Column keys = Column.ofLongs(arena.allocate(KEYS.values().byteSize()).copyFrom(KEYS.values()));
        AtomicInteger polls = new AtomicInteger();
        BooleanSupplier closing = () -> {
            if (polls.incrementAndGet() == 10) {
                arena.close();
            }
            return false;
        };

        assertThatThrownBy(Join.on(keys, keys).algorithm(algorithm).using(workspace.cancelledWhen(closing))::count)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("closed");
        var _ = Thread.interrupted(); // the JVM sets this if the arena was closed during an access
        assertThat(Join.on(KEYS, KEYS).algorithm(algorithm).using(workspace).count())
                .isEqualTo(PAIRS);
    }

    @ParameterizedTest
    @EnumSource
    void anInterruptEndsAQuarterTrillionCandidatesThatAllFail(JoinAlgorithm algorithm, Sandbox sandbox) {
        Column copies = Column.of(new int[500_000]);
        Thread caller = Thread.currentThread();
        AtomicInteger batches = new AtomicInteger();
        Residual never = Residual.of("never", (_, _) -> {
            caller.interrupt();
            batches.incrementAndGet();
        });

        assertThatThrownBy(Join.on(copies, copies)
                        .where(never)
                        .algorithm(algorithm)
                        .using(sandbox.workspace(2))::count)
                .isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(batches).hasValueBetween(1, 2);
    }

    @Test
    void reportsAFullDisk(Sandbox sandbox) throws IOException {
        try (FileSystem tiny = Jimfs.newFileSystem(
                Configuration.unix().toBuilder().setMaxSize(64 << 10).build())) {
            Path full = Files.createDirectory(tiny.getPath("/full"));
            Workspace workspace = sandbox.own(sandbox.parallel(2).spillDirectory(full));
            Join join = Join.on(KEYS, KEYS).using(workspace);

            assertThatThrownBy(join.tuning(JoinTuning.defaults().spill(Switch.ON))::count)
                    .isInstanceOf(UncheckedIOException.class)
                    .hasMessageContainingAll("cannot spill to /full", "out of disk space");
            assertThat(join.count()).isEqualTo(PAIRS);
        }
    }
}
