package io.lanework.kernels.internal.memory;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lends buffers up to an allowance. One that comes back is garbage, and is lent again unless the collector is quicker. */
public final class BufferRecycler<T> {
    private record Returned<T>(WeakReference<T> buffer, long bytes) {}

    /** The latest last, since that is the most likely to be in the cache. */
    private final List<Returned<T>> returned = new ArrayList<>();

    private long freeBytes;

    /** @param allowance the most bytes that are lent at once */
    public BufferRecycler(long allowance) {
        freeBytes = allowance;
    }

    /**
     * Returns a buffer that nobody else has, or null if that would exceed the allowance.
     *
     * @param bytes one of a few sizes, since only a buffer of the same size is used again
     */
    public @Nullable T lend(long bytes, Supplier<T> allocate) {
        synchronized (this) {
            if (bytes > freeBytes) {
                return null;
            }
            freeBytes -= bytes;
            for (int i = returned.size() - 1; i >= 0; i--) {
                T buffer = returned.get(i).bytes == bytes
                        ? returned.remove(i).buffer.get()
                        : null;
                if (buffer != null) {
                    return buffer;
                }
            }
        }
        try {
            return allocate.get();
        } catch (RuntimeException | Error e) {
            credit(bytes);
            throw e;
        }
    }

    public synchronized void takeBack(T buffer, long bytes) {
        credit(bytes);
        returned.add(new Returned<>(new WeakReference<>(buffer), bytes));
    }

    private synchronized void credit(long bytes) {
        freeBytes += bytes;
    }
}
