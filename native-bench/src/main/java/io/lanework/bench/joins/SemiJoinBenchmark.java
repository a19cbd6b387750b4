package io.lanework.bench.joins;

import io.lanework.hash.HashTable;
import io.lanework.joins.Join;
import io.lanework.joins.JoinBatch;
import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinTuning;
import io.lanework.joins.JoinTuning.Switch;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.radix.Partitioner;
import it.unimi.dsi.fastutil.HashCommon;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** Left semi joins of two equally long sides with the same random 64-bit keys, beside a distinct and an inner join. */
public class SemiJoinBenchmark extends TimedJoin {
    /** A table of this many keys stays in L2. */
    private static final int KEYS_PER_TABLE = 1 << 14;

    public enum Contender {
        ADAPTIVE,
        DROPPING_DUPLICATES,
        KEEPING_DUPLICATES,
        /** Lanework's partitioner, a presized hash table for each partition on all threads, and then its inner join. */
        DISTINCT_THEN_INNER
    }

    public enum Keys {
        ALL_DISTINCT(4_800_000, 4_800_000),
        FEW_DISTINCT(2_800_000, 18_000);

        private final int rows;
        private final int distinct;

        Keys(int rows, int distinct) {
            this.rows = rows;
            this.distinct = distinct;
        }
    }

    @Param
    public Contender contender;

    @Param
    public Keys keys;

    private LongSupplier run = () -> 0;
    private MemorySegment partitioned = MemorySegment.NULL;
    private MemorySegment kept = MemorySegment.NULL;

    @Override
    void prepare() {
        int rows = (int) Math.min(keys.rows, 1L << log2Rows);
        int distinct = (int) Math.ceilDiv((long) keys.distinct * rows, keys.rows);
        Column left = column(rows, distinct, SEED);
        Column right = column(rows, distinct, SEED + 1);
        partitioned = arena.allocate((long) rows * Long.BYTES);
        kept = arena.allocate((long) distinct * Long.BYTES);
        expected = LongStream.range(0, rows).sum();
        Switch drop = contender == Contender.ADAPTIVE
                ? Switch.AUTO
                : contender == Contender.DROPPING_DUPLICATES ? Switch.ON : Switch.OFF;
        Join semi = Join.on(left, right)
                .kind(JoinKind.LEFT_SEMI)
                .tuning(JoinTuning.defaults().dropDuplicates(drop));
        run = contender == Contender.DISTINCT_THEN_INNER
                ? () -> distinctThenInner(left, right, distinct)
                : () -> sum(semi, SemiJoinBenchmark::readLeftRows);
    }

    private Column column(int rows, int distinct, long seed) {
        long[] order = Workload.shuffle(rows, seed);
        return KeyForm.longs(rows, row -> HashCommon.murmurHash3(order[row] % distinct), arena);
    }

    @Benchmark
    public void join() {
        verify(run.getAsLong());
    }

    private long distinctThenInner(Column left, Column right, int distinct) {
        int bits = Math.max(log2(distinct / KEYS_PER_TABLE), log2(threads));
        int[] offsets = Partitioner.byBits(0, bits).using(workspace).partition(right, partitioned);
        AtomicInteger nextPartition = new AtomicInteger();
        AtomicLong keptBytes = new AtomicLong();
        Runnable worker = () -> {
            try (HashTable table = HashTable.builder(ColumnType.LONG)
                    .expectedKeys(distinct >> bits)
                    .using(workspace)
                    .build()) {
                for (int i = nextPartition.getAndIncrement(); i < (1 << bits); i = nextPartition.getAndIncrement()) {
                    table.clear();
                    table.insert(Column.ofLongs(partitioned).slice(offsets[i], offsets[i + 1] - offsets[i]));
                    table.keys(0, (bytes, _) -> kept.asSlice(keptBytes.getAndAdd(bytes), bytes));
                }
            }
        };
        CompletableFuture.allOf(Stream.generate(() -> CompletableFuture.runAsync(worker, executor))
                        .limit(threads)
                        .toArray(CompletableFuture<?>[]::new))
                .join();
        return sum(Join.on(left, Column.ofLongs(kept.asSlice(0, keptBytes.get()))), SemiJoinBenchmark::readLeftRows);
    }

    /** Rounds up. */
    private static int log2(int count) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(count, 1) - 1);
    }

    private static long readLeftRows(JoinBatch batch) {
        long sum = 0;
        for (int i = 0; i < batch.size(); i++) {
            sum += batch.leftRow(i);
        }
        return sum;
    }
}
