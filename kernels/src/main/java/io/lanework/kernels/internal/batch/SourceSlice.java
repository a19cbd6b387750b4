package io.lanework.kernels.internal.batch;

import io.lanework.kernels.internal.work.Operation;

/** Consecutive rows of another source. */
record SourceSlice(TupleSource whole, int first, int rows) implements TupleSource {
    @Override
    public int keyWidth() {
        return whole.keyWidth();
    }

    @Override
    public Reader open(Operation operation) {
        Reader reader = whole.open(operation);
        return new Reader() {
            @Override
            public TupleBatch tuples(int fromRow, int count) {
                return reader.tuples(first + fromRow, count);
            }

            @Override
            public TupleBatch keys(int fromRow, int count) {
                return reader.keys(first + fromRow, count);
            }
        };
    }
}
