package io.lanework.joins.internal.keys;

import io.lanework.hash.internal.Mixer;
import io.lanework.joins.internal.flow.PairKernel;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.internal.Batch;
import io.lanework.radix.internal.Source;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/**
 * A Bloom filter in which a word sets three bits of one long. What it costs is the cache miss, so it gives up accuracy to stay
 * small: at 4 bits a word it passes 16% of the absent ones, where the eight bits of a split block would pass twice as many.
 */
public final class WordFilter {
    private static final long SEED = 0x510E527FADE682D1L;
    private static final int LEAST_BITS_A_WORD = 4;
    private static final int MOST_BITS_A_WORD = 8;
    private static final VarHandle SLOT =
            ValueLayout.JAVA_LONG.withOrder(Segments.ORDER).varHandle();

    private final MemorySegment bits;
    private final int slots;
    private final int width;

    private WordFilter(MemorySegment bits, int width) {
        this.bits = bits;
        this.width = width;
        slots = (int) (bits.byteSize() / Long.BYTES);
    }

    /** The size that still stays in the cache beside the streams of a join. */
    public static long cachedBytes(Operation operation) {
        return operation.caches().level3() / 4;
    }

    public static long bytesFor(long words, Operation operation) {
        long bitCount = Math.clamp(
                Byte.SIZE * Math.min(cachedBytes(operation), Integer.MAX_VALUE),
                LEAST_BITS_A_WORD * words,
                MOST_BITS_A_WORD * words);
        return Math.max(1, Math.ceilDiv(bitCount, Long.SIZE)) * Long.BYTES;
    }

    /** Has the workers fill a filter with about {@code distinct} words. */
    public static WordFilter of(Source words, long distinct, Operation operation) {
        int workers = operation.workersFor(words.rows());
        WordFilter filter = new WordFilter(
                operation.fill(operation.allocateOrSpill(bytesFor(distinct, operation)), (byte) 0, workers),
                words.keyWidth());
        operation.forEachStretch(words.rows(), workers, (part, from, to) -> {
            Source.Reader reader = words.open(operation);
            Handle handle = filter.new Handle(operation);
            operation.forEachBatch(from, to, (first, count) -> handle.insert(reader.keys((int) first, count)));
        });
        return filter;
    }

    /** One worker's way in. Each step is a loop of its own, so that the cache misses of a batch overlap. */
    final class Handle {
        private final MemorySegment mixed;
        private final long[] hashes = new long[Segments.BATCH];
        private final long[] seen = new long[Segments.BATCH];

        Handle(Operation operation) {
            mixed = operation.allocate((long) Segments.BATCH * width);
        }

        void insert(Batch batch) {
            look(batch);
            MemorySegment memory = Segments.pin(bits);
            for (int i = 0; i < batch.size; i++) {
                long absent = PairKernel.bloomBits(hashes[i]) & ~seen[i];
                if (absent != 0) {
                    long _ = (long) SLOT.getAndBitwiseOr(memory, offset(hashes[i]), absent);
                }
            }
        }

        /** Sets the bit of each word that may be present, clears the others, and returns how many it set. */
        int probe(Batch batch, long[] passed) {
            look(batch);
            PairKernel.TWINS.pick(batch.size).covers(seen, hashes, batch.size, passed);
            int count = 0;
            for (int first = 0; first < batch.size; first += Long.SIZE) {
                passed[first / Long.SIZE] &= -1L >>> Math.max(0, first + Long.SIZE - batch.size);
                count += Long.bitCount(passed[first / Long.SIZE]);
            }
            return count;
        }

        /** Reads the slot of each word. */
        private void look(Batch batch) {
            int count = batch.size;
            hash(batch);
            MemorySegment memory = Segments.pin(bits);
            for (int i = 0; i < count; i++) {
                seen[i] = memory.get(Segments.LONG, offset(hashes[i]));
            }
        }

        /** The high half picks the slot, and the low half the bits. An int has its low half made from its high one. */
        private void hash(Batch batch) {
            Mixer.of(width).pick(batch.size).mix(batch.keys, batch.firstKey, batch.size, SEED, mixed, 0);
            if (width == Long.BYTES) {
                MemorySegment.copy(mixed, Segments.LONG, 0, hashes, 0, batch.size);
                return;
            }
            MemorySegment ints = Segments.pin(mixed);
            for (int i = 0; i < batch.size; i++) {
                int hash = ints.getAtIndex(Segments.INT, i);
                hashes[i] = (long) hash << Integer.SIZE | Integer.toUnsignedLong(hash * 0x9E3779B9);
            }
        }

        private long offset(long hash) {
            return ((hash >>> Integer.SIZE) * slots >>> Integer.SIZE) * Long.BYTES;
        }
    }
}
