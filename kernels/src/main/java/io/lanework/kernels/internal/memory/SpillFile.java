package io.lanework.kernels.internal.memory;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.lanework.kernels.internal.exec.Operation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;

/**
 * A temporary file that only its owner may read. On Unix it has no name from the moment it is open, so even a crash leaves
 * nothing behind. It is written through its channel, where a full disk is an exception, and only then mapped.
 */
public final class SpillFile implements AutoCloseable {
    /** The most bytes between two looks at whether the operation is cancelled. */
    private static final int PIECE = 1 << 20;

    /** Shared, since a file is reserved just when memory is scarce. */
    private static final MemorySegment ZEROS = Arena.ofAuto().allocate(1 << 17);

    private final Path directory;
    private final Operation operation;
    private final Runnable checkCancelled;
    private final FileChannel channel;
    private long size;
    private MemorySegment mapped = MemorySegment.NULL;

    SpillFile(Path directory, Operation operation, Runnable checkCancelled) {
        this.checkCancelled = checkCancelled;
        this.directory = directory;
        this.operation = operation;
        try {
            channel = open(Files.createTempFile(directory, "lanework-", ".spill"));
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static FileChannel open(Path file) throws IOException {
        try {
            return FileChannel.open(file, READ, WRITE, DELETE_ON_CLOSE);
        } catch (IOException | RuntimeException e) {
            Files.delete(file);
            throw e;
        }
    }

    /** Appends native memory, and returns where it starts. */
    public synchronized long append(MemorySegment memory) {
        try {
            long start = channel.position();
            for (long from = 0; from < memory.byteSize(); from += PIECE) {
                checkCancelled.run();
                ByteBuffer piece = memory.asSlice(from, Math.min(PIECE, memory.byteSize() - from))
                        .asByteBuffer();
                while (piece.hasRemaining()) {
                    operation.memory.meter().addSpilled(channel.write(piece));
                }
            }
            size = start + memory.byteSize();
            return start;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Appends {@code bytes} zeros, so that the disk has set their room aside before they are mapped. */
    void reserve(long bytes) {
        for (long done = 0; done < bytes; done += ZEROS.byteSize()) {
            append(ZEROS.asSlice(0, Math.min(ZEROS.byteSize(), bytes - done)));
        }
    }

    /** Returns all that was appended, as memory of the operation that counts against no limit. It outlasts {@link #close}. */
    public synchronized MemorySegment map() {
        if (mapped.byteSize() == size) {
            return mapped;
        }
        Arena arena = Arena.ofShared();
        try {
            mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, size, arena);
            operation.memory.own(new Block(mapped, 0, arena::close));
            return mapped;
        } catch (IOException e) {
            arena.close();
            throw failure(e);
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private RuntimeException failure(IOException cause) {
        return cause instanceof ClosedByInterruptException
                ? new CancellationException("a thread of the operation was interrupted")
                : new UncheckedIOException(
                        "cannot spill to " + directory + ": " + cause
                                + "; make room there, name another spillDirectory, or raise the memoryLimit",
                        cause);
    }
}
