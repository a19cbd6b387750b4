package io.lanework.hash.internal.scheme;

import io.lanework.hash.internal.Mixer;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A table whose inserts are not atomic. Its homes lie in stripes, and a key never leaves the stripe of its home. So workers
 * can share the table by sorting each batch by stripe, and inserting each part under a latch.
 */
abstract class StripedTable implements TableHandle {
    final int keyWidth;
    final int[] homes = new int[Segments.BATCH];
    private final Operation operation;
    private @Nullable KeySubset sorted;
    TableMemory table = TableMemory.NONE;
    private int homeCount;
    int stripeBits;

    StripedTable(int keyWidth, Operation operation) {
        this.keyWidth = keyWidth;
        this.operation = operation;
    }

    /** The bits of a stripe's size: {@code maxBits}, or fewer for so few homes that rounding up would waste much. */
    static int stripeBits(long wantedHomes, int maxBits) {
        return Math.clamp(Bitmap.bitsFor(wantedHomes) - 3, 3, maxBits);
    }

    /** The whole stripes for some homes, as far as an int can number their slots. */
    static int stripes(long wantedHomes, int bits) {
        return (int) (Math.min(wantedHomes, Integer.MAX_VALUE / 16 * 15) >>> bits) + 1;
    }

    final void use(TableMemory layout, int stripes, int bits) {
        table = layout;
        homeCount = stripes << bits;
        stripeBits = bits;
    }

    final void findHomes(MemorySegment keys, long first, int count) {
        Mixer.of(keyWidth).pick(count).homes(keys, first, count, table.seed, homeCount, homes);
    }

    /** A second hash, of which only the top bits are good. They have nothing to do with the home. */
    static long rehash(long key, long seed) {
        return (key ^ (key >>> 29) ^ seed) * (seed | 1);
    }

    final boolean exceedsCache() {
        return table.memory.byteSize() > operation.caches().level2();
    }

    final long keyAt(MemorySegment memory, long byteOffset) {
        return Segments.read(memory, keyWidth, byteOffset);
    }

    final void setKey(MemorySegment memory, long byteOffset, long key) {
        if (keyWidth == Integer.BYTES) {
            setInt(memory, byteOffset, (int) key);
        } else {
            Segments.asNative(memory).set(Segments.LONG, byteOffset, key);
        }
    }

    static int intAt(MemorySegment memory, long byteOffset) {
        return NativeMemory.getInt(Segments.asNative(memory), byteOffset);
    }

    static void setInt(MemorySegment memory, long byteOffset, int value) {
        NativeMemory.setInt(Segments.asNative(memory), byteOffset, value);
    }

    /** As {@link #insert}, while no other worker inserts into the stripes of these keys. */
    abstract int insertAlone(MemorySegment keys, long first, int count, int[] values);

    @Override
    public final int insert(MemorySegment keys, long first, int count, int[] values) {
        if (!table.isShared()) {
            return insertAlone(keys, first, count, values);
        }
        if (sorted == null) {
            sorted = new KeySubset(keyWidth, operation);
        }
        findHomes(keys, first, count);
        sorted.makeRoom(count);
        int[] latchOfEach = sorted.homes;
        int mask = table.latches.length - 1;
        for (int i = 0; i < count; i++) {
            latchOfEach[i] = (homes[i] >>> stripeBits) & mask;
        }
        int[] ends = sorted.sortBy(latchOfEach, count, mask + 1);
        int added = 0;
        int start = count == 0 ? 0 : latchOfEach[0]; // so that workers do not queue for one latch after another
        for (int turn = 0; turn <= mask; turn++) {
            int latch = (start + turn) & mask;
            sorted.select(ends, latch);
            sorted.gather(keys, first, values);
            int more;
            synchronized (table.latches[latch]) {
                more = insertAlone(sorted.keys, 0, sorted.size, sorted.values);
            }
            if (more == FULL) {
                return FULL;
            }
            added += more;
            sorted.scatter(values);
        }
        return added;
    }
}
