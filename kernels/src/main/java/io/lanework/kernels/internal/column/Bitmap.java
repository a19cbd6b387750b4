package io.lanework.kernels.internal.column;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Inlining;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** A bitmap in Arrow's layout, low bit first, whose bit {@code offset} belongs to row 0. */
public record Bitmap(MemorySegment bytes, long offset) {
    private static final int WORDS_AT_ONCE = 128;

    /** A long whose low {@code count} bits are set, from 0 to 64. */
    public static long lowBits(int count) {
        return count == 0 ? 0 : -1L >>> (Long.SIZE - count);
    }

    /** The bits that an unsigned number takes. */
    public static int bitsFor(long value) {
        return Long.SIZE - Long.numberOfLeadingZeros(value);
    }

    /** Writes {@code filler} in place of each of the first {@code count} values whose bit in {@code present} is clear. */
    public static void fillNulls(long[] present, long[] values, int count, long filler) {
        for (int first = 0; first < count; first += Long.SIZE) {
            long nulls = ~present[first / Long.SIZE] & lowBits(Math.min(Long.SIZE, count - first));
            for (; nulls != 0; nulls &= nulls - 1) {
                values[first + Long.numberOfTrailingZeros(nulls)] = filler;
            }
        }
    }

    /** Counts the set bits of so many words. */
    public static int count(long[] words, int length) {
        Inlining.standAlone();
        int count = 0;
        for (int i = 0; i < length; i++) {
            count += Long.bitCount(words[i]);
        }
        return count;
    }

    /** Lists the set bits of some words, which are clear past {@code count}, and returns their number. */
    public static int list(long[] words, int count, int[] places) {
        Inlining.standAlone();
        int listed = 0;
        for (int first = 0; first < count; first += Long.SIZE) {
            for (long word = words[first / Long.SIZE]; word != 0; word &= word - 1) {
                places[listed++] = first + Long.numberOfTrailingZeros(word);
            }
        }
        return listed;
    }

    public boolean get(long row) {
        long bit = offset + row;
        byte eight = bytes.isNative()
                ? NativeMemory.getByte(Segments.asNative(bytes), bit >>> 3)
                : bytes.get(Segments.BYTE, bit >>> 3);
        return ((eight >> (bit & 7)) & 1) != 0;
    }

    /** Returns the bits of {@code count} rows, from 1 to 64, and reads no byte beyond them. */
    public long word(long firstRow, int count) {
        long first = (offset + firstRow) >>> 3;
        int shift = (int) (offset + firstRow) & 7;
        int length = (shift + count + 7) >>> 3;
        long word = 0;
        if (length >= Long.BYTES) {
            word = Segments.read(bytes, Long.BYTES, first);
        } else {
            for (int i = 0; i < length; i++) {
                word |= (bytes.get(Segments.BYTE, first + i) & 0xFFL) << (8 * i);
            }
        }
        word >>>= shift;
        if (length > Long.BYTES) {
            word |= (long) bytes.get(Segments.BYTE, first + Long.BYTES) << (Long.SIZE - shift);
        }
        return word & lowBits(count);
    }

    /** Copies the bits of a batch into words, as {@code Compaction} takes them, and returns how many are set. */
    public int read(long firstRow, int count, long[] words) {
        Inlining.standAlone();
        int whole = count >>> 6;
        long first = (offset + firstRow) >>> 3;
        int shift = (int) (offset + firstRow) & 7;
        Segments.copy(bytes, Segments.LONG, first, words, 0, whole); // one access suits every kind of segment
        if (shift > 0 && whole > 0) {
            for (int i = 0; i < whole - 1; i++) {
                words[i] = (words[i] >>> shift) | (words[i + 1] << (Long.SIZE - shift));
            }
            words[whole - 1] = word(firstRow + (whole - 1L) * Long.SIZE, Long.SIZE);
        }
        int set = 0;
        if (count % Long.SIZE > 0) {
            words[whole] = word(firstRow + (long) whole * Long.SIZE, count % Long.SIZE);
            set = Long.bitCount(words[whole]);
        }
        for (int i = 0; i < whole; i++) {
            set += Long.bitCount(words[i]);
        }
        return set;
    }

    /** As {@link #read}, but keeps only the bits that {@code words} has already. */
    public int intersect(long firstRow, int count, long[] words) {
        int set = 0;
        for (int i = 0; i < count; i += Long.SIZE) {
            words[i / Long.SIZE] &= word(firstRow + i, Math.min(Long.SIZE, count - i));
            set += Long.bitCount(words[i / Long.SIZE]);
        }
        return set;
    }

    /** The rows that are set in each of some bitmaps, in scratch memory if there are several. */
    public static Bitmap intersection(List<Bitmap> bitmaps, int rows, Operation operation) {
        if (bitmaps.size() == 1) {
            return bitmaps.getFirst();
        }
        MemorySegment out = operation.memory.allocate(Math.ceilDiv(rows, Long.SIZE) * (long) Long.BYTES);
        long[] words = new long[Segments.BATCH / Long.SIZE];
        operation.workers.forEachBatch(0, rows, (first, count) -> {
            readAll(bitmaps, first, count, words);
            Segments.copy(words, 0, out, Segments.LONG, first / Byte.SIZE, Math.ceilDiv(count, Long.SIZE));
        });
        return new Bitmap(out, 0);
    }

    /** As {@link #read}, for the rows that are set in each of some bitmaps. With none, that is all. */
    public static int readAll(List<Bitmap> bitmaps, long firstRow, int count, long[] words) {
        Inlining.standAlone();
        if (bitmaps.isEmpty()) {
            for (int first = 0; first < count; first += Long.SIZE) {
                words[first / Long.SIZE] = lowBits(Math.min(Long.SIZE, count - first));
            }
            return count;
        }
        int set = bitmaps.getFirst().read(firstRow, count, words);
        for (int i = 1; i < bitmaps.size() && set > 0; i++) {
            set = bitmaps.get(i).intersect(firstRow, count, words);
        }
        return set;
    }

    /** Counts the set bits of the rows from {@code from} up to {@code to}. */
    public long count(long from, long to) {
        Inlining.standAlone();
        long[] words = new long[Math.clamp(Math.ceilDiv(to - from, Long.SIZE), 0, WORDS_AT_ONCE)];
        long set = 0;
        for (long row = from; row < to; row += WORDS_AT_ONCE * Long.SIZE) {
            set += read(row, (int) Math.min(WORDS_AT_ONCE * Long.SIZE, to - row), words);
        }
        return set;
    }

    /** Returns the bits at up to 64 native int row ids. */
    public long gather(MemorySegment rows, long first, int count) {
        rows = Segments.asNative(rows);
        long word = 0;
        for (int i = 0; i < count; i++) {
            word |= (get(NativeMemory.getInt(rows, (first + i) * Integer.BYTES)) ? 1L : 0L) << i;
        }
        return word;
    }
}
