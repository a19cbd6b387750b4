package io.lanework.bench.hash;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import com.dynatrace.hash4j.hashing.Hasher32;
import com.dynatrace.hash4j.hashing.Hashing;
import io.lanework.bench.Timed;
import io.lanework.bench.WarmsUp;
import io.lanework.hash.HashPartitioner;
import io.lanework.hash.Hashes;
import io.lanework.kernels.Column;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Spark's partitions of longs, beside hash4j and a remainder by a constant, as in the code that Spark generates. */
@WarmsUp(KernelGroup.HASHES)
public class HashPartitionerBenchmark extends Timed {
    public enum Contender {
        LANEWORK,
        HASH4J
    }

    private static final int PARTITIONS = 200;
    private static final Hasher32 MURMUR3 = Hashing.murmur3_32(42);
    private static final HashPartitioner SPARK = Hashes.sparkPartitioner(PARTITIONS);

    @Param
    public Contender contender;

    @Param("15")
    public int log2Rows;

    private long[] keys;
    private int[] ids;
    private List<Column> columns;
    private MemorySegment nativeIds;

    @Setup
    public void generate() {
        keys = new SplittableRandom(SEED).longs(1L << log2Rows).toArray();
        ids = new int[keys.length];
        columns = List.of(Column.ofLongs(Keys.nativeCopy(MemorySegment.ofArray(keys))));
        nativeIds = Keys.allocate(4L * keys.length);
    }

    @Benchmark
    public void assign() {
        run(contender);
    }

    private void run(Contender who) {
        if (who == Contender.LANEWORK) {
            SPARK.assign(columns, nativeIds, Workspace.temporary());
            return;
        }
        for (int i = 0; i < keys.length; i++) {
            ids[i] = Math.floorMod(MURMUR3.hashLongToInt(keys[i]), PARTITIONS);
        }
    }

    @TearDown
    public void verify() {
        run(contender == Contender.LANEWORK ? Contender.HASH4J : Contender.LANEWORK);
        check(Arrays.equals(ids, nativeIds.toArray(JAVA_INT)), "partitions");
    }
}
