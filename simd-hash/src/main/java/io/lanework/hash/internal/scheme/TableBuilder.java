package io.lanework.hash.internal.scheme;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Builds one table after another in the same memory, by one worker or several. If the keys are more than expected, or one
 * finds no place, it starts over with a larger table and another seed.
 */
public final class TableBuilder {
    /** Random keys seldom take a second attempt. Only about 2^31 of them can exhaust these. */
    private static final int MAX_ATTEMPTS = 8;

    /** The keys of a table, which may be asked for more than once. */
    public interface KeyFeed {
        /** Offers one worker's share. */
        void offer(int worker, Inserter inserter);
    }

    private final TableFormat scheme;
    private final Operation operation;
    private final Inserter[] inserters;
    private final GrowableBuffer buffer;
    private final AtomicLong held = new AtomicLong();
    private TableMemory table = TableMemory.NONE;
    private volatile boolean full;

    public TableBuilder(TableFormat scheme, int workers, Operation operation) {
        this.scheme = scheme;
        this.operation = operation;
        buffer = new GrowableBuffer(operation);
        inserters = new Inserter[workers];
        for (int i = 0; i < workers; i++) {
            inserters[i] = new Inserter();
        }
    }

    /**
     * Returns a table of the keys, which lasts until the next call.
     *
     * @param expected a guess at the number of distinct keys
     * @param most the number that they cannot exceed
     * @param beforeAttempt forgets what a failed attempt has left behind
     */
    public TableMemory fill(long expected, long most, Runnable beforeAttempt, KeyFeed keys) {
        // Each worker may be a batch ahead of the count, and no table takes more than twice its capacity.
        long least = scheme.isHashed() ? Math.max(expected, (long) inserters.length * Segments.BATCH) : most;
        long capacity = Math.min(least, most);
        for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
            beforeAttempt.run();
            if (tryToFill(capacity, TableMemory.FIRST_SEED + attempt * 0x9E3779B97F4A7C15L, keys)) {
                return table;
            }
            // The first failure at full size is put down to the seed.
            capacity = capacity < most ? most : capacity + (attempt == 0 ? 0 : capacity / 2 + 1);
        }
        throw new IllegalArgumentException("a " + scheme + " table cannot hold " + most + " keys; use a LINEAR one");
    }

    /** Gives the memory of the last table back. */
    public void release() {
        buffer.release();
    }

    /** The distinct keys of the last table. */
    public long size() {
        return held.get();
    }

    private boolean tryToFill(long capacity, long seed, KeyFeed keys) {
        long bytes = scheme.bytesFor(capacity);
        table = new TableMemory(
                buffer.atLeast(bytes).asSlice(0, bytes), operation.memory.isOwn(), capacity, seed, inserters.length);
        operation.workers.fill(table.memory, (byte) -1, inserters.length);
        held.set(0);
        full = false;
        if (scheme.needsSurvey()) {
            table.surveying = true;
            insertAll(keys);
            table.surveying = false;
            if (!scheme.endSurvey(table, operation)) {
                return false;
            }
        }
        insertAll(keys);
        return !full;
    }

    private void insertAll(KeyFeed keys) {
        operation.workers.parallel(inserters.length, inserters.length, () -> worker -> {
            inserters[worker].handle.use(table);
            keys.offer(worker, inserters[worker]);
        });
    }

    /** Where one worker puts its keys. */
    public final class Inserter {
        private final TableHandle handle = scheme.newHandle(operation);

        private Inserter() {}

        /** Whether this attempt has failed, so that further keys need not be offered. */
        public boolean isClosed() {
            return full;
        }

        /** As {@link TableHandle#insert}, but returns how many keys are known to have been present. */
        public int insert(MemorySegment keys, long first, int count, int[] values) {
            if (full) {
                return 0;
            }
            int added = handle.insert(keys, first, count, values);
            if (table.surveying) {
                return 0;
            }
            if (added == TableHandle.FULL || held.addAndGet(added) > table.capacity) {
                full = true;
            }
            return full ? 0 : count - added;
        }
    }
}
