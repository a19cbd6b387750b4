package io.lanework.joins.internal.match;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.key.Tuples;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import io.lanework.radix.internal.Extents;
import io.lanework.sort.internal.SortedKeys;
import io.lanework.sort.internal.TupleSort;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Sorts both sides of a task, and finds the probe rows' keys among the build side's by merging. */
final class MergeProber implements IntFunction<Lookups>, Lookups {
    private final SortMergeJoin.MergeSide build;
    private final SortMergeJoin.MergeSide probe;
    private final List<PartitionTask> tasks;
    private final int width;
    private final boolean oneRowPerKey;
    private final Operation operation;
    private final TupleSort sort;
    private final TupleSource.Reader buildReader;
    private final DuplicateGroups groups;
    private final GrowableBuffer buildKeys;
    private final GrowableBuffer probeKeys;
    private final GrowableBuffer probeRows;
    private final GrowableBuffer gathered;
    private final TupleSource.Reader rangeReader;
    private TupleSource.Reader probeReader;
    private @Nullable SortedKeys distinct;
    private boolean unique;
    private int row;
    private int end;

    /** The row up to which the probe side ascends. */
    private int runEnd;

    MergeProber(
            SortMergeJoin.MergeSide build,
            SortMergeJoin.MergeSide probe,
            List<PartitionTask> tasks,
            boolean oneRowPerKey,
            TupleSort sort,
            Operation operation) {
        this.build = build;
        this.probe = probe;
        this.tasks = tasks;
        this.oneRowPerKey = oneRowPerKey;
        this.operation = operation;
        width = build.ranges().source().keyWidth();
        buildReader = build.ranges().source().open(operation);
        rangeReader = probe.ranges().source().open(operation);
        probeReader = rangeReader;
        gathered = new GrowableBuffer(operation);
        groups = new DuplicateGroups(false, operation);
        buildKeys = new GrowableBuffer(operation);
        probeKeys = new GrowableBuffer(operation);
        probeRows = new GrowableBuffer(operation);
        this.sort = sort;
    }

    @Override
    public Lookups apply(int number) {
        PartitionTask task = tasks.get(number);
        prepareBuild(task.buildFrom(), task.buildTo() - task.buildFrom());
        prepareProbe(task.probeFrom(), task.probeTo() - task.probeFrom());
        return this;
    }

    private void prepareBuild(int first, int count) {
        MemorySegment keys = buildKeys.atLeast((long) count * Long.BYTES);
        groups.reset(count);
        int size = count;
        if (build.isSorted()) {
            size = TupleSource.copy(
                    buildReader,
                    first,
                    first + count,
                    new Tuples(keys, width, groups.rows(), Integer.BYTES),
                    operation);
        } else {
            sort.sort(together(build, buildReader, first, count), keys, groups.rows());
        }
        distinct = SortedKeys.distinct(keys, width, size, groups.starts(), operation);
        unique = distinct.size() == size;
    }

    private void prepareProbe(int first, int count) {
        row = probe.isSorted() ? first : 0;
        end = row + count;
        runEnd = row;
        if (!probe.isSorted()) {
            MemorySegment keys = probeKeys.atLeast((long) count * Long.BYTES);
            MemorySegment rows = probeRows.atLeast((long) count * Integer.BYTES);
            sort.sort(together(probe, rangeReader, first, count), keys, rows);
            probeReader =
                    TupleSource.of(new Tuples(keys, width, rows, Integer.BYTES)).open(operation);
        }
    }

    /** Returns the tuples of a range in one piece. */
    private Tuples together(SortMergeJoin.MergeSide side, TupleSource.Reader reader, int first, int count) {
        if (side.ranges().source() instanceof TupleSource.Stored stored) {
            return stored.tuples().slice(first, first + count);
        }
        long keyBytes = (long) count * width;
        MemorySegment memory = gathered.atLeast(keyBytes + (long) count * Integer.BYTES);
        Tuples copy = new Tuples(
                memory.asSlice(0, keyBytes),
                width,
                memory.asSlice(keyBytes, (long) count * Integer.BYTES),
                Integer.BYTES);
        TupleSource.copy(reader, first, first + count, copy, operation);
        return copy;
    }

    @Override
    public boolean next(LookupResults hits) {
        if (distinct == null || distinct.size() == 0 || row == end) {
            return false;
        }
        if (row == runEnd) {
            runEnd = probe.isSorted() && probe.ranges().source() instanceof Extents runs
                    ? Math.min(end, runs.endOfExtent(row))
                    : end;
            distinct.rewind();
        }
        int count = Segments.batch(row, runEnd);
        TupleBatch batch = probeReader.tuples(row, count);
        row += count;
        hits.setRows(batch);
        distinct.find(batch.keys, batch.firstKey, batch.size, hits.values);
        hits.allFound = false;
        hits.dropMisses();
        hits.groups = unique || oneRowPerKey ? null : groups;
        if (hits.groups == null) {
            groups.toFirstRows(hits.values, hits.size, unique);
        }
        return true;
    }
}
