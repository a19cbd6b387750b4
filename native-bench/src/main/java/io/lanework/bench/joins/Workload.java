package io.lanework.bench.joins;

import io.lanework.bench.data.Tpch;
import io.trino.tpch.LineItem;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Named inputs. Build keys are unique, and every probe row has a partner. */
public enum Workload {
    /** Random 64-bit keys, as in the next two. */
    SMALL(1 << 16, 1 << 25),
    MEDIUM(1 << 20, 1 << 25),
    LARGE(1 << 24, 1 << 26),
    /** The medium workload with four times the build rows. */
    FOUR_MILLION(1 << 22, 1 << 25),
    /** Ten times the medium workload. */
    MEDIUM_TIMES_10(10 << 20, 10 << 25),

    /** As the large workload, with a shuffle of 1 to n as keys. */
    LARGE_DENSE(1 << 24, 1 << 26),

    /** A shuffle of 1 to n, in 64 bits. */
    A(1 << 24, 1 << 28),
    /** A shuffle of 1 to n on each side, in 32 bits. */
    B(128_000_000, 128_000_000),
    /** Derived from TPC-H at scale 1: orders with line items. Both arrive sorted. */
    TPCH_ORDERS(1_500_000, 6_001_215),
    /** Derived from TPC-H at scale 1: parts with line items. */
    TPCH_PARTS(200_000, 6_001_215);

    /**
     * Keys, and the index of each probe row's key.
     *
     * @param built the first so many keys are the build rows
     * @param copies the build rows repeat their keys in so many equal stretches, and partners point into the first
     * @param nulls whether a tenth of the rows of each side are null
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Rows(long[] keys, int built, int[] partners, int copies, boolean nulls) {
        Rows(long[] keys, int[] partners) {
            this(keys, keys.length, partners, 1, false);
        }

        boolean isNull(int row) {
            return nulls && HashCommon.murmurHash3(row) % 10 == 0;
        }

        /** Adds up what {@code term} makes of each matching probe row and build row. */
        long sum(ToLongOfPair term) {
            long sum = 0;
            for (int row = 0; row < partners.length; row++) {
                for (int partner = partners[row]; partner < built; partner += built / copies) {
                    sum += isNull(row) || isNull(partner) ? 0 : term.of(row, partner);
                }
            }
            return sum;
        }

        /** What {@link TimedJoin#readRowIds} adds up to. */
        long checksum() {
            return sum((row, partner) -> row ^ partner);
        }
    }

    /** What a probe row and its partner add to a sum. */
    interface ToLongOfPair {
        long of(int row, int partner);
    }

    private final int buildRows;
    private final int probeRows;

    Workload(int buildRows, int probeRows) {
        this.buildRows = buildRows;
        this.probeRows = probeRows;
    }

    /** The rows of both sides. */
    public long rows() {
        return (long) buildRows + probeRows;
    }

    /** The rows of the larger side. */
    public int probeRows() {
        return probeRows;
    }

    /** Shrinks both sides alike if the probe side would have more than 2<sup>log2Rows</sup> rows. */
    Rows generate(int log2Rows, long seed) {
        double scale = Math.min(1, Math.pow(2, log2Rows) / probeRows);
        int builds = (int) Math.ceil(scale * buildRows);
        int probes = (int) Math.ceil(scale * probeRows);
        SplittableRandom random = new SplittableRandom(seed);
        return switch (this) {
            case SMALL, MEDIUM, LARGE, FOUR_MILLION, MEDIUM_TIMES_10 -> random(builds, probes, seed);
            case A, LARGE_DENSE ->
                new Rows(shuffle(builds, seed), random.ints(probes, 0, builds).toArray());
            case B ->
                new Rows(
                        shuffle(builds, seed),
                        LongStream.of(shuffle(builds, seed + 1))
                                .mapToInt(key -> (int) key - 1)
                                .toArray());
            case TPCH_ORDERS, TPCH_PARTS -> {
                Tpch tpch = new Tpch(scale, () -> {});
                yield this == TPCH_ORDERS
                        ? pair(tpch.orderKeys(), tpch.lineItems(LineItem::orderKey))
                        : pair(tpch.partKeys(), tpch.lineItems(LineItem::partKey));
            }
        };
    }

    static Rows random(int builds, int probes, long seed) {
        return new Rows(
                sparse(builds, seed),
                new SplittableRandom(seed).ints(probes, 0, builds).toArray());
    }

    KeyForm form() {
        return this == B ? KeyForm.INT : KeyForm.LONG;
    }

    static long[] sparse(int count, long seed) {
        return LongStream.range(seed, seed + count).map(HashCommon::murmurHash3).toArray();
    }

    static long[] shuffle(int count, long seed) {
        return LongArrays.shuffle(LongStream.rangeClosed(1, count).toArray(), Random.from(new SplittableRandom(seed)));
    }

    private static Rows pair(long[] buildKeys, long[] probeKeys) {
        Long2IntOpenHashMap rows = new Long2IntOpenHashMap(
                buildKeys, IntStream.range(0, buildKeys.length).toArray());
        return new Rows(buildKeys, LongStream.of(probeKeys).mapToInt(rows::get).toArray());
    }
}
