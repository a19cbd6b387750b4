package io.lanework.radix.internal;

/** Stores each tuple straight into the output. */
final class PlainWriter implements Writer {
    private final Tuples out;
    private int[] cursors = {};

    PlainWriter(Tuples out) {
        this.out = out;
    }

    @Override
    public void begin(int[] cursors) {
        this.cursors = cursors;
    }

    @Override
    public void write(Batch batch, int[] digits) {
        claimPlaces(digits, batch.size, cursors);
        ScatterKernel.of(out).pick(0).scatter(batch, digits, out);
    }

    /** Replaces each digit with its partition's cursor, and advances that. */
    static void claimPlaces(int[] digits, int count, int[] cursors) {
        for (int i = 0; i < count; i++) {
            digits[i] = cursors[digits[i]]++;
        }
    }
}
