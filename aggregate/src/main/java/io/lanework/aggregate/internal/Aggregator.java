package io.lanework.aggregate.internal;

import io.lanework.hash.Hashes;
import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.radix.internal.rows.PartitionedStore;
import java.io.Writer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One worker's share of a grouping, or of one of its partitions. See the package's comment. */
final class Aggregator implements AutoCloseable {
    /** A table pays if it has taken in so many rows for each group by the time it is full. */
    private static final int MIN_REDUCTION = 2;

    /** After one that has not, so many tables' worth of rows go straight to the runs before the next try. */
    private static final int RUNS_BETWEEN_TRIES = 32;

    private final Layout layout;
    private final Budget budget;
    private final PartitionedStore.Scheme scheme;
    private final Operation operation;
    private final BatchSelection selection = new BatchSelection();
    private final GroupTable table;

    private final List<SetAside> aside = new ArrayList<>();

    /** The one of them that is not sealed. */
    private @Nullable SetAside open;

    private long rowsInTable;
    private long rowsToBypass;
    private long bytesAfterCompaction;

    /** Takes an operation that has one thread, and allocates only from steps of its own. */
    Aggregator(Layout layout, Budget budget, int depth, Operation operation) {
        this.layout = layout;
        this.budget = budget;
        this.operation = operation;
        scheme = new PartitionedStore.Scheme(
                this::hashKeys, budget.partitionBits(), depth, budget.groups(), budget.stringBytes());
        table = new GroupTable(layout, operation);
    }

    private SetAside open() {
        if (open == null) {
            open = new SetAside(scheme, operation);
            aside.add(open);
        }
        return open;
    }

    private void seal() {
        if (open != null) {
            open.seal();
            open = null;
        }
    }

    private void hashKeys(BatchData rows, long seed, MemorySegment hashes, Operation step) {
        Hashes.defaultHash()
                .withSeed(seed)
                .hash(rows.columns().subList(0, layout.keyCount()), hashes, step.asWorkspace());
    }

    /** Takes in rows until it has set more aside, and returns the first that it has not taken. */
    int addSome(InputRows rows, int from, int to) {
        long before = bytesAside();
        try (Operation step = operation.nested();
                GroupTable.Writer writer = table.new Writer(rows, step)) {
            for (; from < to && bytesAside() == before; from += selection.span) {
                step.checkCancelled();
                // A batch of long strings is cut short, since a table or a buffer takes all of it before it is flushed.
                int most =
                        Math.min(to - from, rows.restrictions().isEmpty() ? Segments.BATCH : BatchSelection.MAX_SPAN);
                selection.select(rows.restrictions(), from, rows.batch().rowsWithin(budget.stringBytes(), from, most));
                if (selection.count > 0 && rowsToBypass > 0 && !rows.areStates()) {
                    bypass(rows.batch());
                } else if (selection.count > 0) {
                    writer.add(selection);
                    rowsInTable += selection.count;
                    flushTableIfFull();
                }
            }
        }
        return from;
    }

    void addAll(InputRows rows) {
        for (int from = 0; from < rows.size(); compactIfDue()) {
            from = addSome(rows, from, rows.size());
        }
    }

    private void bypass(BatchData rows) {
        if (selection.isWhole()) {
            open().rows.append(rows.slice(selection.first, selection.count));
        } else {
            open().rows.append(rows, selection.first, selection.picks(), selection.count);
        }
        rowsToBypass -= selection.count;
    }

    private void flushTableIfFull() {
        int groups = table.size();
        if (groups > budget.groups() || (table.extraBytes() > budget.stringBytes() && groups > budget.fewGroups())) {
            rowsToBypass = rowsInTable < (long) MIN_REDUCTION * groups ? (long) RUNS_BETWEEN_TRIES * groups : 0;
            flushTable();
        }
    }

    private void flushTable() {
        try (Operation step = operation.nested()) {
            open().states.addRun(table.states(step));
        }
        table.clear();
        rowsInTable = 0;
    }

    /**
     * Replaces what is set aside by its groups. That doubles in between, so a row takes part about twice. Without spilling it comes sooner if
     * there would be no room for it later.
     */
    void compactIfDue() {
        long bytes = bytesAside();
        boolean isDue = bytes > Math.max(budget.runBytes(), 2 * bytesAfterCompaction)
                || (bytes > bytesAfterCompaction * 9 / 8
                        && !operation.spill().isAllowed()
                        && operation.memory.obtainable() < 2 * bytes);
        if (isDue) {
            seal();
            List<SetAside> old = List.copyOf(aside);
            SetAside compact = open();
            try {
                for (int p = 0, groups = 0; p < scheme.partitions(); p++) {
                    int partition = p;
                    groups = aggregate(
                            old,
                            partition,
                            groups,
                            operation,
                            (merged, step) -> compact.states.addRun(partition, merged.states(step)));
                }
                old.forEach(SetAside::close);
                aside.removeAll(old);
            } catch (MemoryLimitException e) {
                aside.removeLast().close(); // the rows may still fit as they are
                open = null;
            }
            bytesAfterCompaction = bytesAside();
        }
    }

    long bytesAside() {
        long bytes = 0;
        for (SetAside some : aside) {
            bytes += some.bytes();
        }
        return bytes;
    }

    /** Hands the groups of one partition to a sink, and returns about how many the next will have. */
    private int aggregate(
            List<SetAside> all, int partition, int expectedGroups, Operation serial, Aggregators.Sink sink) {
        try (Aggregator part = new Aggregator(layout, budget.ofPartition(), scheme.depth() + 1, serial)) {
            part.table.reserve(expectedGroups + expectedGroups / 8);
            all.forEach(some -> some.feed(partition, part));
            int groups = part.table.size();
            if (groups > 0 || part.onlyTable() == null) {
                finish(List.of(part), 1, serial, () -> sink);
            }
            return groups;
        }
    }

    /** Merges the work of at least one aggregator on so many threads of {@code operation}, and gives each of those a sink. */
    static void finish(List<Aggregator> all, int workers, Operation operation, Supplier<Aggregators.Sink> newSink) {
        Aggregator first = all.getFirst();
        List<Aggregator> left = all;
        if (all.stream().allMatch(each -> each.onlyTable() != null)
                && all.stream().mapToLong(each -> each.table.size()).sum() <= 2L * first.budget.groups()
                && (workers == 1 || isLight(all))) {
            all.subList(1, all.size()).forEach(first::absorb);
            left = List.of(first);
        }
        if (left.size() == 1 && first.onlyTable() != null) {
            try (Operation step = first.operation.nested()) {
                newSink.get().accept(first.table, step);
            }
        } else {
            finishPartitions(left, workers, operation, newSink);
        }
    }

    /** Whether one thread soon merges and finishes the strings and the lists of values, or no other could help it. */
    private static boolean isLight(List<Aggregator> all) {
        return all.getFirst().layout.keyCount() == 0
                || all.stream().mapToLong(each -> each.table.extraBytes()).sum()
                        <= all.getFirst().budget.stringBytes() / 8;
    }

    private void absorb(Aggregator other) {
        try (other;
                Operation step = operation.nested()) {
            addAll(new InputRows(other.table.states(step), List.of(), true));
        }
    }

    /** Takes over all that another has, which is then of no further use. */
    void adopt(Aggregator other) {
        other.setAllAside();
        aside.addAll(other.aside);
        other.aside.clear();
        bytesAfterCompaction = 0;
    }

    private static void finishPartitions(
            List<Aggregator> all, int workers, Operation operation, Supplier<Aggregators.Sink> newSink) {
        operation.workers.parallel(
                workers, all.size(), () -> worker -> all.get(worker).setAllAside());
        Aggregator first = all.getFirst();
        List<SetAside> aside = all.stream().flatMap(each -> each.aside.stream()).toList();
        operation.workers.parallel(workers, first.scheme.partitions(), () -> {
            Aggregators.Sink sink = newSink.get();
            Operation serial = operation.nestedSerial();
            int[] groups = {0};
            return partition -> groups[0] = first.aggregate(aside, partition, groups[0], serial, sink);
        });
    }

    private void setAllAside() {
        flushTable();
        table.close();
        seal();
    }

    /** The table, as long as all groups are in it. */
    @Nullable
    GroupTable onlyTable() {
        return aside.isEmpty() ? table : null;
    }

    @Override
    public void close() {
        table.close();
        aside.forEach(SetAside::close);
    }
}
