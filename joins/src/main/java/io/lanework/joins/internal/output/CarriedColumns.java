package io.lanework.joins.internal.output;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.NativeWindow;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.BitField;
import io.lanework.kernels.internal.key.CodedColumn;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.key.KeyPacker;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.scan.MinMax;
import io.lanework.kernels.internal.select.ColumnBuffer;
import java.io.Reader;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The output columns of one side, packed into the int that travels with each key in place of its row id. A column takes the bits
 * that its range needs, as its distance from its least value. A null is the distance past the greatest. Floats go by their raw bits.
 */
public final class CarriedColumns {
    private final List<ColumnData> columns;

    /** One for each column, the first the highest; or none if the side has no rows. */
    private final List<BitField> fields;

    private CarriedColumns(List<ColumnData> columns, List<BitField> fields) {
        this.columns = columns;
        this.fields = fields;
    }

    /** Carries a lone column of 4 bytes without nulls as it is, which saves a scan for its range. Returns null for any other. */
    public static @Nullable CarriedColumns asItIs(List<ColumnData> columns) {
        ColumnData only = columns.getFirst();
        return columns.size() == 1 && only.type().byteSize() == Integer.BYTES && only.validity() == null
                ? new CarriedColumns(columns, List.of(new BitField(0, Integer.SIZE, false, 0)))
                : null;
    }

    /** Scans the columns until it is clear whether they fit in {@code maxBits}. Returns null if not. */
    public static @Nullable CarriedColumns of(List<ColumnData> columns, int maxBits, Operation operation) {
        int tried = Math.min(columns.getFirst().size(), Segments.BATCH);
        boolean mayFit = columns.stream()
                        .allMatch(column -> column.type() != ColumnType.BINARY && column.type() != ColumnType.INT128)
                && pack(columns.stream().map(column -> column.slice(0, tried)).toList(), maxBits, operation) != null;
        return mayFit ? pack(columns, maxBits, operation) : null;
    }

    private static @Nullable CarriedColumns pack(List<ColumnData> columns, int maxBits, Operation operation) {
        List<BitField> fields = new ArrayList<>();
        for (ColumnData column : columns.reversed()) {
            // Values under nulls count too. They can only make a field wider than it need be.

            long maxSpan = (1L << (maxBits - BitField.totalBits(fields))) - (column.validity() == null ? 0 : 1);
            MinMax range = MinMax.around(column, maxSpan, operation);
            if (range.isEmpty() || !range.spansLessThan(maxSpan)) {
                return range.isEmpty() ? new CarriedColumns(List.of(), List.of()) : null;
            }
            fields.addFirst(BitField.around(range, column.validity() != null));
        }
        return new CarriedColumns(columns, fields);
    }

    /** The bits that a payload takes. Only with all 32 can it be negative. */
    public int bits() {
        return BitField.totalBits(fields);
    }

    /** Returns the keys of a source that leaves no row out, with these columns as their payloads. */
    public TupleSource attachTo(TupleSource keys) {
        return new CarryingSource(keys, this);
    }

    private record CarryingSource(TupleSource input, CarriedColumns columns) implements TupleSource.Wrapper {
        @Override
        public Reader open(Operation operation) {
            Reader reader = input.open(operation);
            TupleBatch batch = new TupleBatch();
            Workers.BatchTask readPayloads = columns.payloadReader(batch, rows(), operation);
            return (fromRow, count, withPayloads) -> {
                TupleBatch ofKeys = reader.keys(fromRow, count);
                if (withPayloads) {
                    readPayloads.run(fromRow, count);
                }
                return batch.withKeysOf(ofKeys);
            };
        }
    }

    private Workers.BatchTask payloadReader(TupleBatch batch, int rows, Operation operation) {
        if (fields.size() == 1 && isRaw(fields.getFirst(), columns.getFirst())) {
            NativeWindow window = new NativeWindow(columns.getFirst().values(), Integer.BYTES, operation);
            batch.payloads = window.memory();
            return (first, count) -> batch.firstPayload = window.read(first, count);
        }
        KeyBatch words = new KeyBatch(rows);
        KeyPacker packer = new KeyPacker(
                columns.stream()
                        .map(column -> new CodedColumn(column, CodedColumn.Floats.RAW_BITS))
                        .toList(),
                words,
                operation);
        batch.payloads = operation.memory.allocate((long) Segments.batch(0, rows) * Integer.BYTES);
        return (first, count) -> {
            packer.pack(fields, (int) first, count, null);
            words.store(words.packed, batch.payloads, Integer.BYTES, 0);
        };
    }

    private static boolean isRaw(BitField field, ColumnData column) {
        return field.least() == 0 && column.width() == Integer.BYTES && !field.hasNull();
    }

    /**
     * Unpacks one column from a batch of payloads, and returns whether it may have nulls.
     *
     * @param mayBeMissing whether -1 stands for a row without a partner
     * @param scratch has room for the batch
     *
     */
    boolean unpack(int column, int[] payloads, int count, boolean mayBeMissing, int[] scratch, ColumnBuffer out) {
        long[] present = out.present;
        if (fields.isEmpty()) { // the side has no rows
            Arrays.fill(present, 0);
            return true;
        }
        BitField field = fields.get(column);
        int mask = (int) Bitmap.lowBits(field.bits());
        int shift = BitField.totalBits(fields.subList(column + 1, fields.size()));
        long least = field.least();
        if (columns.get(column).width() == Long.BYTES) {
            MemorySegment longs = Segments.asNative(out.values);
            for (int i = 0; i < count; i++) {
                longs.setAtIndex(Segments.LONG, i, Integer.toUnsignedLong((payloads[i] >>> shift) & mask) + least);
            }
        } else {
            for (int i = 0; i < count; i++) {
                scratch[i] = ((payloads[i] >>> shift) & mask) + (int) least;
            }
            out.write(scratch, count);
        }
        boolean hasNulls = field.hasNull();
        int nullCode = (int) (field.nullCode() - least);
        for (int first = 0; (hasNulls || mayBeMissing) && first < count; first += Long.SIZE) {
            long word = 0;
            for (int i = first; i < Math.min(count, first + Long.SIZE); i++) {
                boolean isNull =
                        (mayBeMissing && payloads[i] < 0) || (hasNulls && ((payloads[i] >>> shift) & mask) == nullCode);
                word |= (isNull ? 0L : 1L) << i;
            }
            present[first / Long.SIZE] = word;
        }
        return hasNulls || mayBeMissing;
    }
}
