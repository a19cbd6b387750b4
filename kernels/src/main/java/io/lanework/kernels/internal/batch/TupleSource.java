package io.lanework.kernels.internal.batch;

import io.lanework.kernels.internal.NativeWindow;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.scan.Scan;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;

/** Rows that workers read as tuples, a batch at a time. A source may compute its tuples, and may leave rows out. */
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
        return new SourceSlice(this, from, to - from);
    }

    /** Reads up to {@link Segments#BATCH} rows. The batch is valid until the next call. */
    interface Reader {
        TupleBatch tuples(int fromRow, int count);

        /** As {@link #tuples}, but the payloads may be missing. */
        default TupleBatch keys(int fromRow, int count) {
            return tuples(fromRow, count);
        }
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
            batch.payloads =
                    numbered ? operation.allocate((long) Segments.batch(0, rows()) * Integer.BYTES) : payloads.memory();
            return new Reader() {
                @Override
                public TupleBatch keys(int fromRow, int count) {
                    batch.firstKey = keys.read(fromRow, count);
                    batch.firstRow = fromRow;
                    batch.size = count;
                    return batch;
                }

                @Override
                public TupleBatch tuples(int fromRow, int count) {
                    if (numbered) {
                        Scan.of(Integer.BYTES).pick(count).sequence(fromRow, count, batch.payloads, 0);
                    } else {
                        batch.firstPayload = payloads.read(fromRow, count);
                    }
                    return keys(fromRow, count);
                }
            };
        }
    }
}
