package io.lanework.joins.internal.keys;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.jit.Unchecked;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;

/**
 * A Bloom filter in which a key sets three bits of one long. What it costs is the cache miss, so it gives up accuracy to stay small: at
 * 4 bits a key it passes 16% of the absent ones, where the eight bits of a split block would pass twice as many.
 */
public final class BlockedBloomFilter {
    /** Each of so many workers fills a filter of its own, since sharing one would pass its lines to and fro. */
    public static final int MAX_BUILDERS = 8;

    /** Odd, and unrelated to the factor of a packed table, so that the keys that pass do not crowd there. */
    private static final long FACTOR = 0xD6E8FEB86659FD93L;

    private static final int MIN_BITS_PER_KEY = 4;
    private static final int MAX_BITS_PER_KEY = 8;
    private static final int BATCHES_TRIED = 16;

    /** Slots of three bits, of which none is the sign. A look here is quicker than three shifts. */
    private static final long[] PATTERNS = new long[1024];

    static {
        SplittableRandom random = new SplittableRandom(0);
        for (int i = 0; i < PATTERNS.length; i++) {
            while (Long.bitCount(PATTERNS[i]) < 3) {
                PATTERNS[i] |= 1L << random.nextInt(Long.SIZE - 1);
            }
        }
    }

    private final MemorySegment slots;
    private final boolean isOwn;
    private final int slotBits;
    private final int width;

    private BlockedBloomFilter(long bytes, int width, Operation operation) {
        this.width = width;
        slots = operation.workers.fill(operation.spill().allocate(bytes), (byte) 0, 1);
        isOwn = operation.memory.isOwn();
        slotBits = Long.numberOfTrailingZeros(bytes / Long.BYTES);
    }

    /** The size that still stays in the cache beside the streams of a join. */
    public static long cachedBytes(Operation operation) {
        return operation.caches().level3() / 4;
    }

    /** The power of two that is nearest to the best size. */
    public static long bytesFor(long keys, Operation operation) {
        long best = Math.clamp(
                cachedBytes(operation), MIN_BITS_PER_KEY * keys / Byte.SIZE, MAX_BITS_PER_KEY * keys / Byte.SIZE);
        return Long.highestOneBit(Math.max(2 * Long.BYTES, best * 3 / 2));
    }

    /** Has the workers fill a filter with about {@code distinct} keys. */
    public static BlockedBloomFilter of(TupleSource keys, long distinct, Operation operation) {
        long bytes = bytesFor(distinct, operation);
        int workers = Math.clamp(
                operation.memory.available() / 8 / bytes,
                1,
                Math.min(operation.workers.countFor(keys.rows()), MAX_BUILDERS));
        BlockedBloomFilter all = new BlockedBloomFilter(bytes, keys.keyWidth(), operation);
        try (Operation step = operation.nested()) {
            BlockedBloomFilter[] parts = new BlockedBloomFilter[workers];
            step.workers.forEachChunk(keys.rows(), workers, (part, from, to) -> {
                parts[part] = part == 0 ? all : new BlockedBloomFilter(bytes, keys.keyWidth(), step);
                TupleSource.Reader reader = keys.open(step);
                step.workers.forEachBatch(
                        from, to, (first, count) -> parts[part].insert(reader.keys((int) first, count)));
            });
            step.workers.shareBatches(bytes / Long.BYTES, workers, (first, count) -> {
                for (int part = 1; part < workers; part++) {
                    all.include(parts[part], first, count);
                }
            });
        }
        return all;
    }

    private void insert(TupleBatch batch) {
        MemorySegment memory = Segments.asNative(slots);
        for (int i = 0; i < batch.size; i++) {
            long hash = Segments.read(batch.keys, width, (batch.firstKey + i) * width) * FACTOR;
            long slot = Bits.top(hash, slotBits);
            memory.setAtIndex(Segments.LONG, slot, memory.getAtIndex(Segments.LONG, slot) | patternOf(hash));
        }
    }

    private void include(BlockedBloomFilter other, long firstSlot, int count) {
        MemorySegment own = Segments.asNative(slots);
        MemorySegment others = Segments.asNative(other.slots);
        for (long slot = firstSlot; slot < firstSlot + count; slot++) {
            own.setAtIndex(
                    Segments.LONG, slot, own.getAtIndex(Segments.LONG, slot) | others.getAtIndex(Segments.LONG, slot));
        }
    }

    /** Goes by bits from the middle of the hash, below those that pick the slot. */
    private static long patternOf(long hash) {
        return PATTERNS[(int) (hash >>> 32) & (PATTERNS.length - 1)];
    }

    /** Writes for each key the bits that its slot lacks. The loop is so short that many cache misses overlap. */
    private void look(TupleBatch batch, long[] lacking) {
        MemorySegment keys = Segments.asNative(batch.keys);
        MemorySegment memory = Segments.asNative(slots);
        long base = Unchecked.base(memory, (long) Long.BYTES << slotBits, isOwn);
        int bits = slotBits;
        long first = batch.firstKey;
        boolean areLongs = width == Long.BYTES;

        for (int i = 0, count = batch.size; i < count; i++) {
            long hash = FACTOR
                    * (areLongs
                            ? keys.get(Segments.LONG, (first + i) * Long.BYTES)
                            : keys.get(Segments.INT, (first + i) * Integer.BYTES));
            lacking[i] = patternOf(hash) & ~Unchecked.getLong(memory, base, Bits.top(hash, bits) * Long.BYTES);
        }
    }

    /** Lists the keys that lack nothing, and returns their number. */
    private static int listPassing(long[] lacking, int count, int[] places) {
        int listed = 0;
        for (int i = 0; i < count; i++) {
            places[listed] = i;
            listed += (int) Bits.oneIfNegative(lacking[i] - 1);
        }
        return listed;
    }

    /** Returns the probe keys, less most of those that this filter rules out. */
    public TupleSource applyTo(TupleSource probe) {
        return new Passing(this, probe);
    }

    /** The share of the probe rows that pass, in a few batches from all over. */
    public double passRate(TupleSource probe, Operation operation) {
        TupleSource.Reader reader = applyTo(probe).open(operation);
        long tried = 0;
        long passed = 0;
        for (long batch = 0; batch < BATCHES_TRIED; batch++) {
            int first = (int) (batch * probe.rows() / BATCHES_TRIED);
            tried += Segments.batch(first, probe.rows());
            passed += reader.keys(first, Segments.batch(first, probe.rows())).size;
        }
        return (double) passed / tried;
    }

    private record Passing(BlockedBloomFilter filter, TupleSource input) implements TupleSource.Wrapper {
        @Override
        public Reader open(Operation operation) {
            Reader all = input.open(operation);
            long[] lacking = new long[Segments.BATCH];
            int[] places = new int[Segments.BATCH];
            TupleBatch kept = TupleBatch.allocate(rows(), keyWidth(), operation);
            return (fromRow, count, withPayloads) -> {
                TupleBatch batch = all.read(fromRow, count, withPayloads);
                filter.look(batch, lacking);
                return kept.pick(batch, places, listPassing(lacking, batch.size, places), keyWidth(), withPayloads);
            };
        }
    }
}
