package io.lanework.kernels.internal.memory;

import io.lanework.kernels.internal.exec.Operation;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An operation's temporary files, in the spill directory of its workspace if that has one. */
public record SpillSpace(@Nullable Path directory, Operation operation) {
    public boolean isAllowed() {
        return directory != null;
    }

    public SpillFile newFile() {
        return newFile(operation::checkCancelled);
    }

    /** For a file that another call writes. */
    public SpillFile newFile(Runnable checkCancelled) {
        return new SpillFile(Objects.requireNonNull(directory), operation, checkCancelled);
    }

    /** Lets the workspace ask for some memory to be spilled, if it has a directory, until it is {@linkplain #withdraw withdrawn}. */
    public void offer(Spillable memory) {
        if (isAllowed()) {
            Objects.requireNonNull(operation.memory.pool).spillables.add(memory);
        }
    }

    public void withdraw(Spillable memory) {
        if (isAllowed()) {
            Objects.requireNonNull(operation.memory.pool).spillables.remove(memory);
        }
    }

    /** Allocates scratch memory; or a mapped file, if that is allowed and the block would take much of the memory left. */
    public MemorySegment allocate(long bytes) {
        return !isAllowed() || bytes <= operation.memory.available() / 8
                ? operation.memory.allocateInMemory(bytes)
                : map(bytes);
    }

    MemorySegment map(long bytes) {
        try (SpillFile file = newFile()) {
            file.reserve(bytes);
            return file.map();
        }
    }
}
