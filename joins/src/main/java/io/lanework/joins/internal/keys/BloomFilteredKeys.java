package io.lanework.joins.internal.keys;

import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.batch.TupleBatch;
import io.lanework.kernels.internal.batch.TupleSource;
import io.lanework.kernels.internal.work.Operation;

/** Probe keys, less most of those that a Bloom filter of the build keys rules out. */
public record BloomFilteredKeys(TupleSource input, BlockedBloomFilter filter) implements DerivedKeys {
    private static final int BATCHES_TRIED = 16;

    /** The share of the rows that pass, in a few batches from all over. */
    public double passRate(Operation operation) {
        Reader reader = open(operation);
        long tried = 0;
        long passed = 0;
        for (long batch = 0; batch < BATCHES_TRIED; batch++) {
            int first = (int) (batch * rows() / BATCHES_TRIED);
            tried += Segments.batch(first, rows());
            passed += reader.keys(first, Segments.batch(first, rows())).size;
        }
        return (double) passed / tried;
    }

    @Override
    public Reader open(Operation operation) {
        BlockedBloomFilter.FilterHandle handle = filter.new FilterHandle(operation);
        return new FilteringReader(input, operation) {
            @Override
            int select(TupleBatch batch, long[] bits) {
                return handle.probe(batch, bits);
            }
        };
    }
}
