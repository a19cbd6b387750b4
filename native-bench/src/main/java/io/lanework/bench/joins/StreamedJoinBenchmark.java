package io.lanework.bench.joins;

import io.lanework.joins.Join;
import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinBatch;
import io.lanework.joins.JoinProbe;
import io.lanework.joins.JoinSide;
import io.lanework.joins.JoinTable;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** A table that is built and probed in batches, beside the same join of whole columns. */
public class StreamedJoinBenchmark extends TimedJoin {
    /** The probe side is that of the medium workload, or four times the build side if that is more. */
    @Param({"14", "20", "24"})
    public int log2BuildRows;

    @Param({"1024", "8192"})
    public int batchRows;

    private Column left = Column.empty(ColumnType.LONG);
    private Column right = left;

    @Override
    void prepare() {
        Workload.Rows rows = Workload.random(
                1 << Math.min(log2BuildRows, log2Rows), 1 << Math.min(Math.max(25, log2BuildRows + 2), log2Rows), SEED);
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
                builder.add(right.slice(first, Math.min(batchRows, right.size() - first)));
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
        long sum = 0;
        int end = (int) ((thread + 1L) * left.size() / threads);
        for (int first = (int) ((long) thread * left.size() / threads); first < end; first += batchRows) {
            probe.startInPlace(left.slice(first, Math.min(batchRows, end - first)));
            for (JoinBatch batch = probe.nextBatch(); batch != null; batch = probe.nextBatch()) {
                sum += readRowIds(batch, first);
            }
        }
        return sum;
    }
}
