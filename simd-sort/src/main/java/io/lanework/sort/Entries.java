package io.lanework.sort;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.sort.internal.RunCursor;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * An immutable view of keys, and perhaps of a payload for each that travels with it: what is sorted in place, and what a
 * merge reads and writes. It wraps the caller's memory, and neither copies nor owns it. Unlike a column, it has no nulls
 * and may have any length.
 */
public final class Entries {
    final ColumnType type;
    final MemorySegment keys;
    final MemorySegment payloads;

    /** The bytes of a payload; 0 if there are none. */
    final int payloadWidth;

    private Entries(ColumnType type, MemorySegment keys, MemorySegment payloads, int payloadWidth) {
        this.type = type;
        this.keys = keys;
        this.payloads = payloads;
        this.payloadWidth = payloadWidth;
    }

    private static Entries of(ColumnType type, MemorySegment keys) {
        Arguments.count("keys", keys, type.byteSize());
        return new Entries(type, keys, MemorySegment.NULL, 0);
    }

    /** {@return entries that wrap {@code keys}} */
    public static Entries of(int[] keys) {
        return ofInts(MemorySegment.ofArray(Objects.requireNonNull(keys, "keys")));
    }

    /** {@return entries that wrap {@code keys}} */
    public static Entries of(long[] keys) {
        return ofLongs(MemorySegment.ofArray(Objects.requireNonNull(keys, "keys")));
    }

    /** {@return entries that wrap {@code keys}} */
    public static Entries of(float[] keys) {
        return ofFloats(MemorySegment.ofArray(Objects.requireNonNull(keys, "keys")));
    }

    /** {@return entries that wrap {@code keys}} */
    public static Entries of(double[] keys) {
        return ofDoubles(MemorySegment.ofArray(Objects.requireNonNull(keys, "keys")));
    }

    /** {@return entries that wrap a segment of whole ints} */
    public static Entries ofInts(MemorySegment keys) {
        return of(ColumnType.INT, keys);
    }

    /** {@return entries that wrap a segment of whole longs} */
    public static Entries ofLongs(MemorySegment keys) {
        return of(ColumnType.LONG, keys);
    }

    /** {@return entries that wrap a segment of whole floats} */
    public static Entries ofFloats(MemorySegment keys) {
        return of(ColumnType.FLOAT, keys);
    }

    /** {@return entries that wrap a segment of whole doubles} */
    public static Entries ofDoubles(MemorySegment keys) {
        return of(ColumnType.DOUBLE, keys);
    }

    /** {@return these keys, each with the int at its index in {@code payloads}} */
    public Entries withPayloads(int[] payloads) {
        return withIntPayloads(MemorySegment.ofArray(Objects.requireNonNull(payloads, "payloads")));
    }

    /** {@return these keys, each with the long at its index in {@code payloads}} */
    public Entries withPayloads(long[] payloads) {
        return withLongPayloads(MemorySegment.ofArray(Objects.requireNonNull(payloads, "payloads")));
    }

    /** {@return these keys, each with 4 bytes of {@code payloads}, which must have exactly that size} */
    public Entries withIntPayloads(MemorySegment payloads) {
        return with(payloads, Integer.BYTES);
    }

    /** {@return these keys, each with 8 bytes of {@code payloads}, which must have exactly that size} */
    public Entries withLongPayloads(MemorySegment payloads) {
        return with(payloads, Long.BYTES);
    }

    private Entries with(MemorySegment others, int width) {
        Arguments.matching("payloads", others, width, size());
        return new Entries(type, keys, others, width);
    }

    /** {@return a view of {@code count} entries, from index {@code from} on} */
    public Entries slice(long from, long count) {
        Arguments.inRange("from", from, 0, size());
        Arguments.inRange("count", count, 0, size() - from);
        return new Entries(
                type,
                keys.asSlice(from * keyWidth(), count * keyWidth()),
                payloads.asSlice(from * payloadWidth, count * payloadWidth),
                payloadWidth);
    }

    /** {@return the number of keys} */
    public long size() {
        return keys.byteSize() / keyWidth();
    }

    int keyWidth() {
        return type.byteSize();
    }

    RunCursor asRun() {
        return new RunCursor(keys, payloads, 0, size());
    }

    /** Checks that this thread can write these entries. */
    void checkWritable(String keysName, String payloadsName) {
        Arguments.writable(keysName, keys);
        Arguments.writable(payloadsName, payloads);
        Arguments.disjoint(payloadsName, payloads, keysName, keys);
    }

    /** Checks that all workers can rearrange these entries. */
    static void open(Entries entries, Operation operation) {
        Objects.requireNonNull(entries, "entries").checkWritable("keys", "payloads");
        operation.workers.checkAccessible("keys", entries.keys);
        operation.workers.checkAccessible("payloads", entries.payloads);
    }

    /** Entries of the same shape can be merged. */
    String shape() {
        return type + " keys" + (payloadWidth == 0 ? "" : " with " + payloadWidth + "-byte payloads");
    }

    @Override
    public String toString() {
        return size() + " " + shape();
    }
}
