package io.lanework.bench.queries;

import io.lanework.aggregate.GroupBy;
import io.lanework.bench.Timed;
import io.lanework.bench.WarmsUp;
import io.lanework.bench.data.DuckDbTables;
import io.lanework.kernels.Column;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.duckdb.DuckDBConnection;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** A sum of longs by a long key, in random order, until each group's key and sum have been read. */
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@WarmsUp(KernelGroup.AGGREGATES)
public class GroupByBenchmark extends Timed {
    public enum Contender {
        LANEWORK,
        DUCKDB
    }

    @Param
    public Contender contender;

    @Param({"2", "16", "22"})
    public int log2Groups;

    /** Whether the keys are the numbers from 0 on, and not random ones. */
    @Param({"false", "true"})
    public boolean dense;

    @Param("24")
    public int log2Rows;

    @Param("2")
    public int threads;

    private final ExecutorService executor = Executors.newCachedThreadPool();
    private Workspace workspace;
    private GroupBy groupBy;
    private DuckDBConnection connection;
    private PreparedStatement statement;

    @Setup
    public void generate() throws SQLException {
        SplittableRandom random = new SplittableRandom(SEED);
        int groups = 1 << Math.min(log2Groups, log2Rows);
        long[] distinct = (dense ? LongStream.range(0, groups) : random.longs(groups)).toArray();
        Column keys = inNativeMemory(random.ints(1L << log2Rows, 0, groups).mapToLong(group -> distinct[group]));
        Column values = inNativeMemory(random.longs(keys.size(), 0, 1_000_000));
        workspace = Workspace.builder().parallel(executor, threads).build();
        groupBy = GroupBy.on(keys).sum(values).using(workspace);
        connection = DuckDbTables.open(threads);
        DuckDbTables.create(connection, "t", List.of("k", "v"), List.of(keys, values));
        statement = connection.prepareStatement(
                "SELECT bit_xor(xor(k, s::BIGINT)) FROM (SELECT k, sum(v) AS s FROM t GROUP BY k)");
    }

    private static Column inNativeMemory(LongStream values) {
        return Column.ofLongs(Arena.ofAuto().allocateFrom(ValueLayout.JAVA_LONG, values.toArray()));
    }

    @Benchmark
    public long sum() throws SQLException {
        return contender == Contender.LANEWORK ? lanework() : duckDb();
    }

    private long lanework() {
        AtomicLong checksum = new AtomicLong();
        groupBy.forEachBatch(
                groups -> checksum.accumulateAndGet(xor(groups.column(0)) ^ xor(groups.column(1)), (a, b) -> a ^ b));
        return checksum.get();
    }

    private static long xor(Column longs) {
        MemorySegment values = longs.values();
        long all = 0;
        for (int row = 0; row < longs.size(); row++) {
            all ^= values.getAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, row);
        }
        return all;
    }

    private long duckDb() throws SQLException {
        try (ResultSet result = statement.executeQuery()) {
            result.next();
            return result.getLong(1);
        }
    }

    @TearDown
    public void verify() throws SQLException {
        check(lanework() == duckDb(), "the checksum of the groups");
        connection.close();
        workspace.close();
        executor.close();
    }
}
