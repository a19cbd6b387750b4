package io.lanework.joins.internal.keys;

import io.lanework.hash.internal.bloom.BloomKernel;
import io.lanework.hash.internal.bloom.SplitBlocks;
import io.lanework.hash.internal.function.HashFunction;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import java.io.Reader;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.LongAdder;

/** A Bloom filter of normalized keys. What it costs is the cache miss, so it gives up accuracy to stay small. */
public record KeyFilter(SplitBlocks blocks) {
    /** With so many, it passes a sixth of the absent keys. */
    private static final int MIN_BITS_PER_KEY = 5;

    private static final int MAX_BITS_PER_KEY = 8;
    private static final int BATCHES_TRIED = 16;

    /** The size that still stays in the cache beside the streams of a join. */
    public static long cachedBytes(Operation operation) {
        return operation.caches().level3() / 4;
    }

    public static long bytesFor(long keys, Operation operation) {
        long best = Math.clamp(
                cachedBytes(operation), MIN_BITS_PER_KEY * keys / Byte.SIZE, MAX_BITS_PER_KEY * keys / Byte.SIZE);
        return (best / BloomKernel.BLOCK_BYTES + 1) * BloomKernel.BLOCK_BYTES;
    }

    /** Has the workers fill a filter with about {@code distinct} keys. */
    public static KeyFilter of(TupleSource keys, long distinct, Operation operation) {
        int workers = operation.workers.countFor(keys.rows());
        SplitBlocks blocks = new SplitBlocks(
                operation.workers.fill(operation.spill().allocate(bytesFor(distinct, operation)), (byte) 0, workers));
        operation.workers.forEachChunk(keys.rows(), workers, (_, from, to) -> {
            TupleSource.Reader reader = keys.open(operation);
            MemorySegment hashes = operation.memory.allocate(Segments.BATCH * Long.BYTES);
            SplitBlocks.Filler filler = blocks.newFiller(operation);
            operation.workers.forEachBatch(from, to, (first, count) -> {
                TupleBatch batch = reader.keys((int) first, count);
                filler.insert(hash(batch, keys.keyWidth(), hashes), 0, batch.size);
            });
            filler.flush();
        });
        return new KeyFilter(blocks);
    }

    private static MemorySegment hash(TupleBatch batch, int width, MemorySegment hashes) {
        HashFunction.DEFAULT.words(width).pick(batch.size).hash(batch.keys, batch.firstKey, batch.size, 0, hashes, 0);
        return hashes;
    }

    /** Returns the probe keys, less most of those that this filter rules out. */
    public TupleSource applyTo(TupleSource probe) {
        return new Passing(blocks, probe);
    }

    /** The share of the probe rows that pass, in a few batches from all over. */
    public double passRate(TupleSource probe, Operation operation) {
        LongAdder passed = new LongAdder();
        long tried = KeySample.readBatches(applyTo(probe), BATCHES_TRIED, operation, batch -> passed.add(batch.size));
        return (double) passed.sum() / tried;
    }

    private record Passing(SplitBlocks blocks, TupleSource input) implements TupleSource.Wrapper {
        @Override
        public Reader open(Operation operation) {
            Reader all = input.open(operation);
            MemorySegment hashes = operation.memory.allocate(Segments.BATCH * Long.BYTES);
            long[] passed = new long[Segments.BATCH / Long.SIZE];
            int[] places = new int[Segments.BATCH];
            TupleBatch kept = TupleBatch.allocate(rows(), keyWidth(), operation);
            return (fromRow, count, withPayloads) -> {
                TupleBatch batch = all.read(fromRow, count, withPayloads);
                blocks.probe(hash(batch, keyWidth(), hashes), 0, batch.size, passed);
                return kept.pick(batch, places, Bitmap.list(passed, batch.size, places), keyWidth(), withPayloads);
            };
        }
    }
}
