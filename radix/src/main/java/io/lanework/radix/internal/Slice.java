package io.lanework.radix.internal;

import io.lanework.kernels.internal.work.Operation;

/** Consecutive rows of another source. */
record Slice(Source whole, int first, int rows) implements Source {
    @Override
    public int keyWidth() {
        return whole.keyWidth();
    }

    @Override
    public Reader open(Operation operation) {
        Reader reader = whole.open(operation);
        return new Reader() {
            @Override
            public Batch tuples(int fromRow, int count) {
                return reader.tuples(first + fromRow, count);
            }

            @Override
            public Batch keys(int fromRow, int count) {
                return reader.keys(first + fromRow, count);
            }
        };
    }
}
