package io.lanework.kernels.internal.memory;

/** Holds memory that it can move to a file. The workspace asks it to when the limit is reached, or when the host wants memory back. */
public interface Spillable {
    /** The bytes that spilling would free. */
    long spillableBytes();

    /**
     * Frees them, unless they are in use. Any thread may call this, in the middle of an allocation of its own, so it allocates nothing and waits
     * for no one who does. A failure changes nothing.
     */
    void spill(Runnable checkCancelled);
}
