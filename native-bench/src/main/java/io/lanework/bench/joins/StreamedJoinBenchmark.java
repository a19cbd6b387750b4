package io.lanework.bench.joins;

import io.lanework.joins.Join;
import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinProbe;
import io.lanework.joins.JoinSide;
import io.lanework.joins.JoinTable;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** A table that is built and probed in batches, beside the same join of whole columns. */
public class StreamedJoinBenchmark extends TimedJoin {
    @Param("MEDIUM")
    public Workload workload;

    @Param({"1024", "8192"})
    public int batchRows;

    private Column left = Column.empty(ColumnType.LONG);
    private Column right = left;

    @Override
    void prepare() {
        Workload.Rows rows = workload.generate(log2Rows, SEED);
        expected = rows.checksum();
        Tables tables = Tables.of(rows, KeyForm.LONG, arena);
        left = tables.left().getFirst();
        right = tables.right().getFirst();
    }

    @Benchmark
    public void whole() {
        verify(sum(Join.on(left, right).algorithm(JoinAlgorithm.NO_PARTITION_HASH), TimedJoin::readRowIds));
    }

    @Benchmark
    public void streamed() {
        try (JoinTable.Builder builder = JoinTable.builder(Join.on(left, right).using(workspace), JoinSide.RIGHT)) {
            for (int first = 0; first < right.size(); first += batchRows) {
                builder.add(batch(right, first));
            }
            try (JoinTable table = builder.build()) {
                List<CompletableFuture<Long>> sums = IntStream.range(0, threads)
                        .mapToObj(thread ->
                                CompletableFuture.supplyAsync(() -> probe(table.newProbe(), thread), executor))
                        .toList();
                verify(sums.stream().mapToLong(CompletableFuture::join).sum());
            }
        }
    }

    private long probe(JoinProbe probe, int thread) {
        int[] leftRows = new int[batchRows];
        int[] rightRows = new int[batchRows];
        long sum = 0;
        for (int first = thread * batchRows; first < left.size(); first += threads * batchRows) {
            probe.start(batch(left, first));
            for (int count;
                    (count = probe.next(MemorySegment.ofArray(leftRows), MemorySegment.ofArray(rightRows))) >= 0; ) {
                for (int i = 0; i < count; i++) {
                    sum += (first + leftRows[i]) ^ rightRows[i];
                }
            }
        }
        return sum;
    }

    private Column batch(Column column, int first) {
        return column.slice(first, Math.min(batchRows, column.size() - first));
    }
}
