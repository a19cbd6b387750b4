package io.lanework.joins.internal.keys;

import io.lanework.hash.internal.Mixer;
import io.lanework.joins.internal.flow.PairKernel;
import io.lanework.kernels.internal.Bitmap;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.batch.TupleBatch;
import io.lanework.kernels.internal.batch.TupleSource;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/**
 * A Bloom filter in which a key sets three bits of one long. What it costs is the cache miss, so it gives up accuracy to stay
 * small: at 4 bits a key it passes 16% of the absent ones, where the eight bits of a split block would pass twice as many.
 */
public final class BlockedBloomFilter {
    private static final long SEED = 0x510E527FADE682D1L;
    private static final int MIN_BITS_PER_WORD = 4;
    private static final int MAX_BITS_PER_WORD = 8;
    private static final VarHandle SLOT =
            ValueLayout.JAVA_LONG.withOrder(Segments.ORDER).varHandle();

    private final MemorySegment bits;
    private final int slots;
    private final int width;

    private BlockedBloomFilter(MemorySegment bits, int width) {
        this.bits = bits;
        this.width = width;
        slots = (int) (bits.byteSize() / Long.BYTES);
    }

    /** The size that still stays in the cache beside the streams of a join. */
    public static long cachedBytes(Operation operation) {
        return operation.caches().level3() / 4;
    }

    public static long bytesFor(long keys, Operation operation) {
        long bitCount = Math.clamp(
                Byte.SIZE * Math.min(cachedBytes(operation), Integer.MAX_VALUE),
                MIN_BITS_PER_WORD * keys,
                MAX_BITS_PER_WORD * keys);
        return Math.max(1, Math.ceilDiv(bitCount, Long.SIZE)) * Long.BYTES;
    }

    /** Has the workers fill a filter with about {@code distinct} keys. */
    public static BlockedBloomFilter of(TupleSource keys, long distinct, Operation operation) {
        int workers = operation.workers.countFor(keys.rows());
        BlockedBloomFilter filter = new BlockedBloomFilter(
                operation.workers.fill(operation.spill.allocate(bytesFor(distinct, operation)), (byte) 0, workers),
                keys.keyWidth());
        operation.workers.forEachChunk(keys.rows(), workers, (part, from, to) -> {
            TupleSource.Reader reader = keys.open(operation);
            FilterHandle handle = filter.new FilterHandle(operation);
            operation.workers.forEachBatch(from, to, (first, count) -> handle.insert(reader.keys((int) first, count)));
        });
        return filter;
    }

    /** Returns the probe keys, less most of those that this filter rules out. */
    public FilteringSource applyTo(TupleSource probe) {
        return new FilteringSource(probe, operation -> new FilterHandle(operation)::probe);
    }

    /** A worker's handle for inserting and probing. Each step is a loop of its own, so that the cache misses of a batch overlap. */
    final class FilterHandle {
        private final MemorySegment mixed;
        private final long[] hashes = new long[Segments.BATCH];
        private final long[] seen = new long[Segments.BATCH];

        FilterHandle(Operation operation) {
            mixed = operation.memory.allocate((long) Segments.BATCH * width);
        }

        void insert(TupleBatch batch) {
            look(batch);
            MemorySegment memory = Segments.asNative(bits);
            for (int i = 0; i < batch.size; i++) {
                long absent = PairKernel.bloomBits(hashes[i]) & ~seen[i];
                if (absent != 0) {
                    long _ = (long) SLOT.getAndBitwiseOr(memory, offset(hashes[i]), absent);
                }
            }
        }

        /** Sets the bit of each key that may be present, clears the others, and returns how many it set. */
        int probe(TupleBatch batch, long[] passed) {
            look(batch);
            PairKernel.DISPATCH.pick(batch.size).covers(seen, hashes, batch.size, passed);
            int count = 0;
            for (int first = 0; first < batch.size; first += Long.SIZE) {
                passed[first / Long.SIZE] &= Bitmap.lowBits(Math.min(Long.SIZE, batch.size - first));
                count += Long.bitCount(passed[first / Long.SIZE]);
            }
            return count;
        }

        /** Reads the slot of each key. */
        private void look(TupleBatch batch) {
            int count = batch.size;
            hash(batch);
            MemorySegment memory = Segments.asNative(bits);
            for (int i = 0; i < count; i++) {
                seen[i] = memory.get(Segments.LONG, offset(hashes[i]));
            }
        }

        /** The high half picks the slot, and the low half the bits. An int has its low half made from its high one. */
        private void hash(TupleBatch batch) {
            Mixer.of(width).pick(batch.size).mix(batch.keys, batch.firstKey, batch.size, SEED, mixed, 0);
            if (width == Long.BYTES) {
                MemorySegment.copy(mixed, Segments.LONG, 0, hashes, 0, batch.size);
                return;
            }
            MemorySegment ints = Segments.asNative(mixed);
            for (int i = 0; i < batch.size; i++) {
                int hash = ints.getAtIndex(Segments.INT, i);
                hashes[i] = ((long) hash << Integer.SIZE) | Integer.toUnsignedLong(hash * 0x9E3779B9);
            }
        }

        private long offset(long hash) {
            return (((hash >>> Integer.SIZE) * slots) >>> Integer.SIZE) * Long.BYTES;
        }
    }
}
