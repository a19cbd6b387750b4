package io.lanework.joins.internal.sink;

import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.memory.ResultMemory;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.Locale;
import java.util.function.LongSupplier;

/**
 * Refuses to collect a result that there is no room for. Most results are small beside their input, and pass unasked. One
 * that outgrows it has its size forecast once, so that a hopeless one is refused before it has filled the memory.
 */
public final class ResultBudget {
    private static final long ROWS_PASSED_UNASKED = 1 << 24;
    private static final int ROWS_PER_INPUT_ROW = 4;

    private final LongSupplier forecast;
    private final long unasked;
    private final Operation operation;
    private long reserved;
    private long columnBytes;
    private long maxBytes = -1;

    /** @param forecast gives the size of the result, or 0 if that cannot be known cheaply */
    public ResultBudget(long inputRows, LongSupplier forecast, Operation operation) {
        this.forecast = forecast;
        this.operation = operation;
        unasked = Math.max(ROWS_PASSED_UNASKED, ROWS_PER_INPUT_ROW * inputRows);
    }

    MemorySegment allocate(int rows, int rowBytes) {
        admit(rows, rowBytes);
        return allocate((long) rows * rowBytes);
    }

    /** Counts further rows, unless the result is hopeless. */
    synchronized void admit(int rows, int rowBytes) {
        long needed = reserved;
        reserved += rows;
        if (needed > unasked && maxBytes < 0) {
            // The rows are held twice while they are copied to the result.
            maxBytes = Math.min(
                    operation.spill().isAllowed() ? Long.MAX_VALUE : operation.memory.limit(), physicalMemory() / 3);
            needed = Math.max(needed, forecast.getAsLong());
        }
        if (maxBytes >= 0 && needed > maxBytes / rowBytes) {
            throw refusal(String.format(
                    Locale.ROOT,
                    "it has at least %,d rows of %d bytes, and there is room for %,d bytes",
                    needed,
                    rowBytes,
                    maxBytes));
        }
    }

    MemorySegment allocate(long bytes) {
        try {
            return operation.spill().allocate(bytes);
        } catch (MemoryLimitException e) {
            throw refusal(String.valueOf(e.getMessage()));
        }
    }

    /** Allocates part of an output column, in the result's own memory. */
    MemorySegment allocateColumn(long bytes, ResultMemory memory) {
        columnBytes += bytes;
        if (columnBytes > ROWS_PASSED_UNASKED && columnBytes > physicalMemory() / 3) {
            throw refusal(String.format(
                    Locale.ROOT,
                    "its columns take at least %,d bytes, over a third of the machine's memory",
                    columnBytes));
        }
        return memory.allocate(bytes);
    }

    private static long physicalMemory() {
        return ManagementFactory.getPlatformMXBean(com.sun.management.OperatingSystemMXBean.class)
                .getTotalMemorySize();
    }

    static MemoryLimitException refusal(String reason) {
        return new MemoryLimitException("the result is too large to collect: " + reason
                + "; forEachBatch, with no order set, needs no room for it");
    }
}
