package io.lanework.joins.internal.keys;

import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.internal.Batch;
import io.lanework.radix.internal.Source;

/** Probe words, less most of those that a Bloom filter of the build words rules out. */
public record Prefiltered(Source words, WordFilter filter) implements DerivedWords {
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
        WordFilter.Handle handle = filter.new Handle(operation);
        return new Sieve(words, operation) {
            @Override
            int select(Batch batch, long[] bits) {
                return handle.probe(batch, bits);
            }
        };
    }
}
