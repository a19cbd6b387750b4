package io.lanework.kernels.internal.column;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Function;

/** One worker's arrays for turning a batch of booleans, bytes or shorts into ints and back, so that kernels need know only ints. */
public final class NarrowValues {
    public final int[] ints;
    private final byte[] bytes;
    private final short[] shorts;
    private final long[] words;

    public NarrowValues(int maxRows) {
        ints = new int[maxRows];
        bytes = new byte[maxRows];
        shorts = new short[maxRows];
        words = new long[Math.ceilDiv(maxRows, Long.SIZE)];
    }

    /** Returns the values of a column of fixed width as kernels read them: a narrow one's as ints in scratch memory. */
    public static MemorySegment widened(ColumnData column, Operation operation) {
        if (!column.isNarrow()) {
            return column.values();
        }
        MemorySegment out = operation.memory.allocate((long) column.size() * Integer.BYTES);
        forEachBatch(column.size(), operation, batch -> (first, count) -> {
            batch.read(column, first, count);
            MemorySegment.copy(batch.ints, 0, out, Segments.INT, first * Integer.BYTES, count);
        });
        return out;
    }

    /** Undoes {@link #widened}. */
    public static void narrow(MemorySegment ints, ColumnType type, MemorySegment out, Operation operation) {
        forEachBatch(ints.byteSize() / Integer.BYTES, operation, batch -> (first, count) -> {
            MemorySegment.copy(ints, Segments.INT, first * Integer.BYTES, batch.ints, 0, count);
            batch.write(type, count, out, first);
        });
    }

    private static void forEachBatch(
            long rows, Operation operation, Function<NarrowValues, Workers.BatchTask> newTask) {
        Workers workers = operation.workers;
        workers.forEachChunk(
                rows,
                workers.countFor(rows),
                (_, from, to) ->
                        workers.forEachBatch(from, to, newTask.apply(new NarrowValues(Segments.batch(from, to)))));
    }

    /** Reads one byte or short from any kind of memory. */
    static int get(MemorySegment values, int width, long row) {
        if (values.isNative()) {
            return width == Byte.BYTES
                    ? Segments.asNative(values).get(Segments.BYTE, row)
                    : Segments.asNative(values).get(Segments.SHORT, 2 * row);
        }
        return width == Byte.BYTES ? values.get(Segments.BYTE, row) : values.get(Segments.SHORT, 2 * row);
    }

    /** Reads consecutive rows into {@link #ints}. */
    public void read(ColumnData column, long firstRow, int count) {
        switch (column.type()) {
            case BOOLEAN -> {
                column.bits().read(firstRow, count, words);
                for (int i = 0; i < count; i++) {
                    ints[i] = (int) (words[i >>> 6] >>> i) & 1;
                }
            }
            case BYTE -> {
                MemorySegment.copy(column.values(), Segments.BYTE, firstRow, bytes, 0, count);
                for (int i = 0; i < count; i++) {
                    ints[i] = bytes[i];
                }
            }
            default -> {
                MemorySegment.copy(column.values(), Segments.SHORT, 2 * firstRow, shorts, 0, count);
                for (int i = 0; i < count; i++) {
                    ints[i] = shorts[i];
                }
            }
        }
    }

    /** Reads the given rows into {@link #ints}, which may be the array that names them. */
    public void gather(ColumnData column, int[] rows, int count) {
        if (column.type() == ColumnType.BOOLEAN) {
            Bitmap bits = column.bits();
            for (int i = 0; i < count; i++) {
                ints[i] = bits.get(rows[i]) ? 1 : 0;
            }
        } else {
            for (int i = 0; i < count; i++) {
                ints[i] = get(column.values(), column.width(), rows[i]);
            }
        }
    }

    /** Writes {@link #ints} to any kind of memory. For booleans, {@code firstRow} is a multiple of 8. */
    public void write(ColumnType type, int count, MemorySegment out, long firstRow) {
        switch (type) {
            case BOOLEAN -> {
                int length = Math.ceilDiv(count, Byte.SIZE);
                Arrays.fill(bytes, 0, length, (byte) 0);
                for (int i = 0; i < count; i++) {
                    bytes[i >>> 3] |= (byte) ((ints[i] & 1) << (i & 7));
                }
                MemorySegment.copy(bytes, 0, out, Segments.BYTE, firstRow / Byte.SIZE, length);
            }
            case BYTE -> {
                for (int i = 0; i < count; i++) {
                    bytes[i] = (byte) ints[i];
                }
                MemorySegment.copy(bytes, 0, out, Segments.BYTE, firstRow, count);
            }
            default -> {
                for (int i = 0; i < count; i++) {
                    shorts[i] = (short) ints[i];
                }
                MemorySegment.copy(shorts, 0, out, Segments.SHORT, 2 * firstRow, count);
            }
        }
    }
}
