package io.lanework.kernels.internal.column;

import org.jspecify.annotations.Nullable;

/** How long a column may be read. Memory that is on the heap, or that is used again for other rows, cannot tell that by itself. */
public interface Lifetime {
    /** Throws {@link IllegalStateException} once the time is over. It is called for each batch, and for each row that a caller reads. */
    void check();

    /** The time that lies within both. Null stands for all time. */
    static @Nullable Lifetime both(@Nullable Lifetime first, @Nullable Lifetime second) {
        if (first == null || second == null || first.equals(second)) {
            return first == null ? second : first;
        }
        return () -> {
            first.check();
            second.check();
        };
    }
}
