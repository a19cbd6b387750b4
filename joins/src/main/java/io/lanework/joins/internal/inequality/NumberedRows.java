package io.lanework.joins.internal.inequality;

import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.internal.exec.Operation;
import java.util.List;
import java.util.function.ObjIntConsumer;

/** Some build rows with their keys numbered, from which an index is made. */
record NumberedRows(List<KeyCondition> keys, KeyIds ids, Operation operation) {
    int span() {
        return ids.rows.span();
    }

    int keyCount() {
        return ids.count;
    }

    /** The number of workers that can each have an array with an element for each key. */
    int workers() {
        return ids.chunks(operation.workers.countFor(span()));
    }

    /** Returns a worker's reader of these rows. */
    CodedRows open(boolean isReversed, List<Bound.Reader> bounds, Operation scope) {
        return new CodedRows(ids.rows, isReversed, ids.reader(keys, ids.rows.side(), scope), ids.count, bounds);
    }

    /** Cuts the rows into one chunk for each of the {@link #workers}, and hands each its batches. */
    void forEachBatch(boolean isReversed, List<Bound> bounds, ObjIntConsumer<CodedRows> action) {
        try (Operation step = operation.nested()) {
            step.workers.forEachChunk(span(), workers(), (chunk, from, to) -> {
                CodedRows batch =
                        open(isReversed, bounds.stream().map(Bound::codes).toList(), step);
                step.workers.forEachBatch(from, to, (first, count) -> action.accept(batch.read(first, count), chunk));
            });
        }
    }
}
