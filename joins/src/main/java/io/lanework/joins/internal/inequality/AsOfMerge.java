package io.lanework.joins.internal.inequality;

import io.lanework.joins.JoinPhase;
import io.lanework.joins.internal.match.JoinInputs;
import io.lanework.joins.internal.match.Lookups;
import io.lanework.joins.internal.match.MatchRounds;
import io.lanework.joins.internal.match.MatchTasks;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The as-of join of two large sides in any order, whose keys have many rows. Both are sorted by key and time, and then merged. That
 * costs each left row one cache miss, to note its partner, where a search would cost several.
 */
public record AsOfMerge(IndexedJoin join) implements InequalityJoin {
    /** In a smaller group, a search reads only a line or two. */
    private static final int MIN_ROWS_PER_KEY = 32;

    /** With fewer left rows, searching for each is quicker than passing all right rows. */
    private static final int MAX_BUILD_ROWS_PER_PROBE_ROW = 8;

    private static final int TASKS_PER_WORKER = 8;

    /** Returns a merge in place of an as-of join if that pays and fits, and otherwise null. */
    public static @Nullable AsOfMerge ifLarge(IndexedJoin join, Operation operation) {
        long rows = join.build().span();
        boolean pays = rows * Long.BYTES > operation.caches().level2()
                && rows >= MIN_ROWS_PER_KEY * join.expectedKeys()
                && rows <= (long) MAX_BUILD_ROWS_PER_PROBE_ROW * join.probe().span();
        boolean fits = operation.spill().isAllowed()
                || SortedGroups.BYTES_PER_ROW * (rows + join.probe().span()) <= operation.memory.available();
        return pays && fits && Bound.needsNoRanks(join.match().inequalities().getFirst(), join.build(), operation)
                ? new AsOfMerge(join)
                : null;
    }

    @Override
    public InequalityMatch match() {
        return join.match();
    }

    @Override
    public boolean keepsProbeOrder() {
        return true;
    }

    @Override
    public long maxBytes(JoinInputs inputs, Operation operation) {
        return join.maxBytes(inputs, operation)
                + (long) SortedGroups.BYTES_PER_ROW * join.probe().span();
    }

    @Override
    public int run(JoinInputs inputs, MatchRounds rounds) {
        int rows = join.probe().span();
        try (Operation step = InequalityJoin.beginStep(rounds.operation())) {
            MemorySegment partners = Ints.filled(rows, -1, step);
            try (Operation sorting = step.nested()) {
                findPartners(partners, rounds, sorting);
            }
            rounds.run(MatchTasks.ofMorsels(
                    rows, step.workers.countFor(rows), () -> (from, to) -> list(partners, from, to)));
        }
        return join.build().span();
    }

    private void findPartners(MemorySegment partners, MatchRounds rounds, Operation operation) {
        Condition.Compared times = match().inequalities().getFirst();
        Bound bound = new Bound(times, join.build(), operation);
        NumberedRows numbered =
                NumberedRows.of(match().keys(), join.build(), join.expectedKeys(), Integer.MAX_VALUE, operation);
        SortedGroups build = SortedGroups.of(numbered, bound);
        SortedGroups probe = SortedGroups.of(
                numbered.with(join.probe()),
                bound.on(times.columns().on(join.probe().side())));
        rounds.metrics().lap(JoinPhase.SORT);

        int workers = operation.workers.countFor(probe.size());
        int tasks = TASKS_PER_WORKER * workers;
        operation.workers.parallel(workers, tasks, () -> {
            Merger merger = new Merger(build, probe, bound.isStrict, partners);
            return task -> operation.workers.forEachBatch(
                    (long) probe.size() * task / tasks,
                    (long) probe.size() * (task + 1) / tasks,
                    (first, count) -> merger.merge((int) first, count));
        });
    }

    private static Lookups list(MemorySegment partners, int from, int to) {
        int[] next = {from};
        return hits -> {
            int first = next[0];
            int count = Segments.batch(first, to);
            next[0] += count;
            for (int i = 0; i < count; i++) {
                hits.rows[i] = first + i;
            }
            Segments.copy(partners, Segments.INT, (long) first * Integer.BYTES, hits.values, 0, count);
            hits.cover(first, count);
            hits.lookedUp += count;
            hits.foundRows(count);
            return count > 0;
        };
    }

    /** One worker's merge, a batch of sorted probe rows at a time. */
    private static final class Merger {
        /** The build rows that are looked at without a search. */
        private static final int WINDOW = 4;

        private final SortedGroups build;
        private final SortedGroups probe;
        private final boolean isStrict;
        private final MemorySegment partners;
        private final int[] found = new int[Segments.BATCH];

        Merger(SortedGroups build, SortedGroups probe, boolean isStrict, MemorySegment partners) {
            this.build = build;
            this.probe = probe;
            this.isStrict = isStrict;
            this.partners = partners;
        }

        void merge(int first, int count) {
            for (int id = probe.firstGroupFrom(first + 1L) - 1, from = first; from < first + count; id++) {
                int to = Math.min(probe.start(id + 1), first + count);
                mergeGroup(build.start(id), build.start(id + 1), from, to, first);
                from = to;
            }
            for (int i = 0; i < count; i++) {
                Ints.set(partners, probe.row(first + i), found[i]);
            }
        }

        /** Finds the partners of the probe rows at some positions among the build rows from {@code start} up to {@code end}. */
        private void mergeGroup(int start, int end, int from, int to, int firstOfBatch) {
            int next = start;
            for (int position = from; position != to; position++) {
                long time = probe.code(position);
                if (!isStrict || time != Long.MIN_VALUE) {
                    next = skipPassing(next, end, isStrict ? time - 1 : time);
                }
                found[position - firstOfBatch] = next == start ? -1 : build.row(next - 1);
            }
        }

        /** Mostly none or a few rows pass, and counting those in a window takes no branch. Beyond that, the steps double. */
        private int skipPassing(int next, int end, long limit) {
            if (end - next >= WINDOW && build.code(next + WINDOW - 1) > limit) {
                return next + passes(next, limit) + passes(next + 1, limit) + passes(next + 2, limit);
            }
            long step = 1;
            for (; step <= end - next && build.code((int) (next + step - 1)) <= limit; step *= 2) {
                next += (int) step;
            }
            for (step /= 2; step != 0; step /= 2) {
                next += step <= end - next && build.code((int) (next + step - 1)) <= limit ? (int) step : 0;
            }
            return next;
        }

        private int passes(int position, long limit) {
            return build.code(position) <= limit ? 1 : 0;
        }
    }
}
