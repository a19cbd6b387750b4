package io.lanework.kernels.internal.column;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.select.Take;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * Values as codes, each of which is the row of its value among some entries. A code is checked when it is read.
 *
 * <p>An operator works on a dictionary column in three steps. It {@linkplain #compact compacts} it, computes something for each entry, such
 * as a hash or a rank, and puts that {@linkplain ColumnData#withEntries in place of the entries}. The readers then look it up for each row.
 *
 * @param codes flat integers without a bitmap or a lifetime; the column has those
 * @param entries flat or views. They may repeat and be null, and have a lifetime of their own, since a take hands them on.
 * @param hidesNulls whether a row may be null by its entry although the column's bitmap does not say so. No opened column does.
 */
public record Dictionary(ColumnData codes, ColumnData entries, boolean hidesNulls) implements Encoding {
    /** Working on all entries costs little beside so many rows for each. */
    private static final int ROWS_PER_ENTRY = 16;

    /** Past so many entries for each row, looking for those in use would cost more than decoding the rows. */
    private static final int ENTRIES_PER_ROW = 4;

    /** Checks a caller's arguments, and returns their column. */
    public static ColumnData column(ColumnData codes, ColumnData entries) {
        if (!ColumnData.isInteger(codes.type())) {
            throw new IllegalArgumentException(
                    "codes has type " + codes.type() + ", but must be BYTE, SHORT, INT or LONG");
        }
        if (codes.dictionaryOrNull() != null || entries.dictionaryOrNull() != null) {
            throw new IllegalArgumentException(
                    "the codes or the entries are a dictionary themselves; pass them to Selections.decode first");
        }
        return column(codes, entries, entries.validity() != null);
    }

    static ColumnData column(ColumnData codes, ColumnData entries, boolean hidesNulls) {
        Dictionary encoding = new Dictionary(codes.unwatched().withoutNulls(), entries, hidesNulls);
        return ColumnData.encoded(
                entries.type(), codes.size(), entries.width(), codes.validity(), codes.lifetime(), encoding);
    }

    @Override
    public Dictionary slice(int fromRow, int count) {
        return new Dictionary(codes.slice(fromRow, count), entries, hidesNulls);
    }

    @Override
    public List<MemorySegment> segments() {
        List<MemorySegment> all = new ArrayList<>(entries.segments());
        all.add(codes.values());
        return all;
    }

    /** The entry of a row whose code is not null. */
    public int entryOf(int row) {
        long code = codes.rawValue(row);
        if (code < 0 || code >= entries.size()) {
            throw new IllegalArgumentException("the code of row " + row + " is " + code + ", but the dictionary has "
                    + entries.size() + " entries, which count from 0");
        }
        return (int) code;
    }

    /** Returns a column that {@linkplain #hidesNulls hides nulls} with a bitmap of all its nulls, in the given memory. */
    static ColumnData revealNulls(
            ColumnData column, Dictionary dictionary, MemorySegment bitmap, Runnable checkCancelled) {
        ColumnData byCodes = column(column.codesWithNulls(), dictionary.entries, false);
        KeyBatch batch = new KeyBatch(column.size());
        BitWriter writer = new BitWriter(bitmap, 0);
        for (long row = 0; row < column.size(); row += Segments.BATCH) {
            checkCancelled.run();
            batch.selectFrom((int) row, Segments.batch(row, column.size()));
            batch.loadValidity(byCodes.validity());
            KeyBatch entries = batch.atEntries(byCodes);
            entries.loadValidity(dictionary.entries.validity());
            for (int i = 0; i < batch.count; i += Long.SIZE) {
                int length = Math.min(Long.SIZE, batch.count - i);
                writer.append(
                        batch.present[i / Long.SIZE] & entries.present[i / Long.SIZE] & Bitmap.lowBits(length), length);
            }
        }
        writer.finish();
        return byCodes.withCodes(column.codesWithNulls().withValidity(bitmap, 0));
    }

    /**
     * Returns the rows of an opened column, so that work on all entries is hardly more than on those in use. Either the result is no
     * dictionary, or it has flat entries, of which most are in use or which are few beside the rows. The time follows the rows alone.
     */
    public static ColumnData compact(ColumnData column, Operation operation) {
        Dictionary dictionary = column.dictionaryOrNull();
        if (dictionary == null) {
            return column;
        }
        ColumnData entries = dictionary.entries;
        if (entries.size() == 0 || entries.size() / ENTRIES_PER_ROW > column.size()) {
            return column.flat(operation);
        }
        if (entries.size() > column.size() / ROWS_PER_ENTRY) {
            MemorySegment marks = markUsed(column, entries.size(), operation);
            MemorySegment marked = operation.spill().allocate(marks.byteSize());
            int used = number(marks, marked);
            if (2L * used < entries.size()) {
                ColumnData codes =
                        column.withEntries(ColumnData.of(ColumnType.INT, marks)).flat(operation);
                Take take = new Take(marked.asSlice(0, 4L * used), entries.size(), operation);
                column = column(codes, take.flat(entries, operation.spill()::allocate), false);
                entries = column.entries();
            }
            operation.memory.release(marked);
            operation.memory.release(marks);
        }
        return column.withEntries(entries.flat(operation));
    }

    /** Returns an int for each entry: 1 if a row has it, and otherwise 0. */
    private static MemorySegment markUsed(ColumnData column, int entries, Operation operation) {
        Workers workers = operation.workers;
        MemorySegment marks =
                workers.fill(operation.spill().allocate(4L * entries), (byte) 0, workers.countFor(entries));
        workers.forEachChunk(column.size(), workers.countFor(column.size()), (_, from, to) -> {
            KeyBatch batch = new KeyBatch(column.size());
            workers.forEachBatch(from, to, (first, count) -> {
                batch.selectFrom((int) first, count);
                mark(batch.atEntries(column).rows, count, marks);
            });
        });
        return marks;
    }

    private static void mark(int[] entries, int count, MemorySegment marks) {
        marks = Segments.asNative(marks);
        for (int i = 0; i < count; i++) {
            if (NativeMemory.getInt(marks, 4L * entries[i]) == 0) { // workers that only read a line can share it
                marks.set(Segments.INT, 4L * entries[i], 1);
            }
        }
    }

    /** Replaces each mark by the number of those before it, lists the marked entries, and returns how many there are. */
    private static int number(MemorySegment marks, MemorySegment marked) {
        marks = Segments.asNative(marks);
        marked = Segments.asNative(marked);
        int used = 0;
        for (int entry = 0; entry < marks.byteSize() / Integer.BYTES; entry++) {
            int mark = NativeMemory.getInt(marks, 4L * entry);
            NativeMemory.setInt(marks, 4L * entry, used);
            NativeMemory.setInt(marked, 4L * used, entry);
            used += mark;
        }
        return used;
    }
}
