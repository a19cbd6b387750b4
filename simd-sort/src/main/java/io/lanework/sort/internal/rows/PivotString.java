package io.lanework.sort.internal.rows;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/** One worker's copy of a string that many others are compared with, a word at a time. */
final class PivotString {
    /** The prefix of a digit that skips nothing. No one may set it. */
    static final PivotString EMPTY = new PivotString();

    private long[] words = new long[1];
    private int length;

    /** Reads the eight bytes from {@code start} on, with zeros for those past the end of the data. */
    static long wordAt(MemorySegment data, long start) {
        if (start + Long.BYTES <= data.byteSize()) {
            return Segments.read(data, Long.BYTES, start);
        }
        long word = 0;
        for (long at = data.byteSize() - 1; at >= start; at--) {
            word = (word << Byte.SIZE) | Byte.toUnsignedLong(data.get(Segments.BYTE, at));
        }
        return word;
    }

    void set(MemorySegment string) {
        length = (int) string.byteSize();
        int count = length / Long.BYTES + 1;
        words = words.length < count ? new long[Math.max(count, 2 * words.length)] : words;
        for (int i = 0; i < count; i++) {
            words[i] = wordAt(string, (long) i * Long.BYTES);
        }
    }

    /** The first eight bytes, padded with zeros. */
    long firstWord() {
        return words[0];
    }

    int length() {
        return length;
    }

    void shortenTo(int bytes) {
        length = bytes;
    }

    /** Counts the first bytes that a string has in common with this one. */
    int commonBytes(MemorySegment data, long start, int bytes) {
        int most = Math.min(bytes, length);
        int at = decidingWord(data, start, most);
        long difference = wordAt(data, start + at) ^ words[at / Long.BYTES];
        return Math.min(most, at + Long.numberOfTrailingZeros(difference) / Byte.SIZE);
    }

    /** Returns a number that is negative, zero or positive as a string is less than this one, equal to it or greater. */
    long compare(MemorySegment data, long start, int bytes) {
        int most = Math.min(bytes, length);
        int at = decidingWord(data, start, most);
        long mask = Bitmap.lowBits(Byte.SIZE * Math.min(most - at, Long.BYTES));
        long own = Long.reverseBytes(wordAt(data, start + at) & mask);
        long pivot = Long.reverseBytes(words[at / Long.BYTES] & mask);
        return 2 * Bits.compare(own ^ Long.MIN_VALUE, pivot ^ Long.MIN_VALUE) + Integer.signum(bytes - length);
    }

    /** Returns the byte offset of the first word that differs, or of the last one that has some of {@code bytes} bytes. */
    private int decidingWord(MemorySegment data, long start, int bytes) {
        int at = 0;
        while (at < bytes - Long.BYTES && Segments.read(data, Long.BYTES, start + at) == words[at >>> 3]) {
            at += Long.BYTES;
        }
        return at;
    }
}
