package io.lanework.aggregate.internal;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One worker's share of a grouping, or of one of its partitions. See the package's comment. */
public final class Aggregator implements AutoCloseable {
    /** A table pays if it has taken in so many rows for each group by the time it is full. */
    private static final int MIN_REDUCTION = 2;

    /** After one that has not, so many tables' worth of rows go straight to the runs before the next try. */
    private static final int RUNS_BETWEEN_TRIES = 32;

    /** Takes finished groups on one thread. Its scratch memory comes from the step. */
    public interface Sink {
        void accept(GroupTable table, Operation step);
    }

    private final Layout layout;
    private final Budget budget;
    private final int depth;
    private final Operation operation;
    private final BatchSelection selection = new BatchSelection();
    private final GroupTable table;
    private final Operation bufferMemory;
    private final RowBuffer buffer;
    private Runs runs;

    private long rowsInTable;
    private long rowsToBypass;
    private long bytesAfterCompaction;

    /** Takes an operation that has one thread, and allocates only from steps of its own. */
    public Aggregator(Layout layout, Budget budget, Operation operation) {
        this(layout, budget, 0, operation);
    }

    private Aggregator(Layout layout, Budget budget, int depth, Operation operation) {
        this.layout = layout;
        this.budget = budget;
        this.depth = depth;
        this.operation = operation;
        table = new GroupTable(layout, operation);
        bufferMemory = operation.nested();
        buffer = new RowBuffer(layout.inputs(), bufferMemory);
        runs = newRuns();
    }

    private Runs newRuns() {
        return new Runs(layout.keyCount(), budget.partitionBits(), depth + 1, operation);
    }

    public void add(InputRows rows, int from, int to) {
        try (Operation step = operation.nested();
                GroupTable.Writer writer = table.new Writer(rows, step)) {
            for (int first = from; first < to; first += selection.batchSize) {
                step.checkCancelled();
                selection.select(rows, first, batchSize(rows, first, to));
                if (selection.count > 0 && rowsToBypass > 0 && !rows.areStates()) {
                    bypass(rows);
                } else if (selection.count > 0) {
                    writer.add(selection);
                    rowsInTable += selection.count;
                    if (isFull(table.size(), table.stringBytes())) {
                        rowsToBypass = rowsInTable < (long) MIN_REDUCTION * table.size()
                                ? (long) RUNS_BETWEEN_TRIES * table.size()
                                : 0;
                        flushTable();
                        compactIfLarge();
                    }
                }
            }
        }
    }

    /** A batch of long strings is cut short, since a table or a buffer takes all of it before it is flushed. */
    private int batchSize(InputRows rows, int first, int to) {
        int size = Segments.batch(first, to);
        for (int i = 0; i < rows.columns().size(); i++) {
            size = rows.columns().get(i).rowsWithin(budget.stringBytes(), first, size);
        }
        return size;
    }

    private boolean isFull(int rows, long stringBytes) {
        return rows > budget.groups() || (stringBytes > budget.stringBytes() && rows > budget.fewGroups());
    }

    private void bypass(InputRows rows) {
        if (isFull(buffer.size() + selection.count, buffer.stringBytes())) {
            flushBuffer();
            compactIfLarge();
        }
        buffer.append(rows.columns(), selection);
        rowsToBypass -= selection.count;
    }

    private void flushTable() {
        try (Operation step = operation.nested()) {
            if (table.size() > 0) {
                runs.add(table.states(step), step);
            }
        }
        table.clear();
        rowsInTable = 0;
    }

    private void flushBuffer() {
        try (Operation step = operation.nested()) {
            if (buffer.size() > 0) {
                runs.add(new InputRows(buffer.columns(), buffer.size(), List.of(), false), step);
            }
        }
        buffer.clear();
    }

    /** Replaces the runs by their groups. They double in between, so a row takes part about twice. */
    private void compactIfLarge() {
        if (runs.bytes() > Math.max(budget.runBytes(), 2 * bytesAfterCompaction)) {
            try (Runs old = runs) {
                runs = newRuns();
                for (int p = 0, groups = 0; p < budget.partitions(); p++) {
                    int partition = p;
                    groups = aggregate(
                            List.of(old),
                            partition,
                            groups,
                            operation,
                            (merged, step) -> runs.addTo(partition, merged.states(step), step));
                }
            }
            bytesAfterCompaction = runs.bytes();
        }
    }

    /** Hands the groups of one partition to a sink, and returns about how many the next will have. */
    private int aggregate(List<Runs> all, int partition, int expectedGroups, Operation serial, Sink sink) {
        try (Aggregator part = new Aggregator(layout, budget.ofPartition(), depth + 1, serial)) {
            part.table.reserve(expectedGroups + expectedGroups / 8);
            all.forEach(some -> some.feed(partition, part));
            int groups = part.table.size();
            if (groups > 0 || !part.runs.isEmpty()) {
                finish(List.of(part), serial, () -> sink);
            }
            return groups;
        }
    }

    /** Merges the work of at least one aggregator on the threads of {@code operation}, and gives each of those a sink. */
    public static void finish(List<Aggregator> all, Operation operation, Supplier<Sink> newSink) {
        Aggregator first = all.getFirst();
        List<Aggregator> left = all;
        if (all.stream().allMatch(each -> each.runs.isEmpty())
                && all.stream().mapToLong(each -> each.table.size()).sum() <= 2L * first.budget.groups()) {
            all.subList(1, all.size()).forEach(first::absorb);
            left = List.of(first);
        }
        if (left.size() == 1 && first.runs.isEmpty()) {
            try (Operation step = first.operation.nested()) {
                newSink.get().accept(first.table, step);
            }
        } else {
            finishPartitions(left, operation, newSink);
        }
    }

    private void absorb(Aggregator other) {
        try (other;
                Operation step = operation.nested()) {
            InputRows states = other.table.states(step);
            add(states, 0, states.size());
        }
    }

    private static void finishPartitions(List<Aggregator> all, Operation operation, Supplier<Sink> newSink) {
        operation.workers.parallel(
                operation.workers.threads(),
                all.size(),
                () -> worker -> all.get(worker).flushAll());
        Aggregator first = all.getFirst();
        List<Runs> runs = all.stream().map(each -> each.runs).toList();
        operation.workers.parallel(
                Math.min(operation.workers.threads(), first.budget.workers()), first.budget.partitions(), () -> {
                    Sink sink = newSink.get();
                    Operation serial = operation.nestedSerial();
                    int[] groups = {0};
                    return partition -> groups[0] = first.aggregate(runs, partition, groups[0], serial, sink);
                });
    }

    private void flushAll() {
        flushTable();
        flushBuffer();
        table.close();
        bufferMemory.close();
    }

    /** The table, as long as all groups are in it. */
    @Nullable
    GroupTable onlyTable() {
        return runs.isEmpty() ? table : null;
    }

    @Override
    public void close() {
        table.close();
        bufferMemory.close();
        runs.close();
    }
}
