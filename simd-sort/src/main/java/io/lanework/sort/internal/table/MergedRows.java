package io.lanework.sort.internal.table;

import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.exec.Operation;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The last merge of a sort beyond memory.
 *
 * @param none a batch without rows, of the columns that the runs have
 */
record MergedRows(
        SortSpec spec, BatchData none, List<SortedRun> runs, RunMerge merge, RunFiles files, Operation operation)
        implements SortedRows {
    @Override
    public void forEach(Consumer<BatchData> consumer) {
        merge.forEachRound(spec::outputsOf, slices -> slices.forEach(consumer));
        files.discard();
    }

    /** The runs tell how much room the columns need at most, so each slice is copied straight to its place. */
    @Override
    public BatchData collect(LongFunction<MemorySegment> memory) {
        List<BatchData> blocks = Stream.concat(Stream.of(none), runs.stream().flatMap(run -> run.blocks.stream()))
                .map(spec::outputsOf)
                .toList();
        long rows = Math.min(
                spec.limit(), blocks.stream().mapToLong(BatchData::size).sum());
        if (rows > Integer.MAX_VALUE) {
            throw new MemoryLimitException("the result is too large to collect: it has up to " + rows
                    + " rows, but a column has fewer than 2^31; take it in batches");
        }
        List<FilledColumn> columns = IntStream.range(0, spec.outputs().size())
                .mapToObj(i -> new FilledColumn(
                        blocks.stream().map(block -> block.data().get(i)).toList(), (int) rows, memory))
                .toList();
        merge.forEachRound(spec::outputsOf, slices -> {
            List<Runnable> copies = new ArrayList<>();
            for (int i = 0; i < columns.size(); i++) {
                int column = i;
                columns.get(i)
                        .append(
                                slices.stream()
                                        .map(slice -> slice.data().get(column))
                                        .toList(),
                                copies,
                                operation);
            }
            operation.workers.parallel(
                    slices.size(), copies.size(), () -> copy -> copies.get(copy).run());
        });
        files.discard();
        return BatchData.of(columns.stream().map(FilledColumn::view).toList());
    }

    @Override
    public void close() {
        files.close();
    }
}
