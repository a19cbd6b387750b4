package io.lanework.joins.internal.inequality;

import io.lanework.joins.internal.keys.KeySample;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.key.Tuples;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import io.lanework.radix.Scatter;
import io.lanework.radix.internal.Partitioning;
import io.lanework.radix.internal.RangeFunction;
import io.lanework.sort.internal.TupleSort;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** One worker's stable sort of {@link SortedGroups}, a group at a time. */
final class GroupSort {
    private static final int INSERTED_UP_TO = 24;

    /** A range of so many rows is sorted within the cache. */
    private static final int RANGE_BYTES_PER_ROW = 64;

    /** A group of more ranges than this is cut into them, and sorted by all workers. */
    private static final int RANGES_SORTED_ALONE = 8;

    /** More would outgrow the partitioner's buffers. */
    private static final int MAX_RANGES = 1024;

    private static final int SAMPLES_PER_RANGE = 8;

    private final TupleSort sort;
    private final GrowableBuffer buffer;
    private final Operation operation;

    private GroupSort(Operation operation) {
        this.operation = operation;
        sort = new TupleSort(false, operation);
        buffer = new GrowableBuffer(operation);
    }

    static void sortAll(SortedGroups groups, Operation operation) {
        Queue<Tuples> large = new ConcurrentLinkedQueue<>();
        Tuples all = new Tuples(groups.codes(), Long.BYTES, groups.rows(), Integer.BYTES);
        try (Operation step = operation.nested()) {
            groups.forEachGroup(step, () -> {
                GroupSort worker = new GroupSort(step);
                return (from, to) -> {
                    if (to - from <= INSERTED_UP_TO) {
                        sortByInsertion(groups, from, to);
                    } else if (!worker.ascends(all.slice(from, to))) {
                        Consumer<Tuples> sorter =
                                to - from > RANGES_SORTED_ALONE * rowsPerRange(step) ? large::add : worker::sortInPlace;
                        sorter.accept(all.slice(from, to));
                    }
                };
            });
        }
        for (Tuples group : large) {
            try (Operation step = operation.nested()) {
                sortByRanges(group, step);
            }
        }
    }

    private static long rowsPerRange(Operation operation) {
        return Math.max(INSERTED_UP_TO, operation.caches().level2() / RANGE_BYTES_PER_ROW);
    }

    private static void sortByInsertion(SortedGroups groups, int from, int to) {
        for (int next = from + 1; next != to; next++) {
            long code = groups.code(next);
            int row = groups.row(next);
            int at = next;
            for (; at != from && groups.code(at - 1) > code; at--) {
                groups.set(at, groups.code(at - 1), groups.row(at - 1));
            }
            groups.set(at, code, row);
        }
    }

    private boolean ascends(Tuples tuples) {
        TupleBatch batch = new TupleBatch();
        for (long first = 0; first < tuples.count() - 1; first += Segments.BATCH - 1) {
            operation.checkCancelled();
            if (!batch.at(tuples, first, Segments.batch(first, tuples.count())).ascends(Long.BYTES)) {
                return false;
            }
        }
        return true;
    }

    private void sortInPlace(Tuples group) {
        long codeBytes = group.keys().byteSize();
        MemorySegment memory = buffer.atLeast(codeBytes + group.payloads().byteSize());
        Tuples copy = new Tuples(
                memory.asSlice(0, codeBytes),
                Long.BYTES,
                memory.asSlice(codeBytes, group.payloads().byteSize()),
                Integer.BYTES);
        copy(group, copy);
        sort.sort(copy, group.keys(), group.payloads());
    }

    private void copy(Tuples from, Tuples to) {
        operation.workers.copy(from.keys(), to.keys());
        operation.workers.copy(from.payloads(), to.payloads());
    }

    /** Partitions a group by sampled codes, and sorts each range back into its place. */
    private static void sortByRanges(Tuples group, Operation operation) {
        TupleSource source = TupleSource.of(group);
        int ranges = (int) Math.min(MAX_RANGES, group.count() / rowsPerRange(operation));
        RangeFunction rule = new RangeFunction(splitters(
                KeySample.of(source, ranges * SAMPLES_PER_RANGE, 0, operation).keys()));
        Tuples parted = Tuples.allocate(group.count(), Long.BYTES, Integer.BYTES, operation);
        int[] starts = new Partitioning(List.of(rule), Scatter.AUTO).run(source, parted, operation);

        operation.workers.parallel(operation.workers.countFor(group.count()), rule.partitions(), () -> {
            GroupSort worker = new GroupSort(operation);
            return range -> {
                Tuples from = parted.slice(starts[range], starts[range + 1]);
                Tuples to = group.slice(starts[range], starts[range + 1]);
                if (worker.ascends(from)) {
                    worker.copy(from, to);
                } else {
                    worker.sort.sort(from, to.keys(), to.payloads());
                }
            };
        });
    }

    /** A code that would start two ranges is hot, and gets one of its own, which needs no sorting. */
    private static long[] splitters(long[] sample) {
        long[] splitters = new long[sample.length / SAMPLES_PER_RANGE - 1];
        for (int i = 0; i < splitters.length; i++) {
            long code = sample[(i + 1) * SAMPLES_PER_RANGE];
            splitters[i] = i > 0 && code == sample[i * SAMPLES_PER_RANGE] && code < Long.MAX_VALUE ? code + 1 : code;
        }
        return splitters;
    }
}
