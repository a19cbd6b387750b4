package io.lanework.kernels.internal.work;

/** What an operation and those nested in it have used. */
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
