package io.lanework.joins.internal.inequality;

import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.internal.exec.Operation;
import java.util.List;
import java.util.function.ObjIntConsumer;

/** Some rows of a side, and the ids of their keys. */
record NumberedRows(List<KeyCondition> keys, KeyIds ids, SideRows rows, Operation operation) {
    /** Numbers the keys of some build rows, as {@link KeyIds#of} does. */
    static NumberedRows of(
            List<KeyCondition> keys, SideRows build, long expectedKeys, long mostKeys, Operation operation) {
        KeyIds ids = KeyIds.of(keys, build, expectedKeys, mostKeys, operation);
        return new NumberedRows(keys, ids, ids.rows, operation);
    }

    /** Rows of the other side, with the same ids. */
    NumberedRows with(SideRows probe) {
        return new NumberedRows(keys, ids, probe, operation);
    }

    /** These rows, for work whose memory ends with a step. */
    NumberedRows in(Operation step) {
        return new NumberedRows(keys, ids, rows, step);
    }

    int span() {
        return rows.span();
    }

    int keyCount() {
        return ids.count;
    }

    int chunks(int wanted) {
        return chunks(span(), keyCount(), wanted);
    }

    /** Each chunk has an array of all keys, and those arrays should not take much longer to fill than the rows to read. */
    static int chunks(long rows, long keys, int wanted) {
        return Math.clamp(2L * rows / (keys + 1), 1, wanted);
    }

    /** Whether an array of all keys for each chunk would leave most workers idle, and there is room to make {@link SortedGroups} instead. */
    static boolean hasTooManyKeys(SideRows rows, long keys, Operation operation) {
        int workers = operation.workers.countFor(rows.span());
        return 2 * chunks(rows.span(), keys, workers) < workers
                && (long) SortedGroups.BYTES_PER_ROW * rows.span() <= operation.memory.available() / 4;
    }

    int workers() {
        return chunks(operation.workers.countFor(span()));
    }

    /** Returns a worker's reader of these rows. */
    CodedRows open(boolean isReversed, List<Bound.Reader> bounds) {
        return new CodedRows(rows, isReversed, ids.reader(keys, rows.side(), operation), ids.count, bounds);
    }

    /** Cuts the rows into so many chunks, and hands each its batches. */
    void forEachBatch(int chunks, boolean isReversed, List<Bound> bounds, ObjIntConsumer<CodedRows> action) {
        try (Operation step = operation.nested()) {
            step.workers.forEachChunk(span(), chunks, (chunk, from, to) -> {
                CodedRows batch = in(step).open(
                                isReversed, bounds.stream().map(Bound::codes).toList());
                step.workers.forEachBatch(from, to, (first, count) -> action.accept(batch.read(first, count), chunk));
            });
        }
    }
}
