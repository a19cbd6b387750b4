package io.lanework.joins.internal.inequality;

import io.lanework.joins.JoinPhase;
import io.lanework.joins.internal.match.DuplicateGroups;
import io.lanework.joins.internal.match.LookupResults;
import io.lanework.joins.internal.match.Lookups;
import io.lanework.joins.internal.match.MatchTasks;
import io.lanework.kernels.PrefixSums;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.sort.Entries;
import io.lanework.sort.SortOrder;
import io.lanework.sort.Sorts;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The partners of all probe rows, as one range of positions each, in the order in which those start. Ranges that overlap then follow each
 * other, so the later stages find their build rows in the cache. Tasks get equally many pairs, however long a single range is.
 */
final class OrderedRanges {
    /** A word, an end, and the pairs before it. */
    static final int BYTES_PER_ROW = 20;

    private static final int TASKS_PER_WORKER = 16;

    /** For each range, its start above its probe row. */
    private final MemorySegment words;

    /** For each probe row, where its range ends. */
    private final MemorySegment ends;

    /** For each range, the length of all before it; and then that of all. */
    private final MemorySegment pairsBefore;

    private final DuplicateGroups among;
    private final int count;

    /** @param lookups give each of so many probe rows at most one range, among some rows */
    OrderedRanges(MatchTasks lookups, int rows, DuplicateGroups among, Operation operation) {
        this.among = among;
        words = operation.memory.allocate((long) rows * Long.BYTES);
        ends = Ints.allocate(rows, operation);
        AtomicInteger found = new AtomicInteger();
        lookups.forEachHits(rows, operation, hits -> add(hits, found.getAndAdd(hits.size())));
        count = found.get();
        if (count > 1) {
            Sorts.sort(
                    Entries.ofLongs(words.asSlice(0, (long) count * Long.BYTES)),
                    SortOrder.ASCENDING,
                    operation.asWorkspace());
        }

        pairsBefore = operation.memory.allocate((count + 1L) * Long.BYTES);
        pairsBefore.setAtIndex(Segments.LONG, 0, 0);
        operation.workers.shareBatches(count, operation.workers.countFor(count), (first, size) -> {
            for (int range = (int) first; range < first + size; range++) {
                Segments.asNative(pairsBefore)
                        .setAtIndex(Segments.LONG, range + 1L, Ints.get(ends, row(range)) - start(range));
            }
        });
        PrefixSums.inclusiveLongs(pairsBefore, 0, pairsBefore, operation.asWorkspace());
    }

    private void add(LookupResults hits, int first) {
        for (int i = 0; i < hits.size(); i++) {
            NativeMemory.setLong(
                    Segments.asNative(words), 8L * (first + i), ((long) hits.values[i] << Integer.SIZE) | hits.rows[i]);
            Ints.set(ends, hits.rows[i], hits.ends()[i]);
        }
    }

    private int row(int range) {
        return Ints.get(words, 2L * range);
    }

    private int start(int range) {
        return Ints.get(words, 2L * range + 1);
    }

    private long pairsBefore(int range) {
        return NativeMemory.getLong(Segments.asNative(pairsBefore), 8L * range);
    }

    MatchTasks tasks(int workers) {
        long pairs = pairsBefore(count);
        long share = Math.max(Segments.BATCH, Math.ceilDiv(pairs, (long) TASKS_PER_WORKER * workers));
        return new MatchTasks(
                (int) Math.ceilDiv(pairs, share),
                JoinPhase.MATCH,
                () -> task -> new Share(task * share, Math.min((task + 1) * share, pairs)));
    }

    /** The pairs from {@code from} up to {@code to}, of all that the ranges have one after another. */
    private final class Share implements Lookups {
        private final long from;
        private final long to;
        private int range;

        Share(long from, long to) {
            this.from = from;
            this.to = to;
            for (int step = Integer.highestOneBit(count); step > 0; step /= 2) {
                range += step < count - range && pairsBefore(range + step) <= from ? step : 0;
            }
        }

        @Override
        public boolean next(LookupResults hits) {
            int size = 0;
            for (; size < Segments.batch(0, count) && pairsBefore(range) < to; range++) {
                long before = pairsBefore(range);
                hits.rows[size] = row(range);
                hits.values[size] = start(range) + (int) Math.max(0, from - before);
                hits.ends()[size++] = start(range) + (int) (Math.min(to, pairsBefore(range + 1)) - before);
                hits.lookedUp += before >= from ? 1 : 0;
            }
            hits.foundRanges(size, among);
            return size > 0;
        }
    }
}
