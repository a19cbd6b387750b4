package io.lanework.hash.internal.scheme;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/**
 * The concise table of Barber et al.: a sparse bitmap of homes, over a dense array with an entry for each bit that is set.
 * A word holds 32 bits, inverted, and above them the number of entries before it. The one key in sixteen whose home
 * another has taken goes to a small linear table.
 *
 * <p>The counts must be known before the first entry is written, so this scheme needs a survey.
 */
final class ConciseTable extends StripedTable {
    private static final int HOMES_PER_KEY = 8;
    private static final int STRIPE_BITS = 8;
    private static final int TAKEN_BY_ANOTHER = -2;

    private final int entryBytes;
    private final LinearTable overflow;
    private final KeySubset overflowed;
    private final int[] outcomes = new int[Segments.BATCH];
    private MemorySegment entries = MemorySegment.NULL;

    ConciseTable(int keyWidth, Operation operation) {
        super(keyWidth, operation);
        entryBytes = keyWidth + Integer.BYTES;
        overflow = new LinearTable(keyWidth, operation);
        overflowed = new KeySubset(keyWidth, operation);
    }

    private static long bitmapBytes(long keys) {
        return ((long) stripes(keys * HOMES_PER_KEY, STRIPE_BITS) << STRIPE_BITS) / Integer.SIZE * Long.BYTES;
    }

    /** Twice the keys that are expected to collide. A linear table has slots for 2.5 times as many again. */
    private static long overflowKeys(long keys) {
        return 64 + (long) ((double) keys * keys / (bitmapBytes(keys) * 4));
    }

    /** The bitmap, the overflow table, and the entries. Entry 0 stays empty, and stands for every bit that is not set. */
    static long bytesFor(long keys, int keyWidth) {
        long entryBytes = ((keys + 1) * (keyWidth + Integer.BYTES) + 7) & -8;
        return bitmapBytes(keys) + LinearTable.bytesFor(overflowKeys(keys), keyWidth) + entryBytes;
    }

    /** Writes the running counts, and returns whether there is an entry for each bit. */
    static boolean countBits(TableMemory table, Operation operation) {
        long[] entry = {1};
        operation.workers.forEachBatch(0, bitmapBytes(table.capacity) / Long.BYTES, (first, count) -> {
            for (long word = first * Long.BYTES; word < (first + count) * Long.BYTES; word += Long.BYTES) {
                setInt(table.memory, word + 4, (int) entry[0]);
                entry[0] += Integer.bitCount(~intAt(table.memory, word));
            }
        });
        return entry[0] - 1 <= table.capacity;
    }

    @Override
    public void use(TableMemory layout) {
        use(layout, stripes(layout.capacity * HOMES_PER_KEY, STRIPE_BITS), STRIPE_BITS);
        long bitmapBytes = bitmapBytes(layout.capacity);
        long overflowBytes = LinearTable.bytesFor(overflowKeys(layout.capacity), keyWidth);
        overflow.use(layout.memory.asSlice(bitmapBytes, overflowBytes), ~layout.seed, false);
        entries = layout.memory.asSlice(bitmapBytes + overflowBytes);
    }

    /** Replaces each home by its entry. */
    private void rank(int count) {
        MemorySegment bitmap = Segments.asNative(table.memory);
        for (int i = 0; i < count; i++) {
            long word = NativeMemory.getLong(bitmap, (long) (homes[i] >>> 5) * Long.BYTES);
            int upToHome = ~(int) word << ~homes[i];
            homes[i] = ((int) (word >>> Integer.SIZE) + Integer.bitCount(upToHome) - 1) & Bits.maskIfNegative(upToHome);
        }
    }

    @Override
    public boolean find(MemorySegment keys, long first, int count, int[] values) {
        findHomes(keys, first, count);
        rank(count);
        readEntries(keys, first, count, values);
        if (overflowed.selectAtMost(values, count, TAKEN_BY_ANOTHER)) {
            overflowed.findIn(overflow, keys, first, values);
        }
        return Bits.areNonNegative(values, count);
    }

    private void readEntries(MemorySegment keys, long first, int count, int[] values) {
        MemorySegment dense = entries;
        for (int i = 0; i < count; i++) {
            long entry = (long) homes[i] * entryBytes;
            long difference = keyAt(dense, entry) ^ keyAt(keys, (first + i) * keyWidth);
            int value = intAt(dense, entry + keyWidth);
            int another = (int) Bits.maskIfNegative(difference | -difference) & Bits.maskIfNegative(~value);
            values[i] = (value & ~another) | (TAKEN_BY_ANOTHER & another);
        }
    }

    @Override
    int insertAlone(MemorySegment keys, long first, int count, int[] values) {
        findHomes(keys, first, count);
        if (table.surveying) {
            setBits(count);
            return count;
        }
        rank(count);
        int added = writeEntries(keys, first, count, values);
        return overflowed.selectAtMost(outcomes, count, TAKEN_BY_ANOTHER) ? spill(keys, first, values, added) : added;
    }

    /** Inserts the overflowed keys, no more at once than there is room for, since a full linear table would not say so. */
    private int spill(MemorySegment keys, long first, int[] values, int added) {
        overflowed.gather(keys, first, values);
        synchronized (table.handedOut) {
            for (int done = 0; done < overflowed.size; ) {
                long room = 2 * overflowKeys(table.capacity) - table.handedOut.get();
                if (room <= 0) {
                    return FULL;
                }
                int size = (int) Math.min(room, overflowed.size - done);
                System.arraycopy(overflowed.values, done, outcomes, 0, size);
                int more = overflow.insert(overflowed.keys, done, size, outcomes);
                System.arraycopy(outcomes, 0, overflowed.values, done, size);
                table.handedOut.addAndGet(more);
                added += more;
                done += size;
            }
        }
        overflowed.scatter(values);
        return added;
    }

    private void setBits(int count) {
        for (int i = 0; i < count; i++) {
            long word = (long) (homes[i] >>> 5) * Long.BYTES;
            setInt(table.memory, word, intAt(table.memory, word) & ~(1 << homes[i]));
        }
    }

    private int writeEntries(MemorySegment keys, long first, int count, int[] values) {
        int added = 0;
        for (int i = 0; i < count; i++) {
            long entry = (long) homes[i] * entryBytes;
            long key = keyAt(keys, (first + i) * keyWidth);
            int present = intAt(entries, entry + keyWidth);
            outcomes[i] = 0;
            if (present < 0) {
                setKey(entries, entry, key);
                setInt(entries, entry + keyWidth, values[i]);
                added++;
            } else if (keyAt(entries, entry) == key) {
                values[i] = present;
            } else {
                outcomes[i] = TAKEN_BY_ANOTHER;
            }
        }
        return added;
    }
}
