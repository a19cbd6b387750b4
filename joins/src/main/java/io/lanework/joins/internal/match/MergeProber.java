package io.lanework.joins.internal.match;

import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Buffer;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.internal.Batch;
import io.lanework.radix.internal.Extents;
import io.lanework.radix.internal.Source;
import io.lanework.radix.internal.Tuples;
import io.lanework.sort.internal.SortedKeys;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorts both sides of a task, and finds the probe rows' words among the build side's by merging. */
final class MergeProber implements Match.Prober, Lookups {
    private final SortMerge.Side build;
    private final SortMerge.Side probe;
    private final List<Task> tasks;
    private final int width;
    private final boolean oneRowAWord;
    private final Operation operation;
    private final TupleSort sort;
    private final Source.Reader buildReader;
    private final Groups groups;
    private final Buffer buildWords;
    private final Buffer probeWords;
    private final Buffer probeRows;
    private Source.Reader probeReader;
    private @Nullable SortedKeys distinct;
    private boolean unique;
    private int row;
    private int end;

    /** The row up to which the probe side ascends. */
    private int runEnd;

    MergeProber(
            SortMerge.Side build,
            SortMerge.Side probe,
            List<Task> tasks,
            boolean oneRowAWord,
            TupleSort sort,
            Operation operation) {
        this.build = build;
        this.probe = probe;
        this.tasks = tasks;
        this.oneRowAWord = oneRowAWord;
        this.operation = operation;
        width = build.ranges().source().keyWidth();
        buildReader = build.ranges().source().open(operation);
        probeReader = probe.ranges().source().open(operation);
        groups = new Groups(operation);
        buildWords = new Buffer(operation);
        probeWords = new Buffer(operation);
        probeRows = new Buffer(operation);
        this.sort = sort;
    }

    @Override
    public Lookups begin(int number) {
        Task task = tasks.get(number);
        prepareBuild(task.buildFrom(), task.buildTo() - task.buildFrom());
        prepareProbe(task.probeFrom(), task.probeTo() - task.probeFrom());
        return this;
    }

    private void prepareBuild(int first, int count) {
        MemorySegment words = buildWords.atLeast((long) count * Long.BYTES);
        groups.reset(count);
        Tuples unsorted = build.unsorted();
        int size = count;
        if (unsorted == null) {
            size = TupleSort.copy(
                    buildReader,
                    first,
                    first + count,
                    new Tuples(words, width, groups.rows(), Integer.BYTES),
                    operation);
        } else {
            sort.sort(unsorted.slice(first, first + count), words, groups.rows());
        }
        distinct = SortedKeys.distinct(words, width, size, groups.starts(), operation);
        unique = distinct.size() == size;
    }

    private void prepareProbe(int first, int count) {
        Tuples unsorted = probe.unsorted();
        row = unsorted == null ? first : 0;
        end = row + count;
        runEnd = row;
        if (unsorted != null) {
            MemorySegment words = probeWords.atLeast((long) count * Long.BYTES);
            MemorySegment rows = probeRows.atLeast((long) count * Integer.BYTES);
            sort.sort(unsorted.slice(first, first + count), words, rows);
            probeReader =
                    Source.of(new Tuples(words, width, rows, Integer.BYTES)).open(operation);
        }
    }

    @Override
    public boolean next(Hits hits) {
        if (distinct == null || distinct.size() == 0 || row == end) {
            return false;
        }
        if (row == runEnd) {
            runEnd = probe.ranges().source() instanceof Extents runs ? Math.min(end, runs.endOfExtent(row)) : end;
            distinct.rewind();
        }
        int count = Segments.batch(row, runEnd);
        Batch batch = probeReader.tuples(row, count);
        row += count;
        hits.setRows(batch.payloads, batch.firstPayload, batch.size);
        distinct.find(batch.keys, batch.firstKey, batch.size, hits.values);
        hits.allFound = false;
        hits.dropMisses();
        hits.groups = unique || oneRowAWord ? null : groups;
        if (hits.groups == null) {
            groups.toFirstRows(hits.values, hits.size, unique);
        }
        return true;
    }
}
