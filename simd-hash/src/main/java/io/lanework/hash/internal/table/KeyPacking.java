package io.lanework.hash.internal.table;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * How the columns of small keys share one word. A column's field holds a code of its value; and below that, if the column has had
 * nulls, a bit that is set for all others.
 */
final class KeyPacking {
    /** Each new packing has all keys indexed again. */
    private static final int MAX_REVISIONS = 16;

    /** Keys of up to so many bits get none to spare at first, so that their words are dense enough for an array. */
    private static final int TIGHT_BITS = 24;

    private static final int MAX_TIGHT_REVISIONS = 6;

    /** The bits of each column's code, some to spare included. */
    final int[] bits;

    final boolean[] nullable;

    private final int[] needed;
    private final int revisions;

    private KeyPacking(int[] needed, boolean[] nullable, int spare, int revisions) {
        this.needed = needed;
        this.nullable = nullable;
        this.revisions = revisions;
        bits = new int[needed.length];
        Arrays.setAll(bits, column -> Math.min(needed[column] + (spare + column) / needed.length, Long.SIZE - 1));
    }

    /** Has room for no key yet. */
    static KeyPacking empty(int columns) {
        return new KeyPacking(new int[columns], new boolean[columns], 0, 0);
    }

    /** Notes that a key has been stored whose code in a column takes so many bits. */
    void noteStored(int column, int codeBits) {
        needed[column] = Math.max(needed[column], codeBits);
    }

    /** Returns a packing with room for the stored keys and for some more, or null if there is none. */
    @Nullable
    KeyPacking widened(int[] codeBits, boolean[] hasNulls) {
        int[] wider = new int[bits.length];
        boolean[] withNulls = new boolean[bits.length];
        int spare = Long.SIZE;
        for (int column = 0; column < bits.length; column++) {
            wider[column] = Math.max(needed[column], codeBits[column]);
            withNulls[column] = nullable[column] || hasNulls[column];
            spare -= wider[column] + (withNulls[column] ? 1 : 0);
            if (wider[column] == Long.SIZE) {
                return null;
            }
        }
        boolean isTight = Long.SIZE - spare <= TIGHT_BITS && revisions < MAX_TIGHT_REVISIONS;
        return spare < 0 || revisions == MAX_REVISIONS
                ? null
                : new KeyPacking(wider, withNulls, isTight ? 0 : spare, revisions + 1);
    }
}
