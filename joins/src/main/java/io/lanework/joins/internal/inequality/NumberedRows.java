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

    /** Into how many of the wanted chunks the rows can be cut, if each needs an array with an element for each key. */
    int chunks(int wanted) {
        return Math.clamp(2L * span() / (keyCount() + 1L), 1, wanted);
    }

    int workers() {
        return chunks(operation.workers.countFor(span()));
    }

    /** Returns a worker's reader of these rows. */
    CodedRows open(boolean isReversed, List<Bound.Reader> bounds) {
        return new CodedRows(rows, isReversed, ids.reader(keys, rows.side(), operation), ids.count, bounds);
    }

    /** Cuts the rows into one chunk for each of the {@link #workers}, and hands each its batches. */
    void forEachBatch(boolean isReversed, List<Bound> bounds, ObjIntConsumer<CodedRows> action) {
        try (Operation step = operation.nested()) {
            step.workers.forEachChunk(span(), workers(), (chunk, from, to) -> {
                CodedRows batch = in(step).open(
                                isReversed, bounds.stream().map(Bound::codes).toList());
                step.workers.forEachBatch(from, to, (first, count) -> action.accept(batch.read(first, count), chunk));
            });
        }
    }
}
