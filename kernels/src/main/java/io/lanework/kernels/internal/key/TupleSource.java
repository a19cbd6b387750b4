package io.lanework.kernels.internal.key;

import io.lanework.kernels.internal.column.NativeWindow;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/** Rows that workers read as tuples of a key and a payload, a batch at a time. A source may compute its tuples, and may leave rows out. */
public interface TupleSource {
    int rows();

    int keyWidth();

    /** The most rows that {@link Reader#keys} takes. */
    default int keysAtOnce() {
        return Segments.BATCH;
    }

    /** Returns a reader for one worker. */
    Reader open(Operation operation);

    /** Returns the rows from {@code from} up to {@code to}, with the payloads that they have here. */
    default TupleSource slice(int from, int to) {
        return new Slice(this, from, to - from);
    }

    /** Reads up to {@link Segments#BATCH} rows. The batch is valid until the next call. */
    interface Reader {
        TupleBatch read(int fromRow, int count, boolean withPayloads);

        default TupleBatch tuples(int fromRow, int count) {
            return read(fromRow, count, true);
        }

        /** The payloads may be missing. */
        default TupleBatch keys(int fromRow, int count) {
            return read(fromRow, count, false);
        }
    }

    /** Copies the tuples of the rows from {@code from} up to {@code to} to the start of {@code out}, and returns how many there were. */
    static int copy(Reader reader, long from, long to, Tuples out, Operation operation) {
        int size = 0;
        for (long row = from; row < to; row += Segments.BATCH) {
            operation.checkCancelled();
            TupleBatch batch = reader.tuples((int) row, Segments.batch(row, to));
            Segments.copy(batch.keys, batch.firstKey, out.keys(), size, batch.size, out.keyWidth());
            Segments.copy(batch.payloads, batch.firstPayload, out.payloads(), size, batch.size, out.payloadWidth());
            size += batch.size;
        }
        return size;
    }

    /** Reads tuples where they lie. */
    static TupleSource of(Tuples tuples) {
        return new Stored(tuples, false);
    }

    /** Reads keys where they lie, with their row ids as payloads. */
    static TupleSource numbered(MemorySegment keys, int keyWidth) {
        return new Stored(Tuples.ofKeys(keys, keyWidth), true);
    }

    /** Tuples in any kind of memory. */
    record Stored(Tuples tuples, boolean numbered) implements TupleSource {
        @Override
        public int rows() {
            return (int) tuples.count();
        }

        @Override
        public int keyWidth() {
            return tuples.keyWidth();
        }

        /** The end of each batch interrupts the stream from memory, which a loop as quick as counting notices. */
        @Override
        public int keysAtOnce() {
            return tuples.keys().isNative() ? 4 * Segments.BATCH : Segments.BATCH;
        }

        @Override
        public Reader open(Operation operation) {
            NativeWindow keys = new NativeWindow(tuples.keys(), keyWidth(), operation);
            NativeWindow payloads = new NativeWindow(tuples.payloads(), tuples.payloadWidth(), operation);
            TupleBatch batch = new TupleBatch();
            batch.keys = keys.memory();
            batch.payloads = numbered
                    ? operation.memory.allocate((long) Segments.batch(0, rows()) * Integer.BYTES)
                    : payloads.memory();
            return (fromRow, count, withPayloads) -> {
                if (withPayloads && numbered) {
                    KeyBatch.sequence(fromRow, count, batch.payloads);
                } else if (withPayloads) {
                    batch.firstPayload = payloads.read(fromRow, count);
                }
                batch.firstKey = keys.read(fromRow, count);
                batch.firstRow = fromRow;
                batch.size = count;
                return batch;
            };
        }
    }

    /** A source that reads another, and has its rows and the width of its keys unless it says otherwise. */
    interface Wrapper extends TupleSource {
        TupleSource input();

        @Override
        default int rows() {
            return input().rows();
        }

        @Override
        default int keyWidth() {
            return input().keyWidth();
        }
    }

    /** Consecutive rows of another source. */
    record Slice(TupleSource input, int first, int rows) implements Wrapper {
        @Override
        public Reader open(Operation operation) {
            Reader reader = input.open(operation);
            return (fromRow, count, withPayloads) -> reader.read(first + fromRow, count, withPayloads);
        }
    }
}
