package io.lanework.kernels;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.memory.BufferRecycler;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@OnEveryPath
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD) // a deadlock fails instead of hanging
@Tag("once")
class WorkspaceTest {
    private static final int MEBIBYTE = 1 << 20;

    /** A call that needs scratch memory, since its segments are on the heap, and workers if the caches are small. */
    private static void sumAndCheck(Workspace workspace) {
        long[] sums = new long[3000];
        Arrays.fill(sums, 1);
        PrefixSums.exclusiveLongs(MemorySegment.ofArray(sums), 0, MemorySegment.ofArray(sums), workspace);
        assertThat(sums).isEqualTo(LongStream.range(0, sums.length).toArray());
    }

    private static Workspace.Builder on(Executor executor) {
        return Workspace.builder().parallel(executor, 3).cacheSizes(1024, 1024);
    }

    private static void borrow(Workspace workspace, long... sizes) {
        try (Operation operation = Operation.begin(workspace)) {
            Arrays.stream(sizes).forEach(operation.memory::allocate);
        }
    }

    @Test
    void keepsItsMemoryForTheNextCallUntilClosed(Sandbox sandbox) {
        Workspace workspace = sandbox.workspace(1);
        MemorySegment first;
        try (Operation operation = Operation.begin(workspace)) {
            first = operation.memory.allocate(5 * MEBIBYTE);
        }
        try (Operation operation = Operation.begin(workspace)) {
            assertThat(operation.memory.allocate(5 * MEBIBYTE - 100).address()).isEqualTo(first.address());
        }
        assertThat(workspace.currentBytes()).isEqualTo(5 * MEBIBYTE);
        workspace.close();
        assertThat(first.scope().isAlive()).isFalse();
        assertThat(workspace.currentBytes()).isZero();
        assertThat(workspace.peakBytes()).isEqualTo(5 * MEBIBYTE);
        assertThatIllegalStateException()
                .isThrownBy(() -> sumAndCheck(workspace))
                .withMessageContaining("the workspace is closed");
    }

    @Test
    void freesTemporaryMemoryWhenTheCallEnds() {
        MemorySegment large;
        WeakReference<Object> small;
        try (Operation operation = Operation.begin(Workspace.temporary())) {
            large = operation.memory.allocate(2 << 20);
            small = new WeakReference<>(operation.memory.allocate(100).scope());
        }
        assertThat(large.scope().isAlive()).isFalse();
        System.gc();
        assertThat(small.get()).isNull();
        Workspace.temporary().close();
        sumAndCheck(Workspace.temporary());
    }

    @Test
    void leavesLittleTemporaryMemoryToTheCollectorAndConfinesNone() {
        List<MemorySegment> blocks;
        try (Operation operation = Operation.begin(Workspace.temporary())) {
            blocks = Stream.generate(() -> operation.memory.allocate(1 << 19))
                    .limit(40)
                    .toList();
            assertThat(blocks).allMatch(block -> block.isAccessibleBy(new Thread(() -> {})));
            assertThat(blocks).extracting(MemorySegment::address).doesNotHaveDuplicates();
        }
        assertThat(blocks).filteredOn(block -> block.scope().isAlive()).hasSizeBetween(1, 16);
    }

    @Test
    void recyclesBuffersOfOneSizeWithinItsAllowance() {
        BufferRecycler<Object> recycler = new BufferRecycler<>(12);
        Object first = recycler.lend(8, Object::new);
        assertThat(recycler.lend(8, Object::new)).isNull();
        recycler.takeBack(first, 8);

        assertThat(recycler.lend(4, Object::new)).isNotNull().isNotSameAs(first);
        assertThat(recycler.lend(8, Object::new)).isSameAs(first);
    }

    @Test
    void callsOfEverNewSizesDoNotPileUpMemory(Sandbox sandbox) {
        Workspace workspace = sandbox.workspace(1);
        for (int bytes = MEBIBYTE / 2; bytes <= MEBIBYTE; bytes += MEBIBYTE / 32) {
            borrow(workspace, bytes);
        }
        assertThat(workspace.peakBytes()).isLessThanOrEqualTo(2 * MEBIBYTE);
    }

    @Test
    void staysUnderItsLimitAndUsableAfterARefusal(Sandbox sandbox) {
        Workspace workspace = sandbox.own(Workspace.builder().memoryLimit(MEBIBYTE));
        borrow(workspace, MEBIBYTE / 2, MEBIBYTE / 2);
        borrow(workspace, MEBIBYTE); // must free the two that were kept
        assertThatExceptionOfType(MemoryLimitException.class)
                .isThrownBy(() -> borrow(workspace, MEBIBYTE / 2, MEBIBYTE / 2 + 1))
                .withMessageContaining("at least " + (MEBIBYTE + 1) + " bytes")
                .withMessageContaining("memoryLimit is " + MEBIBYTE);
        borrow(workspace, MEBIBYTE);
        sumAndCheck(workspace);
        assertThat(workspace.peakBytes()).isEqualTo(MEBIBYTE);
    }

    @Test
    void concurrentCallsNeverShareMemory(SplittableRandom random, Sandbox sandbox) throws Exception {
        Workspace workspace = sandbox.shrunkWorkspace(2);
        List<Callable<Object>> callers = new ArrayList<>();
        for (byte caller = 0; caller < 4; caller++) {
            byte mark = caller;
            SplittableRandom sizes = random.split();
            callers.add(Executors.callable(() -> {
                for (int call = 0; call < 10; call++) {
                    try (Operation operation = Operation.begin(workspace)) {
                        MemorySegment scratch = operation
                                .memory
                                .allocate(1 << sizes.nextInt(17))
                                .fill(mark);
                        assertThat(scratch.address() % 64).isZero();
                        sumAndCheck(workspace);
                        byte[] expected = new byte[(int) scratch.byteSize()];
                        Arrays.fill(expected, mark);
                        assertThat(scratch.toArray(JAVA_BYTE)).isEqualTo(expected);
                    }
                }
            }));
        }
        try (ExecutorService threads = Executors.newFixedThreadPool(callers.size())) {
            for (Future<Object> done : threads.invokeAll(callers)) {
                done.get();
            }
        }
    }

    @Test
    void nestedCallsFinishOnAnExecutorWithOneThread(Sandbox sandbox) throws Exception {
        try (ExecutorService oneThread = Executors.newSingleThreadExecutor()) {
            Workspace workspace = sandbox.own(on(oneThread));
            Phaser bothAtWork = new Phaser(2);
            try (Operation operation = Operation.begin(workspace)) {
                operation.workers.parallel(2, 2, () -> task -> {
                    bothAtWork.arriveAndAwaitAdvance();
                    sumAndCheck(workspace);
                });
            }
            oneThread.submit(() -> sumAndCheck(workspace)).get();
        }
    }

    @Test
    void finishesOnABusyExecutorWhoseTasksThenDoNothing(Sandbox sandbox) {
        List<Runnable> waiting = new ArrayList<>();
        Workspace workspace = sandbox.own(on(waiting::add));
        sumAndCheck(workspace);
        assertThat(waiting).isNotEmpty();
        workspace.close();
        waiting.forEach(Runnable::run);
    }

    @Test
    void finishesOnAnExecutorThatRunsTasksAtOnce(Sandbox sandbox) {
        sumAndCheck(sandbox.own(on(Runnable::run)));
    }

    @Test
    void reportsAnExecutorThatRejectsTasks(Sandbox sandbox) {
        AtomicBoolean full = new AtomicBoolean(true);
        Workspace workspace = sandbox.own(on(task -> {
            if (full.getAndSet(false)) {
                throw new RejectedExecutionException("full");
            }
        }));
        assertThatExceptionOfType(RejectedExecutionException.class).isThrownBy(() -> sumAndCheck(workspace));
        sumAndCheck(workspace);
    }

    @Test
    void aHelpersFailureStopsTheCallerAndReachesItUnwrapped(Sandbox sandbox) {
        Workspace workspace = sandbox.shrunkWorkspace(2);
        RuntimeException failure = new ArithmeticException();
        Thread caller = Thread.currentThread();
        try (Operation operation = Operation.begin(workspace)) {
            assertThatThrownBy(() -> operation.workers.parallel(2, 2, () -> task -> {
                        while (Thread.currentThread().equals(caller)) {
                            operation.checkCancelled();
                        }
                        throw failure;
                    }))
                    .isSameAs(failure);
        }
        sumAndCheck(workspace);
    }

    @Test
    void cancellingAppliesToOneView(Sandbox sandbox) {
        Workspace workspace = sandbox.shrunkWorkspace(2);
        AtomicInteger polls = new AtomicInteger();
        try (Workspace view = workspace.cancelledWhen(() -> polls.incrementAndGet() > 2)) {
            assertThatExceptionOfType(CancellationException.class).isThrownBy(() -> sumAndCheck(view));
            assertThatExceptionOfType(CancellationException.class)
                    .isThrownBy(() -> sumAndCheck(view.cancelledWhen(() -> false)));
        }
        sumAndCheck(workspace);
    }

    @Test
    void anInterruptCancelsAndStaysSet(Sandbox sandbox) {
        Workspace workspace = sandbox.shrunkWorkspace(2);
        Thread.currentThread().interrupt();
        assertThatExceptionOfType(CancellationException.class)
                .isThrownBy(() -> sumAndCheck(workspace))
                .withMessageContaining("interrupted");
        assertThat(Thread.interrupted()).isTrue();
        sumAndCheck(workspace);
    }

    @Test
    void closingDuringACallLeavesItItsMemoryUntilItEnds(Sandbox sandbox) {
        Workspace workspace = sandbox.workspace(1);
        try (Operation operation = Operation.begin(workspace)) {
            MemorySegment scratch = operation.memory.allocate(MEBIBYTE);
            workspace.close();
            assertThat(scratch.scope().isAlive()).isTrue();
            assertThatIllegalStateException().isThrownBy(() -> operation.memory.allocate(MEBIBYTE));
        }
        assertThat(workspace.currentBytes()).isZero();
    }

    @Test
    void refusesSegmentsThatAWorkerCouldNotRead(Sandbox sandbox) throws Exception {
        MemorySegment heap = MemorySegment.ofArray(new int[] {1, 2});
        MemorySegment confined;
        try (Arena arena = Arena.ofConfined();
                ExecutorService otherThread = Executors.newSingleThreadExecutor()) {
            confined = arena.allocate(8);
            assertThatExceptionOfType(WrongThreadException.class)
                    .isThrownBy(() -> PrefixSums.inclusiveInts(heap, 0, confined, sandbox.workspace(2)))
                    .withMessageContaining("sums is confined to one thread, but the workspace has 2");
            assertThat(confined.toArray(JAVA_BYTE)).containsOnly(0);
            assertThatExceptionOfType(WrongThreadException.class)
                    .isThrownBy(() -> Bounds.of(Column.of(new int[1]).withValidity(confined, 0), sandbox.workspace(2)))
                    .withMessageContaining("column's validity is confined");
            assertThatThrownBy(otherThread.submit(() -> PrefixSums.inclusiveInts(confined, heap))::get)
                    .cause()
                    .hasMessageContaining("values is confined to another thread");
            assertThat(PrefixSums.inclusiveInts(heap, 0, confined, sandbox.workspace(1)))
                    .isEqualTo(3);
        }
        assertThatIllegalStateException()
                .isThrownBy(() -> PrefixSums.inclusiveInts(heap, confined))
                .withMessageContaining("sums belongs to an arena that is closed");
    }

    @Test
    void refusesBadSettings() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Workspace.builder().parallel(Runnable::run, 0))
                .withMessageContaining("threads is 0");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Workspace.builder().memoryLimit(-1))
                .withMessageContaining("memoryLimit is -1");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Workspace.builder().cacheSizes(4096, 2048))
                .withMessageContaining("level3Bytes is 2048, but must be at least 4096");
    }
}
