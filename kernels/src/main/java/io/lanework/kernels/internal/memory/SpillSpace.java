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
        return new SpillFile(Objects.requireNonNull(directory), operation);
    }

    /** Allocates scratch memory; or a mapped file, if that is allowed and the block would take much of the memory left. */
    public MemorySegment allocate(long bytes) {
        if (!isAllowed() || bytes <= operation.memory.available() / 8) {
            return operation.memory.allocate(bytes);
        }
        return allocateInFile(bytes);
    }

    public MemorySegment allocateInFile(long bytes) {
        try (SpillFile file = newFile()) {
            file.reserve(bytes);
            return file.map();
        }
    }
}
