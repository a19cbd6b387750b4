package io.lanework.joins;

import io.lanework.radix.Scatter;

/** The hash joins of the literature, under the papers' names. More may be added. */
public enum JoinPreset {
    /** No partitions, and linear probing. */
    NOP,

    /** No partitions, and an array. */
    NOPA,

    /** No partitions, and a concise table. */
    CHT,

    /** Two radix passes with plain scatter, and chained tables. */
    PRB,

    /** One radix pass with write-combining, and chained tables. */
    PRO,

    /** As {@link #PRO}, with linear probing. */
    PRL,

    /** As {@link #PRO}, with arrays. */
    PRA,

    /** As {@link #PRL}, but chunked. */
    CPRL,

    /** As {@link #PRA}, but chunked. */
    CPRA;

    /** {@return the tuning that makes a join this one, to pass to {@link Join#tuning} or to change further} It uses no Bloom filter. */
    public JoinTuning tuning() {
        JoinTuning tuning = JoinTuning.defaults()
                .bloomFilter(JoinTuning.Switch.OFF)
                .table(
                        switch (this) {
                            case NOP, PRL, CPRL -> TableScheme.LINEAR;
                            case NOPA, PRA, CPRA -> TableScheme.ARRAY;
                            case CHT -> TableScheme.CONCISE;
                            case PRB, PRO -> TableScheme.CHAINED;
                        });
        JoinTuning onePass = tuning.passes(1).scatter(Scatter.WRITE_COMBINING);
        return switch (this) {
            case NOP, NOPA, CHT -> tuning.partitioning(PartitionScheme.NONE);
            case PRB -> tuning.partitioning(PartitionScheme.RADIX).passes(2).scatter(Scatter.PLAIN);
            case PRO, PRL, PRA -> onePass.partitioning(PartitionScheme.RADIX);
            case CPRL, CPRA -> onePass.partitioning(PartitionScheme.CHUNKED);
        };
    }
}
