package io.lanework.kernels.internal.column;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One worker's arrays for turning a batch of booleans, bytes or shorts into ints and back, so that kernels need know only ints. */
public final class NarrowValues {
    public final int[] ints;
    private final byte[] bytes;
    private final short[] shorts;
    private final long[] words;
    private @Nullable KeyBatch coded;

    public NarrowValues(int maxRows) {
        ints = new int[maxRows];
        bytes = new byte[maxRows];
        shorts = new short[maxRows];
        words = new long[Math.ceilDiv(maxRows, Long.SIZE)];
    }

    /** Returns the values of a column of fixed width as kernels read them: a narrow one's as ints in scratch memory. */
    public static MemorySegment widened(ColumnData column, Operation operation) {
        return column.isNarrow()
                ? convert(column, ColumnType.INT, operation.memory.allocate(4L * column.size()), operation)
                        .values()
                : column.flat(operation).values();
    }

    /** Writes integers or booleans as another such type, with Java's casts, and returns them with their nulls. */
    public static ColumnData convert(ColumnData column, ColumnType type, MemorySegment out, Operation operation) {
        Workers workers = operation.workers;
        workers.forEachChunk(column.size(), workers.countFor(column.size()), (_, from, to) -> {
            KeyBatch batch = new KeyBatch(column.size());
            workers.forEachBatch(from, to, (first, count) -> {
                batch.selectFrom((int) first, count);
                batch.load(column);
                batch.store(type, out, first);
            });
        });
        return new ColumnData(type, column.size(), out, type.byteSize(), MemorySegment.NULL, column.validity());
    }

    /** Reads one byte or short from any kind of memory. */
    static int get(MemorySegment values, int width, long row) {
        if (values.isNative()) {
            return width == Byte.BYTES
                    ? NativeMemory.getByte(Segments.asNative(values), row)
                    : Segments.asNative(values).get(Segments.SHORT, 2 * row);
        }
        return width == Byte.BYTES ? values.get(Segments.BYTE, row) : values.get(Segments.SHORT, 2 * row);
    }

    /** Reads consecutive rows into {@link #ints}. */
    public void read(ColumnData column, long firstRow, int count) {
        if (!column.isFlat()) {
            coded().selectFrom((int) firstRow, count);
            gatherEntries(column);
            return;
        }
        switch (column.type()) {
            case BOOLEAN -> {
                column.bits().read(firstRow, count, words);
                for (int i = 0; i < count; i++) {
                    ints[i] = (int) (words[i >>> 6] >>> i) & 1;
                }
            }
            case BYTE -> {
                Segments.copy(column.values(), Segments.BYTE, firstRow, bytes, 0, count);
                for (int i = 0; i < count; i++) {
                    ints[i] = bytes[i];
                }
            }
            default -> {
                Segments.copy(column.values(), Segments.SHORT, 2 * firstRow, shorts, 0, count);
                for (int i = 0; i < count; i++) {
                    ints[i] = shorts[i];
                }
            }
        }
    }

    /** Reads the given rows into {@link #ints}, which may be the array that names them. */
    public void gather(ColumnData column, int[] rows, int count) {
        if (!column.isFlat()) {
            coded().select(rows, count);
            gatherEntries(column);
        } else if (column.type() == ColumnType.BOOLEAN) {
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

    private KeyBatch coded() {
        coded = coded == null ? new KeyBatch(ints.length) : coded;
        return coded;
    }

    private void gatherEntries(ColumnData dictionary) {
        KeyBatch entries = coded().atEntries(dictionary);
        gather(dictionary.entries(), entries.rows, entries.count);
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
                Segments.copy(bytes, 0, out, Segments.BYTE, firstRow / Byte.SIZE, length);
            }
            case BYTE -> {
                for (int i = 0; i < count; i++) {
                    bytes[i] = (byte) ints[i];
                }
                Segments.copy(bytes, 0, out, Segments.BYTE, firstRow, count);
            }
            default -> {
                for (int i = 0; i < count; i++) {
                    shorts[i] = (short) ints[i];
                }
                Segments.copy(shorts, 0, out, Segments.SHORT, 2 * firstRow, count);
            }
        }
    }
}
