package io.lanework.bench.joins;

import io.lanework.joins.internal.match.HashedKeys;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.apache.commons.math3.distribution.ZipfDistribution;
import org.apache.commons.math3.random.Well19937c;

/** Changes to a workload of random 64-bit keys. */
public enum Variation {
    NONE,

    /** Probe rows follow Zipf's law with an exponent of 0.5, as the next two do with 1.0 and 1.5. */
    ZIPF_05,
    ZIPF_10,
    ZIPF_15,

    /** 1% of the probe rows match, as 10% and 50% do in the next two. */
    MATCH_1,
    MATCH_10,
    MATCH_50,

    /** Each key has eight build rows. */
    DUPLICATES_8,
    /** A tenth of the rows of each side are null. */
    NULLS_10,
    /** Both sides ascend, which the join is not told. */
    SORTED,

    /** Keys are multiples of 2^20. */
    STRIDED,

    /** Keys are made from the radix join's own hash, so that all fall into its first partition. */
    ONE_PARTITION;

    Workload.Rows apply(Workload.Rows rows, long seed) {
        SplittableRandom random = new SplittableRandom(seed + 2);
        long[] keys = rows.keys();
        int[] partners = rows.partners();
        switch (this) {
            case NONE -> {}
            case ZIPF_05, ZIPF_10, ZIPF_15 -> {
                ZipfDistribution ranks = new ZipfDistribution(
                        new Well19937c(seed), keys.length, this == ZIPF_05 ? 0.5 : this == ZIPF_10 ? 1 : 1.5);
                long[] rowOfRank = Workload.shuffle(keys.length, seed);
                Arrays.setAll(partners, _ -> (int) rowOfRank[ranks.sample() - 1] - 1);
            }
            case MATCH_1, MATCH_10, MATCH_50 -> {
                int percent = this == MATCH_1 ? 1 : this == MATCH_10 ? 10 : 50;
                Arrays.setAll(partners, row -> partners[row] + (random.nextInt(100) < percent ? 0 : keys.length));
                return new Workload.Rows(Workload.sparse(2 * keys.length, seed), keys.length, partners, 1, false);
            }
            case DUPLICATES_8 -> {
                int distinct = Math.ceilDiv(keys.length, 8);
                long[] repeated = new long[8 * distinct];
                Arrays.setAll(repeated, row -> keys[row % distinct]);
                Arrays.setAll(partners, row -> partners[row] % distinct);
                return new Workload.Rows(repeated, repeated.length, partners, 8, false);
            }
            case NULLS_10 -> {
                return new Workload.Rows(keys, keys.length, partners, 1, true);
            }
            case SORTED -> {
                Arrays.sort(keys);
                Arrays.sort(partners);
            }
            case STRIDED -> {
                long[] order = Workload.shuffle(keys.length, seed);
                Arrays.setAll(keys, row -> order[row] << 20);
            }
            case ONE_PARTITION -> Arrays.setAll(keys, row -> unscramble((random.nextLong(256) << 32) | row));
        }
        return rows;
    }

    /** Undoes the join's hash: two rounds of a shift and a product, here by the inverses of its factors. */
    private static long unscramble(long hash) {
        hash *= 0x9CB4B2F8129337DBL;
        hash = (hash ^ (hash >>> 33)) * 0x4F74430C22A54005L;
        return hash ^ (hash >>> 33) ^ HashedKeys.SEED;
    }
}
