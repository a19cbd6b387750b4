package io.lanework.radix.internal;

/** A list of buffered lines, and where in the output each belongs. */
final class Lines {
    /** The tuples in a line: they fill whole cache lines in each column of the output. */
    static final int TUPLES = 16;

    final int[] slots;
    final int[] targets;
    int count;

    /** What fetching the targets read. Nothing needs it, but C2 would drop loads whose values go nowhere. */
    int fetched;

    Lines(int most) {
        slots = new int[most];
        targets = new int[most];
    }

    void add(int slot, int target) {
        slots[count] = slot;
        targets[count++] = target;
    }
}
