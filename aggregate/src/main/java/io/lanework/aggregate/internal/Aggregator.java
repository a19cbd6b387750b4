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

    /** Merging a group takes about as long as adding two rows. */
    private static final int ROWS_PER_MERGED_GROUP = 16;

    /** After so many rows a table may be renumbered, and again whenever they have grown by half. */
    private static final int FIRST_RENUMBERING = 4 * Segments.BATCH;

    private final Layout layout;
    private final Budget budget;
    private final PartitionedStore.Scheme scheme;
    private final Operation operation;
    private final PassingRows passing = new PassingRows();
    private final GroupTable table;

    private final List<SetAside> aside = new ArrayList<>();

    /** The one of them that is not sealed. */
    private @Nullable SetAside open;

    private long rowsInTable;
    private boolean hasPassedTrial;

    /** Whether the last rows that were filtered have brought new groups, and so a batch with gaps would be refused. */
    private boolean expectsNewGroups;

    private long rowsToRenumber = FIRST_RENUMBERING;
    private long rowsToBypass;
    private long bytesAfterCompaction;

    /** Takes an operation that has one thread, and allocates only from steps of its own. */
    Aggregator(Layout layout, Budget budget, int depth, Operation operation) {
        this.layout = layout;
        this.budget = budget;
        this.operation = operation;
        scheme = new PartitionedStore.Scheme(
                this::hashKeys, budget.partitionBits(), depth, budget.runRows(), budget.extraBytes());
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
            while (from < to && bytesAside() == before) {
                step.checkCancelled();
                from += addBatch(writer, rows, from, to);
            }
        }
        return from;
    }

    void addAll(InputRows rows) {
        addAll(rows, 0, rows.size());
    }

    void addAll(InputRows rows, int from, int to) {
        for (; from < to; compactIfDue()) {
            from = addSome(rows, from, to);
        }
    }

    /** Takes some of the rows, and returns how many. */
    private int addBatch(GroupTable.Writer writer, InputRows rows, int from, int to) {
        if (rowsToBypass > 0 && !rows.areStates()) {
            return rows.restrictions().isEmpty() ? bypass(rows, from, to) : addFiltered(rows, from, to);
        }
        int count = cut(rows, from, Segments.batch(from, to));
        int passed = passing.read(rows, from, count);
        if (passed < count && (expectsNewGroups || !PassingRows.areNearlyAll(passed, count))) {
            return addFiltered(rows, from, to);
        }
        if (!writer.add(from, count, passed < count ? passing.bits : null)) {
            return addFiltered(rows, from, to);
        }
        rowsInTable += passed;
        flushTableIfFull();
        if (rowsInTable > Math.max(rowsToRenumber, (long) ROWS_PER_MERGED_GROUP * table.size())) {
            table.renumber(operation);
            rowsToRenumber = rowsInTable + rowsInTable / 2;
        }
        return count;
    }

    /** Under a limit, rows of long strings are cut short, since a table or a buffer takes all of them at once. */
    private int cut(InputRows rows, int from, int count) {
        return operation.memory.limit() < Long.MAX_VALUE
                ? rows.batch().rowsWithin(budget.extraBytes(), from, count)
                : count;
    }

    private int addFiltered(InputRows rows, int from, int to) {
        int before = table.size();
        try (Operation step = operation.nested()) {
            addAll(passing.filter(rows, from, cut(rows, from, Math.min(to - from, budget.runRows())), step));
        }
        expectsNewGroups = table.size() != before;
        return passing.span;
    }

    /** Sets rows aside as they are. Enough for a run need not be buffered first. */
    private int bypass(InputRows rows, int from, int to) {
        int count = rows.batch().rowsWithin(budget.extraBytes(), from, Math.min(to - from, budget.runRows()));
        if (count > budget.runRows() / 2 && rows.areFlat()) {
            open().rows.addRun(rows.batch().slice(from, count));
        } else {
            open().rows.append(rows.batch().slice(from, count));
        }
        rowsToBypass -= count;
        return count;
    }

    private void flushTableIfFull() {
        int groups = table.size();
        if (groups > budget.groups()
                || failsTrial(groups)
                || (table.extraBytes() > budget.extraBytes() && groups > budget.fewGroups())) {
            rowsToBypass = rowsInTable < (long) MIN_REDUCTION * groups ? (long) RUNS_BETWEEN_TRIES * groups : 0;
            flushTable();
        }
    }

    /** Among n rows that are drawn from many more keys, about n * n / (2 * keys) repeat an earlier one. */
    private boolean failsTrial(int groups) {
        if (hasPassedTrial || groups <= budget.trialGroups()) {
            return false;
        }
        hasPassedTrial = true;
        long repeats = rowsInTable - groups;
        return repeats < groups
                && Math.min(rowsInTable * rowsInTable / (2 * repeats + 1), budget.rows()) > budget.groups();
    }

    private void flushTable() {
        try (Operation step = operation.nested()) {
            open().states.addRun(table.states(step));
        }
        clearTable();
    }

    void clearTable() {
        table.clear();
        rowsInTable = 0;
        hasPassedTrial = false;
    }

    /**
     * Replaces what is set aside by its groups. That doubles in between, so a row takes part about twice. Without spilling it comes sooner if
     * there would be no room for it later.
     */
    void compactIfDue() {
        long bytes = bytesAside();
        boolean isUrgent = bytes > bytesAfterCompaction * 9 / 8
                && !operation.spill().isAllowed()
                && operation.memory.obtainable() < 2 * bytes;
        if (!isUrgent && bytes <= Math.max(budget.runBytes(), 2 * bytesAfterCompaction)) {
            return;
        }
        seal();
        List<SetAside> old = List.copyOf(aside);
        boolean hasRoom = operation.spill().isAllowed() || operation.memory.obtainable() / 4 > bytes;
        if (compact(old, open(), hasRoom ? bytes * 3 / 4 : Long.MAX_VALUE)) {
            old.forEach(SetAside::close);
            aside.removeAll(old);
        } else {
            aside.removeLast().close();
            open = null;
        }
        bytesAfterCompaction = bytesAside();
    }

    /** Gives up once the first partitions show that the groups will take more than so many bytes, or do not fit. */
    private boolean compact(List<SetAside> old, SetAside compact, long mostBytes) {
        try {
            for (int p = 0, groups = 0; p < scheme.partitions(); p++) {
                int partition = p;
                groups = aggregate(
                        old,
                        partition,
                        groups,
                        operation,
                        (merged, step) -> compact.states.addRun(partition, merged.states(step)));
                if (compact.bytes() / (p + 1) > mostBytes / scheme.partitions()) {
                    return false;
                }
            }
            return true;
        } catch (MemoryLimitException e) {
            return false; // the rows may still fit as they are
        }
    }

    long bytesAside() {
        long bytes = 0;
        for (int i = 0; i < aside.size(); i++) {
            bytes += aside.get(i).bytes();
        }
        return bytes;
    }

    /** Hands the groups of one partition to a sink, and returns about how many the next will have. */
    private int aggregate(List<SetAside> all, int partition, int expectedGroups, Operation serial, Groups.Sink sink) {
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
    static void finish(List<Aggregator> all, int workers, Operation operation, Supplier<Groups.Sink> newSink) {
        Aggregator first = all.getFirst();
        List<Aggregator> left = all;
        if (all.stream().allMatch(each -> each.onlyTable() != null) && areSoonMerged(all, workers)) {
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

    /** Whether one thread merges and finishes the tables in a small part of the time that filling them took. */
    private static boolean areSoonMerged(List<Aggregator> all, int workers) {
        Budget budget = all.getFirst().budget;
        long groups = all.stream().mapToLong(each -> each.table.size()).sum();
        long bytes = all.stream().mapToLong(each -> each.table.extraBytes()).sum();
        long rows = all.stream().mapToLong(each -> each.rowsInTable).sum() / all.size();
        boolean isAlone = workers == 1 || all.getFirst().layout.keyCount() == 0;
        return (all.size() == 1 && isAlone)
                || (groups <= Math.clamp(rows / ROWS_PER_MERGED_GROUP, budget.mergedGroups(), 2L * budget.groups())
                        && (isAlone || bytes <= Math.max(rows, budget.extraBytes() / 8)));
    }

    private void absorb(Aggregator other) {
        try (other;
                Operation step = operation.nested()) {
            addAll(new InputRows(other.table.states(step), List.of(), true));
        }
    }

    /** Takes over all that another has, which is then of no further use. */
    void adopt(Aggregator other) {
        if (layout.keyCount() == 0) {
            absorb(other); // one group cannot be partitioned
            return;
        }
        other.setAllAside();
        aside.addAll(other.aside);
        other.aside.clear();
        bytesAfterCompaction = 0;
    }

    private static void finishPartitions(
            List<Aggregator> all, int workers, Operation operation, Supplier<Groups.Sink> newSink) {
        operation.workers.parallel(
                workers, all.size(), () -> worker -> all.get(worker).setAllAside());
        Aggregator first = all.getFirst();
        List<SetAside> aside = all.stream().flatMap(each -> each.aside.stream()).toList();
        operation.workers.parallel(workers, first.scheme.partitions(), () -> {
            Groups.Sink sink = newSink.get();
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
