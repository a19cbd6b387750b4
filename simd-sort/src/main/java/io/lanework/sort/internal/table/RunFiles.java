package io.lanework.sort.internal.table;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.select.Take;
import io.lanework.radix.internal.rows.RowStore;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sorted runs of a sort beyond memory, in the order of their input. Each worker writes to a store of its own, so none waits for another. */
final class RunFiles implements AutoCloseable {
    /** Beside its values, a row of a run takes a word and an id or two while it is sorted. */
    private static final int SCRATCH_PER_ROW = 16;

    private final SortSpec spec;
    private final Operation operation;
    private final List<RowStore> stores = new ArrayList<>();

    /** For each run, what reads its blocks. */
    private final List<List<Supplier<BatchData>>> runs = new ArrayList<>();

    private List<ColumnType> types = List.of();

    RunFiles(SortSpec spec, Operation operation) {
        this.spec = spec;
        this.operation = operation;
    }

    private void provideStores(int workers) {
        while (stores.size() < workers) {
            stores.add(new RowStore(operation));
        }
    }

    /** Appends the runs of other files, which are then closed with these. */
    void takeOver(RunFiles later) {
        stores.addAll(later.stores);
        runs.addAll(later.runs);
    }

    /** Cuts opened rows into runs that fit in memory, and sorts each. */
    void sortAndAdd(BatchData rows, @Nullable Bitmap restriction, WorkerShare share) {
        types = rows.types();
        int workers = Math.min(share.workers(), operation.workers.countFor(rows.size()));
        provideStores(workers);
        List<List<Supplier<BatchData>>> made = Stream.<List<Supplier<BatchData>>>generate(ArrayList::new)
                .limit(workers)
                .toList();
        operation.workers.forEachChunk(rows.size(), workers, (part, from, to) -> {
            Bitmap own = restriction == null ? null : new Bitmap(restriction.bytes(), restriction.offset() + from);
            sortChunk(
                    rows.slice((int) from, (int) (to - from)),
                    own,
                    share.bytes(),
                    run -> made.get(part).add(stores.get(part).addToFile(run)));
        });
        made.forEach(ofWorker -> ofWorker.forEach(run -> runs.add(List.of(run))));
    }

    private void sortChunk(BatchData rows, @Nullable Bitmap restriction, long bytes, Consumer<BatchData> writer) {
        long usualBytes = PieceMemory.rowBytes(rows, 0);
        long valueBytes = Math.min(bytes * usualBytes / (usualBytes + SCRATCH_PER_ROW), 2 * usualBytes * rows.size());
        try (Operation worker = operation.nestedSerial()) {
            PieceMemory memory = new PieceMemory(valueBytes, worker);
            for (int first = 0, count; first < rows.size(); first += count) {
                long fitting = Math.min(
                        valueBytes / PieceMemory.rowBytes(rows, first), (bytes - valueBytes) / SCRATCH_PER_ROW);
                count = rows.rowsWithin(valueBytes, first, Math.clamp(fitting * 15 / 16, 1, rows.size() - first));
                try (Operation step = worker.nested()) {
                    BatchData run = rows.slice(first, count);
                    Bitmap own =
                            restriction == null ? null : new Bitmap(restriction.bytes(), restriction.offset() + first);
                    MemorySegment ids = spec.sortedIds(spec.rankedOrderOf(run, own, step), step);
                    if (ids.byteSize() > 0) {
                        writer.accept(new Take(ids, count, step).flat(run, memory.begin(step)));
                    }
                }
            }
        }
    }

    /** Ends the adding, and merges neighbouring runs until one merge can take them all. Closing the result closes the files. */
    SortedRows merge() {
        stores.forEach(RowStore::seal);
        List<SortedRun> sorted = runs.stream()
                .map(blocks -> new SortedRun(blocks.stream().map(Supplier::get).toList()))
                .toList();
        WorkerShare share = WorkerShare.of(1, operation);
        int fanIn = RunMerge.fanIn(sorted, share);
        if (sorted.size() <= fanIn) {
            BatchData none = BatchData.of(types.stream().map(Column::empty).toList());
            return new MergedRows(spec, none, sorted, new RunMerge(spec, sorted, share, operation), this, operation);
        }
        RunFiles longer = new RunFiles(spec, operation);
        try {
            longer.types = types;
            for (int first = 0; first < sorted.size(); first += fanIn) {
                longer.add(new RunMerge(
                        spec, sorted.subList(first, Math.min(first + fanIn, sorted.size())), share, operation));
            }
            discard();
            return longer.merge();
        } catch (RuntimeException | Error e) {
            longer.close();
            throw e;
        }
    }

    private void add(RunMerge merge) {
        List<Supplier<BatchData>> blocks = new ArrayList<>();
        merge.forEachRound(UnaryOperator.identity(), slices -> {
            provideStores(slices.size());
            Map<Integer, Supplier<BatchData>> written = new ConcurrentSkipListMap<>();
            operation.workers.parallel(
                    slices.size(),
                    slices.size(),
                    () -> i -> written.put(i, stores.get(i).addToFile(slices.get(i))));
            blocks.addAll(written.values());
        });
        runs.add(blocks);
    }

    /** Closes the files on all workers, since freeing their pages takes time. */
    void discard() {
        operation.workers.parallel(
                operation.workers.threads(),
                stores.size(),
                () -> i -> stores.get(i).close());
    }

    @Override
    public void close() {
        stores.forEach(RowStore::close);
    }
}
