package io.lanework.bench.hash;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.lanework.bench.Timed;
import io.lanework.bench.WarmsUp;
import io.lanework.hash.BloomFilter;
import io.lanework.kernels.Column;
import io.lanework.kernels.KernelGroup;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Longs into and against a filter for 1% false positives, beside Parquet's. One probe in ten is of a key that is there. */
@WarmsUp(KernelGroup.HASHES)
public class BloomFilterBenchmark extends Timed {
    public enum Contender {
        LANEWORK,
        PARQUET
    }

    public enum Work {
        INSERT,
        PROBE
    }

    @Param
    public Work work;

    @Param({"16", "22"})
    public int log2Rows;

    @Param
    public Contender contender;

    private long[] keys;
    private long[] probes;
    private long[] found;
    private BlockSplitBloomFilter theirs;
    private Column keyColumn;
    private Column probeColumn;
    private MemorySegment bitmap;
    private BloomFilter ours;

    @Setup
    public void generate() {
        SplittableRandom random = new SplittableRandom(SEED);
        keys = random.longs(1L << log2Rows).toArray();
        probes = Arrays.stream(keys)
                .map(key -> random.nextInt(10) == 0 ? key : random.nextLong())
                .toArray();
        found = new long[keys.length / Long.SIZE];
        keyColumn = Column.ofLongs(Keys.nativeCopy(MemorySegment.ofArray(keys)));
        probeColumn = Column.ofLongs(Keys.nativeCopy(MemorySegment.ofArray(probes)));
        bitmap = Keys.allocate(keys.length / Byte.SIZE);
        ours = BloomFilter.create(keys.length, 0.01, Arena.ofAuto());
        theirs = new BlockSplitBloomFilter(new byte[(int) ours.bitset().byteSize()]);
        if (work == Work.PROBE) {
            insert(contender);
        }
    }

    @Benchmark
    public void run() {
        if (work == Work.INSERT) {
            insert(contender);
        } else {
            probe(contender);
        }
    }

    private void insert(Contender who) {
        if (who == Contender.LANEWORK) {
            ours.insert(keyColumn);
            return;
        }
        for (long key : keys) {
            theirs.insertHash(theirs.hash(key));
        }
    }

    private void probe(Contender who) {
        if (who == Contender.LANEWORK) {
            ours.probe(probeColumn, bitmap);
            return;
        }
        for (int i = 0; i < probes.length; i++) {
            found[i >>> 6] |= theirs.findHash(theirs.hash(probes[i])) ? 1L << i : 0;
        }
    }

    @TearDown
    public void verify() {
        if (work == Work.INSERT) {
            probe(contender);
        }
        Contender other = contender == Contender.LANEWORK ? Contender.PARQUET : Contender.LANEWORK;
        insert(other);
        probe(other);
        check(Arrays.equals(found, bitmap.toArray(JAVA_LONG)), "rows that pass");
    }
}
