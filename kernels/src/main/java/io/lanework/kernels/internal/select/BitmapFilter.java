package io.lanework.kernels.internal.select;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.BitWriter;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.NativeWindow;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.scan.Compaction;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Keeps the rows of a column whose bit in a bitmap is set. Counting them first tells each worker where its chunk of the output starts. */
public final class BitmapFilter {
    /** With up to one row in so many, going by the set bits is quicker than compacting all rows. */
    private static final int SPARSE = 16;

    private final Bitmap bits;
    private final int rowCount;
    private final Operation operation;
    private final int workers;

    /** The rows kept before each chunk, and last those kept in all. */
    private final int[] keptBefore;

    private @Nullable MemorySegment rows;

    /** For few rows, and for the types that cannot be compacted. */
    private @Nullable Take take;

    public BitmapFilter(Bitmap bits, int rowCount, Operation operation) {
        this.bits = bits;
        this.rowCount = rowCount;
        this.operation = operation;
        workers = operation.workers.countFor(rowCount);
        keptBefore = new int[workers + 1];
        operation.workers.forEachChunk(
                rowCount, workers, (part, from, to) -> keptBefore[part + 1] = (int) bits.count(from, to));
        for (int part = 0; part < workers; part++) {
            keptBefore[part + 1] += keptBefore[part];
        }
    }

    public int count() {
        return keptBefore[workers];
    }

    /** Writes the ids of the kept rows. */
    public void rows(MemorySegment out) {
        keep(null, Integer.BYTES, out);
    }

    /** The ids of the kept rows, in scratch memory. */
    public MemorySegment rows() {
        if (rows == null) {
            rows = operation.memory.allocate((long) count() * Integer.BYTES);
            rows(rows);
        }
        return rows;
    }

    /** Returns the kept rows of a column. Of a dictionary it moves only the codes. */
    public ColumnData column(ColumnData column, Outputs outputs) {
        if (column.dictionaryOrNull() != null) {
            return column.withCodes(column(column.codesWithNulls(), outputs));
        }
        if (column.type() == ColumnType.BINARY
                || column.type() == ColumnType.INT128
                || column.isNarrow()
                || count() <= rowCount / SPARSE) {
            take = take == null ? new Take(rows(), rowCount, operation) : take;
            return take.from(column, outputs);
        }
        MemorySegment values = outputs.allocate((long) count() * column.width());
        ColumnData result = ColumnData.of(column.type(), values);
        Bitmap validity = column.validity();
        if (validity != null) {
            MemorySegment bitmap = outputs.allocate(Math.ceilDiv(count(), Byte.SIZE));
            keepBits(validity, bitmap);
            result = result.withValidity(bitmap, 0);
        }
        keep(column.values(), column.width(), values);
        return result;
    }

    /** Compacts {@code values}, or the row ids if there are none. */
    private void keep(@Nullable MemorySegment values, int width, MemorySegment kept) {
        operation.workers.forEachChunk(rowCount, workers, (part, from, to) -> {
            NativeWindow in = new NativeWindow(
                    values == null ? operation.memory.allocate((long) Segments.batch(from, to) * width) : values,
                    width,
                    operation);
            NativeWindow out = new NativeWindow(kept, width, operation);
            long[] words = new long[Segments.BATCH / Long.SIZE];
            int[] places = new int[values == null ? Segments.BATCH / SPARSE : 0];
            int at = keptBefore[part];
            for (long row = from; row < to; row += Segments.BATCH) {
                operation.checkCancelled();
                int count = Segments.batch(row, to);
                int set = bits.read(row, count, words);
                if (set == 0) {
                    continue;
                }
                if (values == null && set <= count / SPARSE) {
                    Bitmap.list(words, count, places);
                    for (int i = 0; i < set; i++) {
                        places[i] += (int) row;
                    }
                    Segments.copy(places, 0, kept, Segments.INT, (long) at * Integer.BYTES, set);
                    at += set;
                    continue;
                }
                long first = 0;
                if (values == null) {
                    KeyBatch.sequence((int) row, count, in.memory());
                } else {
                    first = in.read(row, count);
                }
                long start = out.indexOf(at);
                long end = kept.isNative() ? keptBefore[part + 1] : Segments.batch(at, keptBefore[part + 1]);
                Compaction.of(width).pick(count).keep(in.memory(), first, count, words, out.memory(), start, end);
                out.flush(at, set);
                at += set;
            }
        });
    }

    /** No two workers may share a byte of the output. So each leaves its first few bits to the one before, which reads past its own chunk. */
    private void keepBits(Bitmap validity, MemorySegment bitmap) {
        operation.workers.forEachChunk(rowCount, workers, (part, from, _) -> {
            int skipped = -keptBefore[part] & (Byte.SIZE - 1);
            long start = (long) keptBefore[part] + skipped;
            long left = Math.min(count(), (keptBefore[part + 1] + (Byte.SIZE - 1L)) & -Byte.SIZE) - start;
            BitWriter writer = new BitWriter(bitmap, start);
            long[] selected = new long[Segments.BATCH / Long.SIZE];
            long[] present = new long[selected.length];
            for (long first = from; left > 0; first += Segments.BATCH) {
                operation.checkCancelled();
                int count = Segments.batch(first, rowCount);
                bits.read(first, count, selected);
                validity.read(first, count, present);
                for (int word = 0; word * Long.SIZE < count; word++) {
                    int kept = Long.bitCount(selected[word]);
                    int dropped = Math.min(skipped, kept);
                    int length = (int) Math.min(kept - dropped, left);
                    writer.append(
                            (Long.compress(present[word], selected[word]) >>> dropped) & Bitmap.lowBits(length),
                            length);
                    skipped -= dropped;
                    left -= length;
                }
            }
            writer.finish();
        });
    }
}
