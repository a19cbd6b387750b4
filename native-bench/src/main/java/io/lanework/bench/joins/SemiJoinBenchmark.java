package io.lanework.bench.joins;

import io.lanework.hash.HashTable;
import io.lanework.joins.Join;
import io.lanework.joins.JoinBatch;
import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinTuning;
import io.lanework.joins.JoinTuning.Switch;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import it.unimi.dsi.fastutil.HashCommon;
import java.lang.foreign.Arena;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** Left semi joins of two equally long sides with the same random 64-bit keys, beside a distinct and an inner join. */
public class SemiJoinBenchmark extends TimedJoin {
    public enum Contender {
        ADAPTIVE,
        DROPPING_DUPLICATES,
        KEEPING_DUPLICATES,
        /** Lanework's hash table, presized, and then its inner join. The table has one thread. */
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

    @Override
    void prepare() {
        int rows = (int) Math.min(keys.rows, 1L << log2Rows);
        int distinct = (int) Math.ceilDiv((long) keys.distinct * rows, keys.rows);
        Column left = column(rows, distinct, SEED);
        Column right = column(rows, distinct, SEED + 1);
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
        try (Arena keyMemory = Arena.ofShared();
                HashTable table = HashTable.builder(ColumnType.LONG)
                        .expectedKeys(distinct)
                        .using(workspace)
                        .build()) {
            table.insert(right);
            return sum(Join.on(left, table.keys(0, keyMemory)), SemiJoinBenchmark::readLeftRows);
        }
    }

    private static long readLeftRows(JoinBatch batch) {
        long sum = 0;
        for (int i = 0; i < batch.size(); i++) {
            sum += batch.leftRow(i);
        }
        return sum;
    }
}
