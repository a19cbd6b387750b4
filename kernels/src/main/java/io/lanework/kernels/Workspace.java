package io.lanework.kernels;

import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.CacheSizes;
import io.lanework.kernels.internal.exec.WorkspaceState;
import io.lanework.kernels.internal.memory.BlockPool;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The scratch memory and the threads that operations may use.
 *
 * <p>A workspace keeps its memory between calls, which saves the page faults that dominate a first call, and holds it
 * under a limit. Calls on it may be concurrent or nested, and it stays usable after one fails.
 */
public sealed interface Workspace extends AutoCloseable permits WorkspaceState {
    /** {@return a builder for a workspace with one thread and no memory limit} */
    static Builder builder() {
        return new Builder();
    }

    /**
     * {@return the workspace of calls that name none: it has one thread, keeps no memory, and needs no closing} A call frees
     * its large blocks before it returns, and leaves those of up to 1 MiB to the garbage collector.
     */
    static Workspace temporary() {
        return WorkspaceState.TEMPORARY;
    }

    /**
     * Returns a view of this workspace whose operations throw {@link java.util.concurrent.CancellationException} soon
     * after {@code cancelled} turns true. Any worker may poll it. Other operations on this workspace go on, and closing
     * the view does nothing. Interrupting the calling thread cancels an operation on any workspace, and leaves the
     * thread's interrupt status set.
     */
    Workspace cancelledWhen(BooleanSupplier cancelled);

    /** {@return the most threads that one operation uses, the calling thread included} */
    int threads();

    /** {@return the native memory held now, whether in use or kept for the next call} */
    long currentBytes();

    /** {@return the most native memory that was ever held at once} */
    long peakBytes();

    /** Frees the memory that is kept for the next call. Running operations keep theirs. */
    void trim();

    /**
     * Gives memory back to a host that needs it. This {@linkplain #trim trims}, and then moves to the {@linkplain Builder#spillDirectory spill
     * directory} what groupings and the builders of join tables have set aside and are not working on. Any thread may call it at any time, from an
     * {@link Allocator} too.
     *
     * @param bytes it stops once it has freed so many
     * @return the bytes freed, which may be more or fewer
     * @throws java.io.UncheckedIOException if the disk fails; nothing is lost
     */
    long spill(long bytes);

    /** Frees the memory. Running operations fail at their next allocation and free theirs; later ones are refused. */
    @Override
    void close();

    /** Collects the settings of a workspace. */
    final class Builder {
        private Executor executor = Runnable::run;
        private int threads = 1;
        private long memoryLimit = Long.MAX_VALUE;
        private @Nullable CacheSizes caches;
        private @Nullable Allocator allocator;
        private @Nullable Path spillDirectory;

        private Builder() {}

        /**
         * Lets each operation use up to {@code threads} threads: the calling thread, and tasks given to {@code
         * executor}. An operation finishes even if the executor never gets round to them. Segments must then not be
         * confined.
         */
        public Builder parallel(Executor executor, int threads) {
            this.threads = (int) Arguments.inRange("threads", threads, 1, 1 << 12);
            this.executor = Objects.requireNonNull(executor, "executor");
            return this;
        }

        /**
         * Limits the native memory held at once. A call that lacks room has others spill, and then waits for those that are running; it can
         * be cancelled meanwhile. It does not wait for an open table or cursor, nor for a call whose callback is parked. If it still lacks room, it
         * throws {@link MemoryLimitException}.
         */
        public Builder memoryLimit(long bytes) {
            memoryLimit = Arguments.inRange("memoryLimit", bytes, 0, Long.MAX_VALUE);
            return this;
        }

        /** Takes all scratch memory from {@code allocator}, and has given it all back once the workspace is closed and idle. */
        public Builder allocator(Allocator allocator) {
            this.allocator = Objects.requireNonNull(allocator, "allocator");
            return this;
        }

        /**
         * Lets a join or a grouping that does not fit under the {@linkplain #memoryLimit limit} use temporary files in an existing
         * directory. Only this user can read them, and they are gone when the call ends, however it ends; or when the table or
         * aggregation that wrote them is closed. A fault of the disk is an {@link java.io.UncheckedIOException}.
         */
        public Builder spillDirectory(Path directory) {
            if (!Files.isDirectory(Objects.requireNonNull(directory, "directory"))) {
                throw new IllegalArgumentException(
                        "spillDirectory is " + directory + ", which is no directory; create it first");
            }
            spillDirectory = directory;
            return this;
        }

        /**
         * Overrides the cache sizes that partitions and sorted runs are fitted to. By default they are read from Linux,
         * and are 1 MiB and 16 MiB elsewhere.
         *
         * @param level2Bytes the cache of one core, at least 1 KiB
         * @param level3Bytes the cache that cores share, at least as large
         */
        public Builder cacheSizes(long level2Bytes, long level3Bytes) {
            caches = new CacheSizes(
                    Arguments.inRange("level2Bytes", level2Bytes, 1 << 10, 1 << 30),
                    Arguments.inRange("level3Bytes", level3Bytes, level2Bytes, Long.MAX_VALUE));
            return this;
        }

        /** {@return a new workspace, which the caller must close} */
        public Workspace build() {
            return new WorkspaceState(
                    new BlockPool(memoryLimit, allocator),
                    new WorkspaceState.Settings(executor, threads, caches, spillDirectory, false));
        }
    }
}
