package io.lanework.joins.internal.match;

import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.scan.Scan;
import io.lanework.kernels.internal.work.Buffer;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.internal.Batch;
import io.lanework.radix.internal.Source;
import io.lanework.radix.internal.Tuples;
import io.lanework.sort.internal.MergeSort;
import io.lanework.sort.internal.PositionSort;
import io.lanework.sort.internal.SortedKeys;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorts both sides of a task, and finds the probe rows' words among the build side's by merging. */
final class MergeProber implements Match.Prober {
    private final MWay.Side build;
    private final MWay.Side probe;
    private final List<Task> tasks;
    private final int width;
    private final boolean oneRowAWord;
    private final Operation operation;
    private final PositionSort sort;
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

    MergeProber(MWay.Side build, MWay.Side probe, List<Task> tasks, boolean oneRowAWord, Operation operation) {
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
        MergeSort mergeSort = new MergeSort(Long.BYTES, operation);
        Buffer spare = new Buffer(operation);
        sort = new PositionSort(
                width,
                1,
                (words, count) -> mergeSort.sort(words, count, spare.atLeast((long) count * Long.BYTES), 1),
                operation);
    }

    @Override
    public void begin(int number) {
        Task task = tasks.get(number);
        prepareBuild(task.buildFrom(), task.buildTo() - task.buildFrom());
        prepareProbe(task.probeFrom(), task.probeTo() - task.probeFrom());
    }

    private void prepareBuild(int first, int count) {
        MemorySegment words = buildWords.atLeast((long) count * Long.BYTES);
        groups.reset(count);
        Tuples unsorted = build.unsorted();
        int size =
                unsorted == null ? copyBuild(first, count, words) : sort(unsorted, first, count, words, groups.rows());
        distinct = SortedKeys.distinct(words, width, size, groups.starts());
        unique = distinct.size() == size;
    }

    private int copyBuild(int first, int count, MemorySegment words) {
        int size = 0;
        for (long from = first; from < first + count; from += Segments.BATCH) {
            operation.checkCancelled();
            Batch batch = buildReader.tuples((int) from, Segments.batch(from, first + count));
            Segments.copy(batch.keys, batch.firstKey, words, size, batch.size, width);
            Segments.copy(batch.payloads, batch.firstPayload, groups.rows(), size, batch.size, Integer.BYTES);
            size += batch.size;
        }
        return size;
    }

    private void prepareProbe(int first, int count) {
        Tuples unsorted = probe.unsorted();
        row = unsorted == null ? first : 0;
        end = row + count;
        if (unsorted != null) {
            MemorySegment words = probeWords.atLeast((long) count * Long.BYTES);
            MemorySegment rows = probeRows.atLeast((long) count * Integer.BYTES);
            sort(unsorted, first, count, words, rows);
            probeReader =
                    Source.of(new Tuples(words, width, rows, Integer.BYTES)).open(operation);
        }
    }

    private int sort(Tuples side, int first, int count, MemorySegment words, MemorySegment rows) {
        sort.sort(side.keys().asSlice((long) first * width), count, words, rows);
        MemorySegment rowIds = side.payloads().asSlice((long) first * Integer.BYTES);
        operation.forEachBatch(
                0, count, (from, size) -> Scan.of(Integer.BYTES).pick(0).gather(rowIds, rows, from, size, rows, from));
        return count;
    }

    @Override
    public boolean next(Hits hits) {
        if (distinct == null || distinct.size() == 0 || row == end) {
            return false;
        }
        int count = Segments.batch(row, end);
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
