package io.lanework.kernels.internal.memory;

/** Counts the memory and the spilled bytes of an operation and of those nested in it. */
public final class MemoryMeter {
    private long bytes;
    private long peakBytes;
    private long spilledBytes;

    synchronized void add(long moreBytes) {
        bytes += moreBytes;
        peakBytes = Math.max(peakBytes, bytes);
    }

    synchronized void addSpilled(long moreBytes) {
        spilledBytes += moreBytes;
    }

    public synchronized long bytes() {
        return bytes;
    }

    public synchronized long peakBytes() {
        return peakBytes;
    }

    public synchronized long spilledBytes() {
        return spilledBytes;
    }
}
