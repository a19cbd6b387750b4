// #variants words=2,3
package io.lanework.hash.internal.scheme;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Prefetch;
import io.lanework.kernels.internal.jit.Unchecked;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/** A handle on an {@link InlineFormat} table, for keys of $words$ words. */
final class InlineTable$words$ implements TableHandle {
    private static final long KEY_BYTES = $words$ * Long.BYTES;
    private static final int SLOTS = (int) (InlineFormat.VALUES / KEY_BYTES);
    private static final int EMPTY = -1;

    /** Another thread is writing the slot's key. */
    private static final int LATCHED = -2;

    private static final VarHandle INT =
            ValueLayout.JAVA_INT.withOrder(Segments.ORDER).varHandle();

    private final long cacheBytes;

    // For the keys that have yet to be found: the bucket to look in, and their place in the batch.
    private final int[] buckets = new int[Segments.BATCH];
    private final int[] places = new int[Segments.BATCH];

    private final int[] misses = new int[Segments.BATCH];

    /** For each key of the batch, its bit in the filters. */
    private final int[] tags = new int[Segments.BATCH];

    private TableMemory table = TableMemory.NONE;
    private int bucketCount;

    InlineTable$words$(Operation operation) {
        cacheBytes = operation.caches().level2();
    }

    @Override
    public void use(TableMemory layout) {
        table = layout;
        bucketCount = (int) (layout.memory.byteSize() / BucketKernel.BYTES);
    }

    private void findHomes(MemorySegment keys, long first, int count) {
        $standAlone();
        keys = Segments.asNative(keys);
        for (int i = 0; i < count; i++) {
            long hash = table.seed;
            // #for word<$words$
            hash = (hash ^ (hash >>> 29) ^ NativeMemory.getLong(keys, (first + i) * KEY_BYTES + 8 * $word$))
                    * 0xBF58476D1CE4E5B9L;
            // #end
            hash = (hash ^ (hash >>> 32)) * PackedTable.FACTOR;
            buckets[i] = (int) (((hash >>> 32) * bucketCount) >>> 32);
            tags[i] = 1 << (hash >>> 27);
            places[i] = i;
        }
    }

    private void fetch(int count) {
        if (table.memory.byteSize() > cacheBytes) {
            Prefetch.slots(table.memory, buckets, count, BucketKernel.BYTES, 0);
        }
    }

    /** Is 0 if the key at one offset equals that at the other. */
    private static long difference(MemorySegment memory, long slot, MemorySegment keys, long key) {
        long difference = 0;
        // #for word<$words$
        difference |= memory.get(Segments.LONG, slot + 8 * $word$) ^ keys.get(Segments.LONG, key + 8 * $word$);
        // #end
        return difference;
    }

    @Override
    public boolean find(MemorySegment keys, long first, int count, int[] values) {
        findHomes(keys, first, count);
        for (int open = count; open > 0; open = keepMovedOn(open, values)) {
            fetch(open);
            compare(keys, first, open, values);
        }
        return Bits.areNonNegative(values, count);
    }

    /** Looks in one bucket for each open key, without a branch. */
    private void compare(MemorySegment keys, long first, int open, int[] values) {
        $standAlone();
        keys = Segments.asNative(keys);
        MemorySegment memory = Segments.asNative(table.memory);
        long base = Unchecked.base(memory, (long) bucketCount * BucketKernel.BYTES, table.isOwn);
        for (int j = 0; j < open; j++) {
            int i = places[j];
            long bucket = Integer.toUnsignedLong(buckets[j]) * BucketKernel.BYTES;
            // #for word<$words$
            long word$word$ = NativeMemory.getLong(keys, (first + i) * KEY_BYTES + 8 * $word$);
            // #end
            int value = EMPTY;
            // #for slot<3
            if ($slot$ < SLOTS) {
                long difference = 0;
                // #for word<$words$
                difference |= word$word$ ^ Unchecked.getLong(memory, base, bucket + $slot$ * KEY_BYTES + 8 * $word$);
                // #end
                value &= Unchecked.getInt(memory, base, bucket + InlineFormat.VALUES + 4L * $slot$)
                        | (int) Bits.maskIfNegative(difference | -difference);
            }
            // #end
            values[i] = value;
        }
    }

    /** Keeps the open keys that were not found and may have moved on, and returns their number. */
    private int keepMovedOn(int open, int[] values) {
        int missed = 0;
        for (int j = 0; j < open; j++) {
            misses[missed] = j;
            missed += Bits.oneIfNegative(values[places[j]]);
        }
        MemorySegment memory = Segments.asNative(table.memory);
        int listed = 0;
        for (int miss = 0; miss < missed; miss++) {
            int i = places[misses[miss]];
            int bucket = buckets[misses[miss]];
            int movedOn =
                    tags[i] & ~NativeMemory.getInt(memory, (long) bucket * BucketKernel.BYTES + InlineFormat.FILTER);
            places[listed] = i;
            buckets[listed] = next(bucket);
            listed += Bits.oneIfNegative(movedOn | -movedOn);
        }
        return listed;
    }

    private int next(int bucket) {
        return (bucket + 1) & Bits.maskIfNegative(bucket + 1 - bucketCount);
    }

    @Override
    public int insert(MemorySegment keys, long first, int count, int[] values) {
        findHomes(keys, first, count);
        fetch(count);
        int added = 0;
        for (int i = 0; i < count; i++) {
            added += insertOne(keys, (first + i) * KEY_BYTES, i, values) ? 1 : 0;
        }
        return added;
    }

    /** A key never changes once its value is there, so only an empty slot needs a latch. */
    private boolean insertOne(MemorySegment keys, long key, int i, int[] values) {
        keys = Segments.asNative(keys);
        MemorySegment memory = Segments.asNative(table.memory);
        int bucket = buckets[i];
        for (int slot = 0; ; ) {
            long line = (long) bucket * BucketKernel.BYTES;
            long valueOffset = line + InlineFormat.VALUES + 4L * slot;
            int value = (int) INT.getAcquire(memory, valueOffset);
            if (value == EMPTY && INT.compareAndSet(memory, valueOffset, EMPTY, LATCHED)) {
                // #for word<$words$
                memory.set(
                        Segments.LONG,
                        line + slot * KEY_BYTES + 8 * $word$,
                        NativeMemory.getLong(keys, key + 8 * $word$));
                // #end
                INT.setRelease(memory, valueOffset, values[i]);
                return true;
            }
            if (value >= 0 && difference(memory, line + slot * KEY_BYTES, keys, key) == 0) {
                values[i] = value;
                return false;
            }
            if (value >= 0 && ++slot == SLOTS) {
                int _ = (int) INT.getAndBitwiseAnd(memory, line + InlineFormat.FILTER, ~tags[i]);
                bucket = next(bucket);
                slot = 0;
            }
        }
    }
}
