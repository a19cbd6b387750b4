package io.lanework.hash.internal.table;

import java.util.Arrays;

/**
 * The bits in which the {@link WideWords} of a table's keys differ. Ids such as "Customer#000012345" and dates are long, but
 * have few of those. While they fit in one word together, that word stands for the key exactly, and a lookup need not read
 * the stored key.
 */
final class VaryingBits {
    /** Each widening has all keys indexed again. */
    private static final int MAX_WIDENINGS = 16;

    /** A field is whole half bytes, which is where digits differ. */
    private static final int GRAIN = 4;

    /** The words of the first key. */
    private final long[] first;

    /** For each word, one run of bits outside of which all keys are like the first. */
    private final long[] fields;

    private int widenings;
    private int totalBits;

    VaryingBits(int words) {
        first = new long[words];
        fields = new long[words];
    }

    /** Whether it has seen keys, and their fields fit in a word. */
    boolean fit() {
        return widenings > 0 && !areTooMany();
    }

    boolean areTooMany() {
        return totalBits > Long.SIZE || widenings > MAX_WIDENINGS;
    }

    /**
     * Writes the fields of each key side by side, and returns whether no key differs from the first elsewhere.
     *
     * @param isZero as in {@link WideWords}
     */
    boolean pack(long[][] words, boolean[] isZero, int count, long[] packed) {
        Arrays.fill(packed, 0, count, 0);
        long outside = 0;
        for (int word = 0, at = 0; word < words.length; at += Long.bitCount(fields[word++])) {
            outside |= differences(words[word], isZero[word], count, first[word]) & ~fields[word];
            if (!isZero[word] && fields[word] != 0) {
                addField(words[word], count, fields[word], at, packed);
            }
        }
        return outside == 0;
    }

    private static void addField(long[] values, int count, long field, int at, long[] packed) {
        int lowest = Long.numberOfTrailingZeros(field);
        for (int i = 0; i < count; i++) {
            packed[i] |= (values[i] & field) >>> lowest << at;
        }
    }

    private static long differences(long[] values, boolean areZero, int count, long from) {
        long bits = areZero ? from : 0;
        for (int i = 0, end = areZero ? 0 : count; i < end; i++) {
            bits |= values[i] ^ from;
        }
        return bits;
    }

    /** Takes in some more keys. The packed words of all keys then change. */
    void widen(long[][] words, boolean[] isZero, int count) {
        totalBits = 0;
        for (int word = 0; word < words.length; word++) {
            first[word] = widenings > 0 || isZero[word] ? first[word] : words[word][0];
            long bits = fields[word] | differences(words[word], isZero[word], count, first[word]);
            long fromLowest = -1L << (Long.numberOfTrailingZeros(bits) & -GRAIN);
            long toHighest = -1L >>> (Long.numberOfLeadingZeros(bits) & -GRAIN);
            fields[word] = bits == 0 ? 0 : fromLowest & toHighest;
            totalBits += Long.bitCount(fields[word]);
        }
        widenings++;
    }
}
