package io.lanework.joins.internal.output;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.NativeWindow;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.scan.MinMax;
import io.lanework.kernels.internal.select.ColumnBuffer;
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
    /** One column's bits, which lie {@code shift} bits up. */
    private record PackedColumn(ColumnData data, long least, int bits, long nullCode, int shift) {}

    private final List<PackedColumn> fields;
    private final int bits;

    private CarriedColumns(List<PackedColumn> fields, int bits) {
        this.fields = fields;
        this.bits = bits;
    }

    /** Whether columns fit in 32 bits as they are. */
    public static boolean fitRaw(List<ColumnData> columns) {
        return columns.size() == 1
                && columns.getFirst().type().byteSize() == Integer.BYTES
                && columns.getFirst().validity() == null;
    }

    /** Carries a column that {@linkplain #fitRaw fits as it is}, which saves reading it first. */
    public static CarriedColumns raw(ColumnData column) {
        return new CarriedColumns(List.of(new PackedColumn(column, 0, Integer.SIZE, 0, 0)), Integer.SIZE);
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
        List<PackedColumn> fields = new ArrayList<>();
        int used = 0;
        for (ColumnData column : columns.reversed()) {
            // Values under nulls count too. They can only make a field wider than it need be.

            long maxSpan = (1L << (maxBits - used)) - (column.validity() == null ? 0 : 1);
            MinMax range = MinMax.around(column, maxSpan, operation);
            if (range.isEmpty() || !range.spansLessThan(maxSpan)) {
                return range.isEmpty() ? new CarriedColumns(List.of(), 0) : null;
            }
            int bits = Bitmap.bitsFor(range.max - range.min + (column.validity() == null ? 0 : 1));
            fields.addFirst(new PackedColumn(column, range.min, bits, range.max + 1, used));
            used += bits;
        }
        return new CarriedColumns(fields, used);
    }

    /** The bits that a payload takes. Only with all 32 can it be negative. */
    public int bits() {
        return bits;
    }

    /** Returns the keys of a source that leaves no row out, with these columns as their payloads. */
    public TupleSource attachTo(TupleSource keys) {
        return new CarryingSource(keys, this);
    }

    private record CarryingSource(TupleSource keys, CarriedColumns columns) implements TupleSource {
        @Override
        public int rows() {
            return keys.rows();
        }

        @Override
        public int keyWidth() {
            return keys.keyWidth();
        }

        @Override
        public Reader open(Operation operation) {
            Reader reader = keys.open(operation);
            TupleBatch batch = new TupleBatch();
            Workers.BatchTask readPayloads = columns.payloadReader(batch, rows(), operation);
            return (fromRow, count, withPayloads) -> {
                TupleBatch ofKeys = reader.keys(fromRow, count);
                batch.keys = ofKeys.keys;
                batch.firstKey = ofKeys.firstKey;
                batch.firstRow = fromRow;
                batch.size = count;
                if (withPayloads) {
                    readPayloads.run(fromRow, count);
                }
                return batch;
            };
        }
    }

    private Workers.BatchTask payloadReader(TupleBatch batch, int rows, Operation operation) {
        if (fields.size() == 1 && isRaw(fields.getFirst())) {
            NativeWindow window = new NativeWindow(fields.getFirst().data.values(), Integer.BYTES, operation);
            batch.payloads = window.memory();
            return (first, count) -> batch.firstPayload = window.read(first, count);
        }
        KeyBatch packer = new KeyBatch(rows);
        batch.payloads = operation.memory.allocate((long) Segments.batch(0, rows) * Integer.BYTES);
        return (first, count) -> {
            packer.selectFrom((int) first, count);
            for (PackedColumn field : fields) {
                packer.load(field.data);
                if (field.data.validity() != null) {
                    packer.loadValidity(field.data.validity());
                    Bitmap.fillNulls(packer.present, packer.values, count, field.nullCode);
                }
                packer.pack(field.least, 0, field.bits);
            }
            for (int i = 0; i < count; i++) {
                packer.packed[i] &= Bitmap.lowBits(bits); // what an earlier batch left above the fields
            }
            packer.store(packer.packed, batch.payloads, Integer.BYTES, 0);
        };
    }

    private static boolean isRaw(PackedColumn field) {
        return field.least == 0 && field.data.width() == Integer.BYTES && field.data.validity() == null;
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
        PackedColumn field = fields.get(column);
        int mask = (int) Bitmap.lowBits(field.bits);
        int shift = field.shift;
        long least = field.least;
        if (field.data.width() == Long.BYTES) {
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
        boolean hasNulls = field.data.validity() != null;
        int nullCode = (int) (field.nullCode - least);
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
