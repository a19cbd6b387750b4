package io.lanework.joins.internal.cold;

import io.lanework.joins.JoinPhase;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.Tally;
import io.lanework.joins.internal.spec.Columns;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Operation;
import java.util.Arrays;

/** For each probe row, the list of build rows with its key. Arrays hold a row plus one, so that they start out empty. */
final class Partners {
    /** A factor that the keys cannot have been chosen for. It has no bearing on the order of rows. */
    private final long factor = System.nanoTime() * 0x9E3779B97F4A7C15L | 1;

    private final long[] buildKeys;

    /** Open addressing, with the first row of each key. */
    private final int[] slots;

    private final int[] next;

    /** The length of the list from each build row on. */
    private final int[] lengths;

    private final int[] first;
    private long pairs;
    private int lookups;

    Partners(Columns key, JoinSide probeSide, Operation operation, Tally tally) {
        ColumnData build = key.on(probeSide.other());
        buildKeys = keysOf(build);
        slots = new int[Integer.highestOneBit(3 * build.size() + 2)];
        next = new int[build.size()];
        lengths = new int[build.size()];
        int built = 0;
        for (int row = build.size() - 1; row >= 0; row--) {
            built += isPresent(build, row, operation) ? insert(row) : 0;
        }
        tally.built(built);
        tally.lap(JoinPhase.BUILD);

        ColumnData probe = key.on(probeSide);
        long[] probeKeys = keysOf(probe);
        first = new int[probe.size()];
        for (int row = 0; row < first.length; row++) {
            lookups += isPresent(probe, row, operation) ? find(row, probeKeys[row]) : 0;
        }
    }

    private static long[] keysOf(ColumnData column) {
        if (column.width() == Long.BYTES) {
            return column.values().toArray(Segments.LONG);
        }
        int[] ints = column.values().toArray(Segments.INT);
        long[] keys = new long[ints.length];
        for (int row = 0; row < keys.length; row++) {
            keys[row] = ints[row];
        }
        return keys;
    }

    private static boolean isPresent(ColumnData column, int row, Operation operation) {
        if (row % Segments.BATCH == 0) {
            operation.checkCancelled();
        }
        return column.validity() == null || column.validity().get(row);
    }

    private int insert(int row) {
        int slot = slotOf(buildKeys[row]);
        next[row] = slots[slot];
        lengths[row] = next[row] == 0 ? 1 : lengths[next[row] - 1] + 1;
        slots[slot] = row + 1;
        return 1;
    }

    private int find(int row, long key) {
        first[row] = slots[slotOf(key)];
        pairs += first[row] == 0 ? 0 : lengths[first[row] - 1];
        return 1;
    }

    private int slotOf(long key) {
        long hash = (key ^ key >>> 32) * factor;
        int slot = (int) ((hash ^ hash >>> 32) * factor >>> 32) & slots.length - 1;
        while (slots[slot] != 0 && buildKeys[slots[slot] - 1] != key) {
            slot = slot + 1 & slots.length - 1;
        }
        return slot;
    }

    /** The first partner of a probe row, or -1. */
    int first(int probeRow) {
        return first[probeRow] - 1;
    }

    /** The next build row with the same key, or -1. */
    int next(int buildRow) {
        return next[buildRow] - 1;
    }

    long pairs() {
        return pairs;
    }

    int lookups() {
        return lookups;
    }

    /** The build rows that are in no probe row's list, ascending. */
    int[] loneBuildRows() {
        boolean[] found = new boolean[next.length];
        for (int row = 0; row < first.length; row++) {
            for (int partner = first(row); partner >= 0 && !found[partner]; partner = next(partner)) {
                found[partner] = true;
            }
        }
        int[] lone = new int[found.length];
        int count = 0;
        for (int row = 0; row < found.length; row++) {
            lone[count] = row;
            count += found[row] ? 0 : 1;
        }
        return Arrays.copyOf(lone, count);
    }
}
