package io.lanework.kernels;

/** Thrown when an operation needs more memory than it may have. The operation's memory has been released. */
public final class MemoryLimitException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Takes a message that names the need, the limit and the remedy. */
    public MemoryLimitException(String message) {
        super(message);
    }
}
