package io.lanework.aggregate.internal.function;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.jit.Inlining;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of the input, at most a batch, and the group of each. Among consecutive rows there may be <em>gaps</em>: rows
 * that take no part, and have {@link #NO_GROUP}. Only an accumulator that {@linkplain Accumulator#takesGaps takes them}
 * sees any.
 */
public final class GroupedRows {
    public static final int NO_GROUP = -1;

    /** Has the ids and the number of the rows. */
    public final KeyBatch batch = new KeyBatch(Segments.BATCH);

    public final int[] groups = new int[Segments.BATCH];

    /** The group of all rows that take part, or {@link #NO_GROUP} if they have several. */
    int onlyGroup;

    /** The number of rows that are no gaps. */
    int liveCount;

    /** A bit for each of those. */
    private final long[] live = new long[Segments.BATCH / Long.SIZE];

    private @Nullable GroupedRows subset;

    /** Whether every row has group 0, as without a key. */
    private boolean areZeros = true;

    /** Whether reading all of some rows costs less than picking those that take part. */
    private static boolean isDense(int liveRows, int rows) {
        return 4L * liveRows >= 3L * rows;
    }

    /**
     * Gives the rows of the {@link #batch} their groups.
     *
     * @param ids null if all have group 0
     * @param bits if given, the rows whose bit is clear are gaps
     */
    public void assign(int @Nullable [] ids, long @Nullable [] bits) {
        int count = batch.count;
        if (ids != null) {
            System.arraycopy(ids, 0, groups, 0, count);
        } else if (!areZeros) {
            Arrays.fill(groups, 0);
        }
        areZeros = ids == null && bits == null;
        onlyGroup = ids == null || areEqual(ids, count) ? groups[0] : NO_GROUP;
        Arrays.fill(live, -1);
        liveCount = bits == null ? clearPast(count) : keep(bits);
        markGaps();
    }

    private static boolean areEqual(int[] ids, int count) {
        return Arrays.equals(ids, 0, count - 1, ids, 1, count);
    }

    private int clearPast(int count) {
        for (int word = count / Long.SIZE; word < live.length; word++) {
            live[word] &= Bitmap.lowBits(Math.max(0, count - word * Long.SIZE));
        }
        return count;
    }

    /** Clears the live bits that are clear in {@code bits}, and counts the others. */
    private int keep(long[] bits) {
        Inlining.standAlone();
        clearPast(batch.count);
        int kept = 0;
        for (int word = 0; word < live.length; word++) {
            live[word] &= bits[word];
            kept += Long.bitCount(live[word]);
        }
        return kept;
    }

    private void markGaps() {
        Inlining.standAlone();
        for (int first = 0; liveCount < batch.count && first < batch.count; first += Long.SIZE) {
            long gaps = ~live[first / Long.SIZE] & Bitmap.lowBits(Math.min(Long.SIZE, batch.count - first));
            for (; gaps != 0; gaps &= gaps - 1) {
                groups[first + Long.numberOfTrailingZeros(gaps)] = NO_GROUP;
            }
        }
    }

    /** Those of these consecutive rows that are set in all of some bitmaps, until the next call. */
    GroupedRows where(List<Bitmap> conditions, boolean mayHaveGaps) {
        boolean willDo = mayHaveGaps || liveCount == batch.count;
        if (conditions.isEmpty() && willDo) {
            return this;
        }
        GroupedRows some = subset == null ? new GroupedRows() : subset;
        subset = some;
        System.arraycopy(live, 0, some.live, 0, live.length);
        some.batch.count = batch.count;
        some.liveCount = liveCount;
        some.onlyGroup = onlyGroup;
        for (int i = 0; i < conditions.size(); i++) {
            batch.loadValidity(conditions.get(i));
            some.liveCount = some.keep(batch.present);
        }
        if (some.liveCount == liveCount && willDo) {
            return this;
        }
        if (mayHaveGaps && isDense(some.liveCount, batch.count)) {
            some.batch.selectFrom(batch.rows[0], batch.count);
            System.arraycopy(groups, 0, some.groups, 0, batch.count);
            some.markGaps();
        } else {
            some.pickFrom(this);
        }
        return some;
    }

    private void pickFrom(GroupedRows all) {
        int[] rows = batch.rows;
        Bitmap.list(live, all.batch.count, rows);
        for (int i = 0; i < liveCount; i++) {
            groups[i] = all.groups[rows[i]];
            rows[i] += all.batch.rows[0];
        }
        batch.select(rows, liveCount);
    }

    /** The raw values of a column in these rows, until the next load; of 16-byte ones, the low halves. */
    long[] load(ColumnData column) {
        batch.load(column);
        return batch.values;
    }

    /** Reads numbers of any type, rounded to doubles. */
    void loadDoubles(ColumnData column, double[] out) {
        int count = batch.count;
        if (column.type() == ColumnType.INT128) {
            for (int i = 0; i < count; i++) {
                out[i] = column.int128(batch.rows[i]).toDouble();
            }
            return;
        }
        long[] raw = load(column);
        switch (column.type()) {
            case DOUBLE -> Segments.copy(MemorySegment.ofArray(raw), ValueLayout.JAVA_DOUBLE, 0, out, 0, count);
            case FLOAT -> {
                for (int i = 0; i < count; i++) {
                    out[i] = Float.intBitsToFloat((int) raw[i]);
                }
            }
            default -> {
                for (int i = 0; i < count; i++) {
                    out[i] = (double) raw[i];
                }
            }
        }
    }

    /**
     * Whether a loop can read these rows of a column where they lie, as ints or longs in native memory. It then waits for
     * that memory while it works, which a {@link #load} cannot.
     */
    boolean lieInPlace(ColumnData column) {
        return batch.isConsecutive()
                && column.isFlat()
                && column.values().isNative()
                && (column.width() == Integer.BYTES || column.width() == Long.BYTES);
    }

    /** Gives the gaps among the loaded values one that changes no result. */
    void fillGaps(long[] values, long neutral) {
        Bitmap.fillNulls(live, values, liveCount < batch.count ? batch.count : 0, neutral);
    }

    /** As {@link #load}, for the second long of each 16-byte value. */
    long[] loadHighHalves(ColumnData column) {
        batch.loadHigh(column);
        return batch.values;
    }
}
