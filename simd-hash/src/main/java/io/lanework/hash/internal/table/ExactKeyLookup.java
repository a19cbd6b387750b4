package io.lanework.hash.internal.table;

import io.lanework.hash.internal.input.FixedWidthRows;
import io.lanework.hash.internal.input.ValueRewrite;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.scan.Compaction;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The lookup for one column of 4 or 8 bytes, whose values go into the index as they are. Null rows are set aside. */
final class ExactKeyLookup implements KeyLookup {
    private final KeyIndex index;
    private final KeyIndex.IndexHandle table;
    private final FixedWidthRows words;
    private final @Nullable Bitmap validity;
    private final long[] present;
    private final MemorySegment presentWords;

    ExactKeyLookup(ColumnData column, KeyIndex index, LookupScratch scratch, Operation operation) {
        this.index = index;
        table = scratch.index;
        present = scratch.bits;
        words = new FixedWidthRows(column, ValueRewrite.canonical(column.type()), operation);
        validity = column.validity();
        presentWords = operation.memory.allocate(
                validity == null ? 0 : (long) Segments.batch(0, column.size()) * words.width());
    }

    /** The first null of all starts a batch, so that it gets its id in turn. */
    @Override
    public int cut(int fromRow, int count) {
        if (index.nullId >= 0 || validity == null || validity.read(fromRow, count, present) == count) {
            return count;
        }
        int word = 0;
        while (present[word] == -1) {
            word++;
        }
        int firstNull = word * Long.SIZE + Long.numberOfTrailingZeros(~present[word]);
        return firstNull == 0 ? count : firstNull;
    }

    @Override
    public int number(int fromRow, int count, int next, int[] ids) {
        long first = words.read(fromRow, count);
        int kept = setNullsAside(fromRow, first, count);
        if (kept == count) {
            return table.number(words.memory(), first, count, next, ids);
        }
        int added = 0;
        if (index.nullId < 0) {
            index.nullId = next;
            added++;
        }
        int others = table.number(presentWords, 0, kept, next + added, ids);
        spread(kept, count, ids);
        return others == OUTGROWN ? OUTGROWN : added + others;
    }

    @Override
    public void find(int fromRow, int count, int[] ids) {
        long first = words.read(fromRow, count);
        int kept = setNullsAside(fromRow, first, count);
        if (kept == count) {
            table.find(words.memory(), first, count, ids);
        } else {
            table.find(presentWords, 0, kept, ids);
            spread(kept, count, ids);
        }
    }

    /** Returns how many rows are present. If some are not, it gathers the others in {@link #presentWords}. */
    private int setNullsAside(int fromRow, long first, int count) {
        if (validity == null || validity.read(fromRow, count, present) == count) {
            return count;
        }
        return (int) Compaction.of(words.width())
                .pick(count)
                .keep(words.memory(), first, count, present, presentWords, 0, count);
    }

    /** Moves the first {@code kept} ids to the rows that are present, last first, and gives the others that of null. */
    private void spread(int kept, int count, int[] ids) {
        int nullId = index.nullId;
        for (int i = count - 1; i >= 0; i--) {
            int isPresent = (int) (present[i >>> 6] >>> i) & 1;
            kept -= isPresent;
            ids[i] = (ids[kept] & -isPresent) | (nullId & (isPresent - 1));
        }
    }
}
