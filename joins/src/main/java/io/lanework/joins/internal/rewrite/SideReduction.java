package io.lanework.joins.internal.rewrite;

import io.lanework.joins.JoinSide;
import io.lanework.joins.JoinTuning;
import io.lanework.joins.internal.driver.NullPass;
import io.lanework.joins.internal.filter.PairFilters;
import io.lanework.joins.internal.kind.KindStage;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.joins.internal.spec.Subset;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.select.BitmapFilter;
import io.lanework.kernels.internal.select.Outputs;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a side of which few rows can matter by a copy of those, so that no later stage spends time on the others. Rows cannot
 * matter if a restriction rules them out; or if the kind would not return them unmatched, and a {@link KeyBitmap} of the other
 * side lacks their key. That is a semi-join reduction.
 */
public final class SideReduction {
    /** Up to this share of rows, copying them costs less than stepping over the others on the way through the join. */
    private static final double FEW_ROWS = 0.5;

    /** A bitmap of keys also has to repay its own pass. */
    private static final double FEW_MATCHES = 0.25;

    /** The larger side must have so many times the rows of the other, to repay a bitmap that turns out useless. */
    private static final int ROWS_PER_KEY = 4;

    private final Operation operation;
    private JoinSpec spec;

    private SideReduction(JoinSpec spec, Operation operation) {
        this.spec = spec;
        this.operation = operation;
    }

    /** Takes an opened join. The copies last as long as the operation. */
    public static JoinSpec apply(JoinSpec spec, Operation operation) {
        if (!isWorthRewriting(spec, operation) || !spec.partitions.isEmpty()) {
            return spec;
        }
        SideReduction reduction = new SideReduction(spec, operation);
        reduction.reduceBoth();
        return reduction.spec;
    }

    /** Setting up a further step costs as much as joining some thousand rows. */
    static boolean isWorthRewriting(JoinSpec spec, Operation operation) {
        return spec.inputRows() >= operation.caches().level2() / 64;
    }

    private void reduceBoth() {
        long left = spec.rowsTakingPart(JoinSide.LEFT);
        long right = spec.rowsTakingPart(JoinSide.RIGHT);
        JoinSide small = left < right ? JoinSide.LEFT : JoinSide.RIGHT;
        JoinSide large = small.other();
        long smallRows = Math.min(left, right);
        long largeRows = Math.max(left, right);
        try (Operation step = operation.nested()) {
            if (!spec.restrictions(small).isEmpty() && smallRows <= FEW_ROWS * spec.rows(small)) {
                copy(small, restricted(small, step), true, "it is restricted");
            }
            Bitmap mayMatch = null;
            if (largeRows >= ROWS_PER_KEY * smallRows
                    && spec.rows(large) >= step.caches().level2() / 16) {
                moveOffHeap(small);
                mayMatch = mayMatch(large, smallRows, step);
            }

            if (mayMatch != null) {
                copy(large, mayMatch, false, "a bitmap of the other side's keys rules out the rest");
            } else if (!spec.restrictions(large).isEmpty() && largeRows <= FEW_ROWS * spec.rows(large)) {
                copy(large, restricted(large, step), true, "it is restricted");
            }
        }
    }

    private Bitmap restricted(JoinSide side, Operation step) {
        return Bitmap.intersection(spec.restrictions(side), spec.rows(side), step);
    }

    /** The rows of a side that take part and pass a bitmap of the most selective integer key, or null if too many would. */
    private @Nullable Bitmap mayMatch(JoinSide side, long otherRows, Operation step) {
        if (spec.tuning.bloomFilter != JoinTuning.Switch.AUTO
                || NullPass.appliesTo(spec.kind)
                || KindStage.needsFlags(spec.kind, side, true)
                || !KeyBitmap.holds(otherRows, step)
                || !hasRoom(side, (long) (FEW_MATCHES * spec.rows(side)), false)) {
            return null;
        }
        Supplier<@Nullable Bitmap> best = () -> null;
        double leastRate = FEW_MATCHES;
        for (KeyCondition key : spec.keys()) {
            if (key.columns().areIntegers() && !key.matchesNulls()) {
                ColumnData tested = key.columns().on(side);
                KeyBitmap bitmap =
                        new KeyBitmap(key.columns().on(side.other()), spec.restrictions(side.other()), otherRows, step);
                double rate = bitmap.passRate(tested);
                if (rate < leastRate) {
                    leastRate = rate;
                    best = () -> bitmap.test(tested, spec.restrictions(side));
                }
            }
        }
        return best.get();
    }

    /**
     * Copies some rows of a side, if there is room.
     *
     * @param mostWillMatch whether the selected columns are worth copying too, so that their values lie close together
     */
    private void copy(JoinSide side, Bitmap rows, boolean mostWillMatch, String reason) {
        BitmapFilter filter = new BitmapFilter(rows, spec.rows(side), operation);
        boolean withOutput = !spec.output.hasRowIds() && (mostWillMatch || spec.tuning.setsMaterialization());
        if (!hasRoom(side, filter.count(), withOutput)) {
            return;
        }
        List<ColumnData> columns = spec.batch(side);
        Outputs scratch = new Outputs((bytes, _) -> operation.memory.allocate(bytes), List.of(), operation.workspace);
        columns.subList(0, withOutput ? columns.size() : spec.columns().size())
                .replaceAll(column -> filter.column(column, scratch));
        boolean needsIds = !withOutput || spec.conditions.stream().anyMatch(Condition.Custom.class::isInstance);
        MemorySegment ids = needsIds ? filter.rows() : MemorySegment.NULL;
        spec = spec.withSubset(side, new Subset(ids, withOutput), columns)
                .noting(String.format(
                        Locale.ROOT,
                        "%,d rows of the %s side are copied: %s",
                        filter.count(),
                        JoinSpec.name(side),
                        reason));
    }

    /** Under a limit, the copy leaves most memory to the join. Which strings it would have is not known, so all count. */
    private boolean hasRoom(JoinSide side, long rows, boolean withOutput) {
        if (operation.memory.limit() == Long.MAX_VALUE) {
            return true;
        }
        long bytes = spec.rows(side) / Byte.SIZE + rows * Integer.BYTES;
        List<ColumnData> columns = spec.batch(side);
        for (ColumnData column :
                columns.subList(0, withOutput ? columns.size() : spec.columns().size())) {
            bytes += column.type() == ColumnType.BINARY ? column.usedBytes() : rows * (column.laneWidth() + 1);
        }
        return bytes <= operation.memory.available() / 8;
    }

    /** Values that are fetched often and at random are quicker to read in native memory. A small result is not. */
    private void moveOffHeap(JoinSide side) {
        if (!spec.restoresIds(side)
                && spec.rows(side) <= operation.caches().level2() / 16
                && hasRoom(side, spec.rows(side), true)) {
            List<ColumnData> columns = spec.batch(side);
            columns.subList(spec.columns().size(), columns.size())
                    .replaceAll(column -> PairFilters.inNativeMemory(column, operation));
            spec = spec.withBatch(side, columns);
        }
    }
}
