package io.lanework.spark.internal.exchange;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.BitWriter;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.batch.ColumnAsVector;
import io.lanework.spark.internal.batch.Cursor;
import io.lanework.spark.internal.batch.SparkTypes;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.Iterator;

/** Turns {@link ShuffleBlock}s into batches. It joins small ones, and decodes a column only once that is asked for. */
public record BlockReader(List<DataType> types)
        implements Function1<Iterator<InternalRow>, Iterator<ColumnarBatch>>, Serializable {
    /** A batch takes no further block once it has this many rows, or bytes. */
    private static final int ENOUGH_ROWS = 3072;

    private static final int ENOUGH_BYTES = 1 << 18;

    public Iterator<ColumnarBatch> read(InternalRow[] blocks) {
        return apply(Scala.seq(Arrays.asList(blocks)).iterator());
    }

    @Override
    public Iterator<ColumnarBatch> apply(Iterator<InternalRow> input) {
        return new Cursor<ColumnarBatch>() {
            @Override
            protected @Nullable ColumnarBatch advance() {
                List<byte[]> blocks = new ArrayList<>();
                int rows = 0;
                for (long bytes = 0; rows < ENOUGH_ROWS && bytes < ENOUGH_BYTES && input.hasNext(); ) {
                    blocks.add(
                            ((UnsafeRow) input.next()).copy().getBytes()); // Spark reads the next into the same array
                    rows += intAt(blocks.getLast(), ShuffleBlock.ROWS);
                    bytes += blocks.getLast().length;
                }
                return rows == 0 ? null : batch(blocks, rows);
            }
        }.toScala();
    }

    private ColumnarBatch batch(List<byte[]> blocks, int rows) {
        return ColumnAsVector.batch(types, rows, i -> new Decoder(blocks, i).column(SparkTypes.of(types.get(i)), rows));
    }

    private static int intAt(byte[] block, int offset) {
        return ByteBuffer.wrap(block).order(ByteOrder.LITTLE_ENDIAN).getInt(offset);
    }

    /** Reads one column of some blocks, a part at a time. */
    private static final class Decoder {
        private final List<byte[]> blocks;
        private final int[] counts;

        /** Where the next part starts in each block. */
        private final int[] positions;

        Decoder(List<byte[]> blocks, int column) {
            this.blocks = blocks;
            counts = new int[blocks.size()];
            positions = new int[blocks.size()];
            for (int i = 0; i < counts.length; i++) {
                counts[i] = intAt(blocks.get(i), ShuffleBlock.ROWS);
                positions[i] = intAt(blocks.get(i), ShuffleBlock.COLUMN_STARTS + Integer.BYTES * column);
            }
        }

        Column column(ColumnType type, int rows) {
            boolean[] hasNulls = new boolean[counts.length];
            boolean anyNulls = false;
            for (int i = 0; i < counts.length; i++) {
                hasNulls[i] = blocks.get(i)[positions[i]++] != 0;
                anyNulls |= hasNulls[i];
            }
            MemorySegment validity = anyNulls ? bits(rows, block -> hasNulls[block]) : null;
            Column values = switch (type) {
                case BOOLEAN -> Column.ofBooleans(bits(rows, _ -> true), 0, rows);
                case LONG -> Column.of(packed(rows));
                case INT -> Column.of(narrow(packed(rows)));
                case BINARY -> strings(packed(rows));
                default -> ColumnData.of(type, rows, bytes(row -> row * type.byteSize()));
            };
            return validity == null ? values : values.withValidity(validity, 0);
        }

        /** A block that lacks them has only ones. */
        private MemorySegment bits(int rows, IntPredicate hasBits) {
            MemorySegment bits = MemorySegment.ofArray(new long[Math.ceilDiv(rows, Long.SIZE)]);
            BitWriter writer = new BitWriter(bits, 0);
            for (int i = 0; i < counts.length; i++) {
                boolean has = hasBits.test(i);
                writer.append(
                        has ? new Bitmap(MemorySegment.ofArray(blocks.get(i)), (long) positions[i] * Byte.SIZE) : null,
                        counts[i]);
                positions[i] += has ? Math.ceilDiv(counts[i], Byte.SIZE) : 0;
            }
            writer.finish();
            return bits;
        }

        private long[] packed(int rows) {
            long[] values = new long[rows];
            for (int i = 0, first = 0; i < counts.length; first += counts[i++]) {
                positions[i] = PackedInts.read(blocks.get(i), positions[i], counts[i], values, first);
            }
            return values;
        }

        private static int[] narrow(long[] longs) {
            int[] ints = new int[longs.length];
            for (int i = 0; i < ints.length; i++) {
                ints[i] = (int) longs[i];
            }
            return ints;
        }

        private Column strings(long[] lengths) {
            int[] offsets = new int[lengths.length + 1];
            for (int i = 0; i < lengths.length; i++) {
                offsets[i + 1] = offsets[i] + (int) lengths[i];
            }
            return Column.ofBinary(MemorySegment.ofArray(offsets), bytes(row -> offsets[row]));
        }

        /** @param offset tells where a row's bytes start in the result */
        private MemorySegment bytes(IntUnaryOperator offset) {
            byte[] bytes = new byte[offset.applyAsInt(IntStream.of(counts).sum())];
            for (int i = 0, first = 0; i < counts.length; first += counts[i++]) {
                int start = offset.applyAsInt(first);
                System.arraycopy(
                        blocks.get(i), positions[i], bytes, start, offset.applyAsInt(first + counts[i]) - start);
            }
            return MemorySegment.ofArray(bytes);
        }
    }
}
