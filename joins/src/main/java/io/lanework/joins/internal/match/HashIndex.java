package io.lanework.joins.internal.match;

import io.lanework.hash.internal.Table;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Buffer;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.internal.Batch;
import io.lanework.radix.internal.Source;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A hash table over a stretch of build rows, which can be built again and again.
 *
 * <p>It first assumes that words are unique, and maps each to its row id. At the first duplicate it starts over, and maps
 * each word to a group, named for the place in the stretch of one of its rows.
 */
final class HashIndex {
    private final Table.Scheme scheme;
    private final boolean oneRowAWord;
    private final Operation operation;
    private final Builder[] builders;
    private final Buffer tableBuffer;
    private final Buffer ungrouped;
    private final Groups groups;
    private MemorySegment table = MemorySegment.NULL;
    private boolean grouped;
    private volatile boolean metDuplicate;

    HashIndex(Source source, Table.Scheme scheme, boolean oneRowAWord, int workers, Operation operation) {
        this.oneRowAWord = oneRowAWord;
        this.operation = operation;
        this.scheme = scheme;
        tableBuffer = new Buffer(operation);
        ungrouped = new Buffer(operation);
        groups = new Groups(operation);
        builders = new Builder[workers];
        for (int i = 0; i < workers; i++) {
            builders[i] = new Builder(source);
        }
    }

    /** A stretch is expected to have duplicates if the one before had. */
    void build(int from, int to) {
        int count = to - from;
        long bytes = scheme.bytesFor(count);
        table = tableBuffer.atLeast(bytes).asSlice(0, bytes);
        if (!metDuplicate) {
            fill(from, count, Builder::addRows);
        }
        grouped = metDuplicate;
        if (grouped) {
            metDuplicate = false;
            MemorySegment groupOfEach = ungrouped.atLeast(2L * count * Integer.BYTES);
            MemorySegment rowIds = groupOfEach.asSlice((long) count * Integer.BYTES);
            fill(
                    from,
                    count,
                    (builder, first, size) -> builder.addGroups(first, size, first - from, groupOfEach, rowIds));
            groups.fill(groupOfEach, rowIds, count);
        }
    }

    MemorySegment table() {
        return table;
    }

    /** What the table's values name, unless they are row ids. */
    @Nullable
    Groups groups() {
        return grouped ? groups : null;
    }

    private void fill(int from, int count, Step step) {
        operation.shareBatches(
                table.byteSize() / Long.BYTES,
                builders.length,
                (first, size) -> table.asSlice(first * Long.BYTES, (long) size * Long.BYTES)
                        .fill((byte) -1));
        operation.forEachStretch(count, builders.length, (part, start, end) -> {
            builders[part].handle.use(table);
            operation.forEachBatch(
                    from + start, from + end, (first, size) -> step.run(builders[part], (int) first, size));
        });
    }

    private interface Step {
        void run(Builder builder, int first, int count);
    }

    private final class Builder {
        private final Source.Reader reader;
        private final Table handle = scheme.newHandle(operation);
        private final int[] values = new int[Segments.BATCH];

        Builder(Source source) {
            reader = source.open(operation);
        }

        void addRows(int first, int count) {
            if (!metDuplicate) {
                Batch batch = reader.tuples(first, count);
                MemorySegment.copy(
                        batch.payloads, Segments.INT, batch.firstPayload * Integer.BYTES, values, 0, batch.size);
                insert(batch);
            }
        }

        void addGroups(int first, int count, int place, MemorySegment groupOfEach, MemorySegment rowIds) {
            Batch batch = reader.tuples(first, count);
            for (int i = 0; i < batch.size; i++) {
                values[i] = place + i;
            }
            insert(batch);
            Arrays.fill(values, batch.size, count, -1); // the rows that the source left out
            MemorySegment.copy(values, 0, groupOfEach, Segments.INT, (long) place * Integer.BYTES, count);
            Segments.copy(batch.payloads, batch.firstPayload, rowIds, place, batch.size, Integer.BYTES);
        }

        private void insert(Batch batch) {
            int added = builders.length == 1
                    ? handle.insert(batch.keys, batch.firstKey, batch.size, values)
                    : handle.insertShared(batch.keys, batch.firstKey, batch.size, values);
            if (added < batch.size && !oneRowAWord && !metDuplicate) {
                metDuplicate = true;
            }
        }
    }
}
