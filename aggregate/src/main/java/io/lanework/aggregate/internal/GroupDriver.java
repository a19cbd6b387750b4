package io.lanework.aggregate.internal;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.util.ArrayList;
import java.util.List;

/** Shares whole columns among the workers of one call. */
public final class GroupDriver implements AutoCloseable {
    /** The rows that a worker takes at once. */
    private static final int MORSEL = 1 << 16;

    private final Layout layout;
    private final InputRows rows;
    private final Budget budget;
    private final Operation operation;
    private final List<Aggregator> aggregators = new ArrayList<>();

    public GroupDriver(GroupSpec spec, int maxWorkers, Operation operation) {
        if (spec.rows() < 0) {
            throw new IllegalStateException(
                    "the grouping names no column, so it has no rows to count; name a key, an aggregate of a column or a condition");
        }
        this.operation = operation;
        layout = Layout.ofWholeColumns(spec);
        layout.inputs().replaceAll(column -> ColumnData.open("a column", column, operation));
        List<Bitmap> restrictions = new ArrayList<>();
        for (ColumnData condition : spec.restrictions()) {
            restrictions.addAll(
                    ColumnData.open("a condition", condition, operation).trueRows());
        }
        rows = new InputRows(layout.inputs(), spec.rows(), restrictions, false);
        int threads = Math.min(maxWorkers, operation.workers.countFor(rows.size()));
        long ifAllDiffer = layout.keyCount() == 0
                ? 0
                : rows.size() * layout.bytesPerGroup()
                        + layout.inputs().stream()
                                .mapToLong(ColumnData::usedBytes)
                                .sum();
        operation.memory.reserve(threads * Budget.minShare(layout) + 2 * ifAllDiffer);
        budget = Budget.of(layout, threads, operation.memory.available(), operation);
    }

    /** Returns at least one aggregator, and together they have all rows. */
    public List<Aggregator> aggregate() {
        int morsel = Math.clamp(Integer.highestOneBit(rows.size() / budget.workers() / 4), Segments.BATCH, MORSEL);
        operation.workers.parallel(budget.workers(), Math.max(1, Math.ceilDiv(rows.size(), morsel)), () -> {
            Aggregator aggregator = newAggregator(layout);
            return task -> aggregator.add(rows, task * morsel, (int) Math.min(rows.size(), (task + 1L) * morsel));
        });
        return aggregators;
    }

    private synchronized Aggregator newAggregator(Layout of) {
        aggregators.add(new Aggregator(of, budget, operation.nestedSerial()));
        return aggregators.getLast();
    }

    /** A run chooses as it goes, so this numbers keys until it is clear how that ends. */
    public String explain() {
        if (layout.keyCount() == 0) {
            return "strategy: one group for each of " + budget.workers() + " workers, since there is no key";
        }
        Aggregator keysOnly = newAggregator(
                Layout.ofWholeColumns(GroupSpec.on(List.copyOf(layout.spec().keys()))));
        for (long first = 0; first < rows.size() && keysOnly.onlyTable() != null; first += MORSEL) {
            keysOnly.add(rows, (int) first, (int) Math.min(rows.size(), first + MORSEL));
        }
        GroupTable table = keysOnly.onlyTable();
        if (table == null) {
            return "strategy: " + budget.partitions() + " radix partitions on " + budget.workers()
                    + " workers, since the groups outgrow a worker's table of " + budget.groups()
                    + (operation.spill().isAllowed() ? "; they may spill" : "");
        }
        return "strategy: " + (table.isArray() ? "an array" : "a hash table") + " for each of " + budget.workers()
                + " workers, since the " + table.size() + " groups "
                + (table.isArray() ? "have small keys that lie close together" : "fit in the cache");
    }

    @Override
    public void close() {
        aggregators.forEach(Aggregator::close);
    }
}
