package io.lanework.radix.internal;

import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.Tuples;

/** Stores each tuple straight into the output. */
final class PlainWriter implements PartitionWriter {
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
    public void write(TupleBatch batch, int[] digits) {
        DigitKernel.claim(digits, batch.size, cursors, digits);
        ScatterKernel.of(out).pick(0).scatter(batch, digits, out);
    }
}
