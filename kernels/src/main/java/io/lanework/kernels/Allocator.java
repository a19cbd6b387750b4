package io.lanework.kernels;

import java.lang.foreign.MemorySegment;

/**
 * The source of a workspace's scratch memory, for a host that accounts for its own. A workspace asks for few, large blocks,
 * from any of its threads and from several at once.
 */
public interface Allocator {
    /**
     * Returns {@code bytes} of native, writable memory that any thread can access, at any alignment and with any contents.
     * An exception fails the operation that asked, and reaches its caller unchanged.
     */
    MemorySegment allocate(long bytes);

    /** Takes back a segment that {@link #allocate} returned. It is called once for each, and must not throw. */
    void release(MemorySegment memory);
}
