package io.lanework.radix;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.Arguments;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.batch.TupleSource;
import io.lanework.kernels.internal.batch.Tuples;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;

/**
 * The checked arguments of a call that moves keys, and perhaps payloads or row ids, to the caller's segments.
 *
 * @param payloadName what the caller knows the second output as
 */
record Transfer(ColumnData keys, TupleSource.Stored source, Tuples out, String payloadName) {
    static Transfer ofKeys(Column keys, MemorySegment outKeys, Operation operation) {
        ColumnData open = open("keys", keys, operation);
        MemorySegment out = output("outKeys", outKeys, open.width(), open, operation);
        TupleSource.Stored source = new TupleSource.Stored(Tuples.ofKeys(open.values(), open.width()), false);
        return new Transfer(open, source, Tuples.ofKeys(out, open.width()), "");
    }

    static Transfer withRows(Column keys, MemorySegment outKeys, MemorySegment outRows, Operation operation) {
        Transfer bare = ofKeys(keys, outKeys, operation);
        return bare.with(
                new TupleSource.Stored(bare.source.tuples(), true), "outRows", outRows, Integer.BYTES, operation);
    }

    static Transfer withPayloads(
            Column keys, Column payloads, MemorySegment outKeys, MemorySegment outPayloads, Operation operation) {
        Transfer bare = ofKeys(keys, outKeys, operation);
        ColumnData open = open("payloads", payloads, operation);
        Arguments.matching("payloads", open.values(), open.width(), keys.size());
        Tuples in = new Tuples(bare.keys.values(), bare.keys.width(), open.values(), open.width());
        Transfer transfer =
                bare.with(new TupleSource.Stored(in, false), "outPayloads", outPayloads, open.width(), operation);
        open.checkApart("payloads", "outKeys", transfer.out.keys());
        open.checkApart("payloads", "outPayloads", transfer.out.payloads());
        return transfer;
    }

    private Transfer with(
            TupleSource.Stored tuples, String name, MemorySegment segment, int width, Operation operation) {
        MemorySegment payloads = output(name, segment, width, keys, operation);
        Arguments.disjoint(name, payloads, "outKeys", out.keys());
        return new Transfer(keys, tuples, new Tuples(out.keys(), out.keyWidth(), payloads, width), name);
    }

    /** Opens a column that must have 4- or 8-byte values and no nulls. */
    static ColumnData open(String name, Column column, Operation operation) {
        ColumnData open = ColumnData.open(name, column, operation);
        if (open.type() == ColumnType.INT128 || open.type() == ColumnType.BINARY || open.isNarrow()) {
            throw new IllegalArgumentException(name + " has type " + open.type()
                    + ", but must have 4- or 8-byte values; move row ids instead, and pass them to Selections.take");
        }
        int nulls = open.nullCount();
        if (nulls > 0) {
            throw new IllegalArgumentException(name + " has " + nulls + " null rows, but must have none; remove them"
                    + " with Selections.filter, or move row ids instead and pass them to Selections.take");
        }
        return open;
    }

    private static MemorySegment output(
            String name, MemorySegment segment, int width, ColumnData keys, Operation operation) {
        MemorySegment out = Arguments.output(name, segment, width, keys.size());
        operation.workers.checkAccessible(name, out);
        keys.checkApart("keys", name, out);
        return out;
    }

    /** Checks that no output overlaps a further input. */
    void checkApart(String name, MemorySegment input) {
        Arguments.disjoint("outKeys", out.keys(), name, input);
        Arguments.disjoint(payloadName, out.payloads(), name, input);
    }

    /** Reserves scratch memory for so many copies of the output, and for each worker's buffers. */
    void reserve(int copies, Operation operation) {
        long bytes = out.keys().byteSize() + out.payloads().byteSize();
        long buffers = Math.min(4 * operation.caches().level2(), 4 * bytes) + (1 << 17);
        operation.memory.reserve(copies * bytes + operation.workers.countFor(out.count()) * buffers);
    }
}
