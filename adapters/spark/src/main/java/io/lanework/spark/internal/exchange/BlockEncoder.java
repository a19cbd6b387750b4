package io.lanework.spark.internal.exchange;

import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.BitWriter;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/** Writes one {@link ShuffleBlock} after another into the same array. */
final class BlockEncoder {
    private byte[] block = {};
    private MemorySegment out = MemorySegment.ofArray(block);
    private int end;
    private long[] longs = {};
    private int[] ints = {};

    /** Takes at least one row of flat columns, whose strings have long offsets. The result is valid until the next call. */
    UnsafeRow encode(BatchData rows, int first, int count, int partition, long checksum) {
        if (longs.length <= count) {
            longs = new long[2 * count];
            ints = new int[2 * count];
        }
        end = 0;
        end = reserve(ShuffleBlock.COLUMN_STARTS + (long) Integer.BYTES * rows.columnCount());
        out.set(ValueLayout.JAVA_LONG_UNALIGNED, ShuffleBlock.CHECKSUM, checksum);
        out.set(ValueLayout.JAVA_INT_UNALIGNED, ShuffleBlock.PARTITION, partition);
        out.set(ValueLayout.JAVA_INT_UNALIGNED, ShuffleBlock.ROWS, count);
        for (int i = 0; i < rows.columnCount(); i++) {
            out.set(ValueLayout.JAVA_INT_UNALIGNED, ShuffleBlock.COLUMN_STARTS + (long) Integer.BYTES * i, end);
            write(rows.data().get(i).slice(first, count));
        }
        int padded = reserve(Long.BYTES + (-end & (Long.BYTES - 1)));
        Arrays.fill(block, end, padded, (byte) 0);
        UnsafeRow row = new UnsafeRow(1);
        row.pointTo(block, padded);
        return row;
    }

    private void write(ColumnData column) {
        int count = column.size();
        boolean hasNulls = column.nullCount() > 0;
        reserve(1);
        block[end++] = (byte) (hasNulls ? 1 : 0);
        if (hasNulls) {
            writeBits(column.validity(), count);
        }
        switch (column.type()) {
            case BOOLEAN -> writeBits(column.bits(), count);
            case LONG -> {
                MemorySegment.copy(column.values(), ValueLayout.JAVA_LONG_UNALIGNED, 0, longs, 0, count);
                writePacked(count);
            }
            case INT -> {
                MemorySegment.copy(column.values(), ValueLayout.JAVA_INT_UNALIGNED, 0, ints, 0, count);
                for (int i = 0; i < count; i++) {
                    longs[i] = ints[i];
                }
                writePacked(count);
            }
            case BINARY -> {
                MemorySegment.copy(column.values(), ValueLayout.JAVA_LONG_UNALIGNED, 0, longs, 0, count + 1);
                MemorySegment strings = column.data().asSlice(longs[0], longs[count] - longs[0]);
                for (int i = 0; i < count; i++) {
                    longs[i] = longs[i + 1] - longs[i];
                }
                writePacked(count);
                writeBytes(strings);
            }
            default -> writeBytes(column.values());
        }
    }

    private void writeBits(@Nullable Bitmap bits, int count) {
        int next = reserve(Math.ceilDiv(count, Byte.SIZE));
        new BitWriter(out, (long) end * Byte.SIZE).append(bits, count).finish();
        end = next;
    }

    private void writePacked(int count) {
        reserve(PackedInts.HEADER_BYTES + (count + 1L) * Long.BYTES);
        end = PackedInts.write(longs, count, block, end);
    }

    private void writeBytes(MemorySegment bytes) {
        int next = reserve(bytes.byteSize());
        MemorySegment.copy(bytes, ValueLayout.JAVA_BYTE, 0, block, end, next - end);
        end = next;
    }

    /** Makes room for so many more bytes, and returns where they would end. */
    private int reserve(long bytes) {
        int needed = Math.toIntExact(end + bytes);
        if (needed > block.length) {
            block = Arrays.copyOf(block, Math.max(needed, (int) Math.min(2L * block.length, Integer.MAX_VALUE / 2)));
            out = MemorySegment.ofArray(block);
        }
        return needed;
    }
}
