package io.lanework.joins.internal.keys;

import io.lanework.hash.internal.bloom.SplitBlocks;
import io.lanework.hash.internal.function.HashFunction;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.internal.Batch;
import io.lanework.radix.internal.Source;
import java.lang.foreign.MemorySegment;

/** Probe words, less most of those that a Bloom filter of the build words rules out. */
public record Prefiltered(Source words, SplitBlocks filter) implements Source {
    /** About 3% of absent words pass. A larger filter would lose more to the cache than it drops. */
    private static final int BITS_A_WORD = 8;

    private static final int BATCHES_TRIED = 16;

    public static long bytesFor(long distinctWords) {
        return SplitBlocks.bytesFor(distinctWords, BITS_A_WORD);
    }

    /** Has the workers fill a filter from the build side. */
    public static Prefiltered of(Source probe, Source build, long distinctWords, Operation operation) {
        int workers = operation.workersFor(build.rows());
        SplitBlocks filter =
                new SplitBlocks(operation.fill(operation.allocateOrSpill(bytesFor(distinctWords)), (byte) 0, workers));
        operation.forEachStretch(build.rows(), workers, (part, from, to) -> {
            Source.Reader reader = build.open(operation);
            MemorySegment hashes = newHashes(build, operation);
            SplitBlocks.Filler filler = filter.newFiller(operation);
            operation.forEachBatch(from, to, (first, count) -> {
                Batch batch = reader.keys((int) first, count);
                filler.insert(hash(batch, build.keyWidth(), hashes), 0, batch.size);
            });
            filler.flush();
        });
        return new Prefiltered(probe, filter);
    }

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
    public int rows() {
        return words.rows();
    }

    @Override
    public int keyWidth() {
        return words.keyWidth();
    }

    @Override
    public Reader open(Operation operation) {
        MemorySegment hashes = newHashes(words, operation);
        return new Sieve(words, operation) {
            @Override
            int select(Batch batch, long[] bits) {
                return filter.probe(hash(batch, keyWidth(), hashes), 0, batch.size, bits);
            }
        };
    }

    private static MemorySegment newHashes(Source source, Operation operation) {
        return operation.allocate((long) Segments.batch(0, source.rows()) * Long.BYTES);
    }

    private static MemorySegment hash(Batch batch, int width, MemorySegment hashes) {
        HashFunction.DEFAULT.words(width).pick(batch.size).hash(batch.keys, batch.firstKey, batch.size, 0, hashes, 0);
        return hashes;
    }
}
