package io.lanework.aggregate.internal;

import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Shares whole columns among the workers of one call. */
public final class GroupDriver implements AutoCloseable {
    /** The rows that a worker takes at once. */
    private static final int MORSEL = 1 << 16;

    /** A grouping that shares a limit looks at twice so many rows before it reserves. */
    private static final int SAMPLE = 1 << 11;

    /** A group may lie in a table, in a run and in the result at once. */
    private static final int COPIES_OF_A_GROUP = 3;

    private final Layout layout;
    private final InputRows rows;
    private final Operation operation;
    private final Aggregators aggregators;

    public GroupDriver(GroupSpec spec, Operation operation) {
        if (spec.rows() < 0) {
            throw new IllegalStateException(
                    "the grouping names no column, so it has no rows to count; name a key, an aggregate of a column or a condition");
        }
        this.operation = operation;
        layout = Layout.ofWholeColumns(spec, operation);
        List<Bitmap> restrictions = new ArrayList<>();
        for (ColumnData condition : spec.restrictions()) {
            restrictions.addAll(
                    ColumnData.open("a condition", condition, operation).trueRows());
        }
        rows = new InputRows(new BatchData(spec.rows(), layout.inputs()), restrictions, false);
        if (operation.isCall && !operation.spill().isAllowed() && layout.keyCount() > 0 && rows.size() > 2 * SAMPLE) {
            operation.memory.reserve(COPIES_OF_A_GROUP * estimateGroups() * layout.bytesPerGroup());
        }
        aggregators = new Aggregators(layout, operation.workers.countFor(rows.size()), 1, operation::nestedSerial);
    }

    /** Supposes that new keys keep growing rarer as they do from the first sample to the second. */
    private long estimateGroups() {
        try (Aggregator keysOnly =
                keysOnly(Budget.of(layout, rows.size(), 1, operation.memory.obtainable(), operation))) {
            keysOnly.addSome(rows, 0, SAMPLE);
            GroupTable table = keysOnly.onlyTable();
            long first = table == null ? 0 : table.size();
            keysOnly.addSome(rows, SAMPLE, 2 * SAMPLE);
            table = keysOnly.onlyTable();
            long decline = table == null ? 0 : 2 * first - table.size();
            return decline <= 0 ? rows.size() : Math.min(rows.size(), first * first / decline);
        }
    }

    private Aggregator keysOnly(Budget budget) {
        return new Aggregator(layout.keysOnly(), budget, 0, operation.nestedSerial());
    }

    /** Takes in all rows, unless they are sorted: those are aggregated as their groups are handed over. */
    public Groups aggregate() {
        SortedRanges sorted = SortedRanges.of(layout, aggregators.budget, rows, operation);
        if (sorted != null) {
            return sorted;
        }
        int workers = aggregators.budget.workers();
        int morsel = Math.clamp(Integer.highestOneBit(rows.size() / workers / 4), Segments.BATCH, MORSEL);
        AtomicInteger started = new AtomicInteger();
        operation.workers.parallel(workers, Math.ceilDiv(rows.size(), morsel), () -> {
            int worker = started.getAndIncrement();
            return task ->
                    aggregators.add(worker, rows, task * morsel, (int) Math.min(rows.size(), (task + 1L) * morsel));
        });
        return aggregators;
    }

    /** A run chooses as it goes, so this numbers keys until it is clear how that ends. */
    public String explain() {
        Budget budget = aggregators.budget;
        if (layout.keyCount() == 0) {
            return "strategy: one group for each of " + budget.workers() + " workers, since there is no key";
        }
        SortedRanges sorted = SortedRanges.of(layout, budget, rows, operation);
        if (sorted != null) {
            return sorted.explain();
        }
        try (Aggregator keysOnly = keysOnly(budget)) {
            keysOnly.addSome(rows, 0, rows.size());
            return explain(keysOnly.onlyTable(), budget);
        }
    }

    private String explain(@Nullable GroupTable table, Budget budget) {
        if (table == null) {
            return "strategy: " + (1 << budget.partitionBits()) + " radix partitions on " + budget.workers()
                    + " workers, since the groups outgrow a worker's table of " + budget.groups()
                    + (operation.spill().isAllowed() ? "; they may spill" : "");
        }
        return "strategy: " + (table.isArray() ? "an array" : "a hash table") + " for each of " + budget.workers()
                + " workers, since the " + table.size() + " groups "
                + (table.isArray() ? "have small keys that lie close together" : "are few enough");
    }

    @Override
    public void close() {
        aggregators.close();
    }
}
