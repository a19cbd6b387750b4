package io.lanework.spark.internal.join;

import io.lanework.joins.JoinTable;
import io.lanework.kernels.Workspace;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryManager;
import org.apache.spark.storage.TempLocalBlockId;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * The table of one broadcast join in one executor. The first task that needs it builds it, and the others wait and then probe it together.
 * Like Spark's own it counts as storage memory. It is native, though, so it is not left to the garbage collector: it goes shortly after
 * its last task, and a task that comes later builds it again.
 */
final class SharedTable {
    /** Bridges the gap between two tasks of a stage. */
    private static final long IDLE_MILLIS = 1000;

    /** Guards itself and the counts of tasks. */
    private static final Map<UUID, SharedTable> TABLES = new HashMap<>();

    private final UUID join;
    private final MemoryManager memory = SparkEnv.get().memoryManager();
    private final Workspace workspace = Workspace.builder().build();
    private int runningTasks;
    private long startedTasks;
    private @Nullable JoinTable table;
    private long grantedBytes;

    private SharedTable(UUID join) {
        this.join = join;
    }

    /** Returns a table that lasts until the running task ends. */
    static JoinTable open(UUID join, Function<Workspace, JoinTable> build) {
        SharedTable shared;
        synchronized (TABLES) {
            shared = TABLES.computeIfAbsent(join, SharedTable::new);
            shared.runningTasks++;
            shared.startedTasks++;
        }
        TaskContext.get().addTaskCompletionListener((TaskCompletionListener) _ -> shared.endTask());
        return shared.table(build);
    }

    private synchronized JoinTable table(Function<Workspace, JoinTable> build) {
        if (table == null) {
            table = build.apply(workspace.cancelledWhen(SharedTable::isTaskKilled));
            workspace.trim();
            long bytes = workspace.currentBytes();
            boolean isGranted =
                    memory.acquireStorageMemory(new TempLocalBlockId(join), bytes, memory.tungstenMemoryMode());
            grantedBytes = isGranted ? bytes : 0;
        }
        return table;
    }

    /** Each probe asks on the thread of its own task. */
    private static boolean isTaskKilled() {
        TaskContext task = TaskContext.get();
        return task != null && task.isInterrupted();
    }

    private void endTask() {
        synchronized (TABLES) {
            if (--runningTasks == 0) {
                long started = startedTasks;
                CompletableFuture.delayedExecutor(IDLE_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
                        .execute(() -> closeIfIdleSince(started));
            }
        }
    }

    private void closeIfIdleSince(long started) {
        synchronized (TABLES) {
            if (startedTasks != started) {
                return;
            }
            TABLES.remove(join);
        }
        close();
    }

    private synchronized void close() {
        if (table != null) {
            table.close();
        }
        workspace.close();
        memory.releaseStorageMemory(grantedBytes, memory.tungstenMemoryMode());
    }
}
