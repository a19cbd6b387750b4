package io.lanework.joins.internal.inequality;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.scan.MinMax;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the keys of some build rows from 0, exactly and whatever their types. A key that they lack has the id {@link #count}.
 * Integers that lie close together are their own ids, and other keys go into a hash table. Without keys, all rows have the id 0.
 */
final class KeyIds {
    /** The most that a key takes in a growing table, its strings aside, and beside it in an index. */
    static final int BYTES_PER_KEY = 192;

    /** An array of so many slots stays in the cache, however few of them are used. */
    private static final int CACHED_SLOTS = 1 << 14;

    private static final int SLOTS_PER_KEY = 4;

    /** Keys are few while L2 has so many bytes for each. */
    static final int CACHE_BYTES_PER_KEY = 64;

    /** One worker's source of ids. */
    interface Reader {
        /**
         * Writes the id of each row of a batch, and may overwrite its values.
         *
         * @param first the batch's rows lie among so many from this one on
         */
        void read(KeyBatch batch, int first, int count, int[] ids);
    }

    /** A table that gives the ids. */
    private interface Table {
        Reader reader(List<KeyCondition> sameKeys, JoinSide side, Operation operation);
    }

    final int count;

    /** The rows whose keys were numbered. They end early if there was no room for more keys. */
    final SideRows rows;

    private final List<KeyCondition> keys;
    private final long least;
    private final @Nullable Table table;

    private KeyIds(List<KeyCondition> keys, SideRows rows, int count, long least, @Nullable Table table) {
        this.keys = keys;
        this.rows = rows;
        this.count = count;
        this.least = least;
        this.table = table;
    }

    /**
     * @param expected about how many keys there are
     * @param most how many there is room for; a batch may add to them
     */
    static KeyIds of(List<KeyCondition> keys, SideRows rows, long expected, long most, Operation operation) {
        if (keys.isEmpty() || rows.span() == 0) {
            return new KeyIds(List.of(), rows, 1, 0, null);
        }
        KeyCondition only = keys.getFirst();
        if (keys.size() == 1 && only.columns().areIntegers() && !only.matchesNulls()) {
            long slots = Math.min(
                    SLOTS_PER_KEY * Math.min(most, rows.span()),
                    Math.clamp(SLOTS_PER_KEY * expected, CACHED_SLOTS, 1 << 30));
            MinMax range =
                    MinMax.around(only.columns().on(rows.side()).slice(rows.from(), rows.span()), slots, operation);
            if (!range.isEmpty() && range.spansLessThan(slots)) {
                return new KeyIds(keys, rows, (int) (range.max - range.min + 1), range.min, null);
            }
        }
        if (most >= rows.span() && SharedKeyTable.suits(keys, rows, operation)) {
            long few = operation.caches().level2() / CACHE_BYTES_PER_KEY;
            KeyIds leading = onOneWorker(keys, rows, Math.min(expected, few), few, operation);
            if (leading.rows.to() == rows.to()) {
                return leading;
            }
            SharedKeyTable shared = SharedKeyTable.of(keys, rows, Math.max(expected, 2 * few), operation);
            if (shared != null) {
                return new KeyIds(keys, rows, shared.size(), 0, shared::reader);
            }
        }
        return onOneWorker(keys, rows, expected, most, operation);
    }

    private static KeyIds onOneWorker(
            List<KeyCondition> keys, SideRows rows, long expected, long most, Operation operation) {
        KeyTable table = new KeyTable(keys, operation);
        if (expected < rows.span()) { // otherwise it may be no estimate, but only a bound
            table.reserve((int) Math.min(expected, most), operation);
        }
        SideRows added = table.addAll(rows, most, operation);
        return new KeyIds(keys, added, table.size(), 0, table::reader);
    }

    /** @param sameKeys the keys that were numbered, perhaps with other probe columns */
    Reader reader(List<KeyCondition> sameKeys, JoinSide side, Operation operation) {
        if (table != null) {
            return table.reader(sameKeys, side, operation);
        }
        if (keys.isEmpty()) {
            return (batch, _, _, ids) -> Arrays.fill(ids, 0, batch.count, 0);
        }
        ColumnData column = sameKeys.getFirst().columns().on(side);
        return (batch, _, _, ids) -> {
            batch.load(column);
            toDistances(batch.values, batch.count, ids);
        };
    }

    /** With their sign bits flipped, a signed minimum does for unsigned numbers. */
    private void toDistances(long[] values, int size, int[] ids) {
        long origin = least ^ Long.MIN_VALUE;
        long beyond = count ^ Long.MIN_VALUE;
        for (int i = 0; i < size; i++) {
            values[i] = Math.min(values[i] - origin, beyond);
        }
        for (int i = 0; i < size; i++) {
            ids[i] = (int) values[i];
        }
    }
}
