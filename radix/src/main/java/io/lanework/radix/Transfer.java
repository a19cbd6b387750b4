package io.lanework.radix;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.NarrowValues;
import io.lanework.kernels.internal.column.NativeWindow;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.key.Tuples;
import java.lang.foreign.MemorySegment;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The checked arguments of a call that moves keys, and perhaps payloads or row ids, to the caller's segments. Booleans, bytes and shorts move
 * as ints.
 *
 * @param outPayloads takes the row ids if there are no {@code payloads}
 */
record Transfer(ColumnData keys, @Nullable ColumnData payloads, Output outKeys, Output outPayloads) {
    /** @param width the bytes of a value while it moves, or 0 if none does */
    private record Output(String name, ColumnType type, MemorySegment segment, int width) {
        static final Output NONE = new Output("", ColumnType.INT, MemorySegment.NULL, 0);

        static Output checked(
                String name, ColumnType type, MemorySegment segment, ColumnData keys, Operation operation) {
            MemorySegment used = Arguments.output(name, segment, 1, ColumnData.bytesFor(type, keys.size()));
            operation.workers.checkAccessible(name, used);
            keys.checkApart("keys", name, used);
            return new Output(name, type, used, Math.max(type.byteSize(), Integer.BYTES));
        }

        boolean isNarrow() {
            return type.byteSize() < Integer.BYTES;
        }

        /** The copies that it costs: narrow values need one on either side of the move. */
        int copies() {
            return isNarrow() ? 2 : segment.isNative() ? 0 : 1;
        }

        MemorySegment standIn(int rows, Operation operation) {
            return copies() == 0 ? segment : operation.memory.allocate((long) rows * width);
        }

        void deliver(MemorySegment standIn, Operation operation) {
            if (isNarrow()) {
                NarrowValues.convert(ColumnData.of(ColumnType.INT, standIn), type, segment, operation);
            } else {
                NativeWindow.deliver(standIn, segment);
            }
        }
    }

    static Transfer ofKeys(Column keys, MemorySegment outKeys, Operation operation) {
        ColumnData open = open("keys", keys, operation);
        return new Transfer(open, null, Output.checked("outKeys", open.type(), outKeys, open, operation), Output.NONE);
    }

    static Transfer withRows(Column keys, MemorySegment outKeys, MemorySegment outRows, Operation operation) {
        Transfer bare = ofKeys(keys, outKeys, operation);
        return bare.with(null, Output.checked("outRows", ColumnType.INT, outRows, bare.keys, operation));
    }

    static Transfer withPayloads(
            Column keys, Column payloads, MemorySegment outKeys, MemorySegment outPayloads, Operation operation) {
        Transfer bare = ofKeys(keys, outKeys, operation);
        ColumnData open = open("payloads", payloads, operation);
        if (open.size() != keys.size()) {
            throw new IllegalArgumentException("payloads has " + open.size() + " values, but there are " + keys.size()
                    + " keys; give one for each key");
        }
        Transfer transfer =
                bare.with(open, Output.checked("outPayloads", open.type(), outPayloads, bare.keys, operation));
        transfer.checkApart("payloads", open.values());
        return transfer;
    }

    private Transfer with(@Nullable ColumnData column, Output out) {
        Arguments.disjoint(out.name, out.segment, "outKeys", outKeys.segment);
        return new Transfer(keys, column, outKeys, out);
    }

    /** Opens a column that must have values of up to 8 bytes and no nulls. */
    static ColumnData open(String name, Column column, Operation operation) {
        ColumnData open = ColumnData.open(name, column, operation);
        if (open.type() == ColumnType.INT128 || open.type() == ColumnType.BINARY) {
            throw new IllegalArgumentException(
                    name + " has type " + open.type()
                            + ", but must have a fixed width of up to 8 bytes; move row ids instead, and pass them to Selections.take");
        }
        int nulls = open.nullCount();
        if (nulls > 0) {
            throw new IllegalArgumentException(name + " has " + nulls + " null rows, but must have none; remove them"
                    + " with Selections.filter, or move row ids instead and pass them to Selections.take");
        }
        return open;
    }

    /** Checks that no output overlaps a further input. */
    void checkApart(String name, MemorySegment input) {
        Arguments.disjoint(outKeys.name, outKeys.segment, name, input);
        Arguments.disjoint(outPayloads.name, outPayloads.segment, name, input);
    }

    /** Returns what {@code move} does, which fills native tuples and may borrow {@code copies} more of their size. */
    <T> T run(int copies, Operation operation, BiFunction<TupleSource, Tuples, T> move) {
        reserve(copies, operation);
        MemorySegment inKeys = NarrowValues.widened(keys, operation);
        Tuples in = payloads == null
                ? Tuples.ofKeys(inKeys, outKeys.width)
                : new Tuples(inKeys, outKeys.width, NarrowValues.widened(payloads, operation), outPayloads.width);
        Tuples out = new Tuples(
                outKeys.standIn(keys.size(), operation),
                outKeys.width,
                outPayloads.standIn(keys.size(), operation),
                outPayloads.width);
        T result = move.apply(new TupleSource.Stored(in, payloads == null && outPayloads.width > 0), out);
        outKeys.deliver(out.keys(), operation);
        outPayloads.deliver(out.payloads(), operation);
        return result;
    }

    private void reserve(int copies, Operation operation) {
        long rows = keys.size();
        long buffers =
                4 * Math.min(operation.caches().level2(), rows * (outKeys.width + outPayloads.width)) + (1 << 17);
        int rowBytes =
                (copies + outKeys.copies()) * outKeys.width + (copies + outPayloads.copies()) * outPayloads.width;
        operation.memory.reserve(rows * rowBytes + operation.workers.countFor(rows) * buffers);
    }
}
