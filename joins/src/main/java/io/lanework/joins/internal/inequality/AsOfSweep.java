package io.lanework.joins.internal.inequality;

import io.lanework.joins.JoinPhase;
import io.lanework.joins.internal.match.JoinInputs;
import io.lanework.joins.internal.match.MatchRounds;
import io.lanework.joins.internal.match.MatchTasks;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The as-of join of two sides that are in time order. It merges them by time, and keeps only the latest right row of each key. A forward
 * join does the same from the last rows to the first.
 *
 * <p>Each task sweeps one span of time. It starts from the latest rows before that span, which the workers have found beforehand.
 */
public final class AsOfSweep implements InequalityJoin {
    private static final int TASKS_PER_WORKER = 4;

    private final InequalityMatch match;
    private final SideRows build;
    private final SideRows probe;
    private final long expectedKeys;
    private final Bound bound;
    private final TimeOrder buildOrder;
    private final TimeOrder probeOrder;

    /** How many rows of each side come before a task. */
    private record Cut(int buildRows, int probeRows) {}

    private AsOfSweep(IndexedJoin join, Bound bound, TimeOrder buildOrder, TimeOrder probeOrder) {
        match = join.match();
        build = join.build();
        probe = join.probe();
        expectedKeys = join.expectedKeys();
        this.bound = bound;
        this.buildOrder = buildOrder;
        this.probeOrder = probeOrder;
    }

    /** Returns a sweep in place of an as-of join if both sides prove to be in time order and its workers can share them, and otherwise null. */
    public static @Nullable AsOfSweep ifOrdered(IndexedJoin join, Operation operation) {
        Condition.Compared times = join.match().inequalities().getFirst();
        // The keys of a small side are not estimated.
        boolean isSmall = join.expectedKeys() <= operation.caches().level2() / Long.BYTES;
        if (!Bound.needsNoRanks(times, join.build(), operation)
                || (!isSmall && NumberedRows.hasTooManyKeys(join.build(), join.expectedKeys(), operation))) {
            return null;
        }
        Bound bound = new Bound(times, join.build(), operation);
        ColumnData probeTimes = times.columns().on(join.probe().side());
        TimeOrder ofProbe =
                TimeOrder.of(join.probe(), bound.isComplemented, () -> bound.limits(probeTimes, operation), operation);
        TimeOrder ofBuild =
                ofProbe == null ? null : TimeOrder.of(join.build(), bound.isComplemented, bound::codes, operation);
        return ofProbe == null || ofBuild == null ? null : new AsOfSweep(join, bound, ofBuild, ofProbe);
    }

    @Override
    public InequalityMatch match() {
        return match;
    }

    @Override
    public boolean keepsProbeOrder() {
        return !bound.isComplemented;
    }

    /** At worst, each row has a key of its own. */
    @Override
    public long maxBytes(JoinInputs inputs, Operation operation) {
        return InequalityIndex.bytesPerKey(match) * build.span();
    }

    @Override
    public int run(JoinInputs inputs, MatchRounds rounds) {
        try (Operation step = InequalityJoin.beginStep(rounds.operation())) {
            NumberedRows rows = NumberedRows.of(match.keys(), build, expectedKeys, Integer.MAX_VALUE, step);
            int workers = step.workers.countFor(inputs.rows());
            long fitting = step.memory.available() / 4 / Integer.BYTES / (rows.keyCount() + 1L);
            boolean keysAreFew = rows.keyCount() <= step.caches().level2() / Long.SIZE;
            List<Cut> cuts = cut(NumberedRows.chunks(
                    inputs.rows(),
                    rows.keyCount(),
                    Math.clamp(fitting, 1, workers > 1 && keysAreFew ? TASKS_PER_WORKER * workers : workers)));
            MemorySegment[] latest = latestBefore(cuts, rows);
            rounds.metrics().lap(JoinPhase.BUILD);

            ColumnData probeTimes = match.inequalities().getFirst().columns().on(probe.side());
            rounds.run(new MatchTasks(latest.length, JoinPhase.MATCH, () -> {
                Sweeper sweeper = new Sweeper(
                        rows.open(bound.isComplemented, List.of(bound.codes())),
                        rows.with(probe).open(bound.isComplemented, List.of(bound.limits(probeTimes, step))),
                        rows.keyCount(),
                        bound.isComplemented,
                        step);
                return task -> sweeper.start(
                        latest[task],
                        cuts.get(task).buildRows,
                        build.span(),
                        cuts.get(task).probeRows,
                        cuts.get(task + 1).probeRows);
            }));
        }
        return build.span();
    }

    /** Returns the starts of tasks with about equally many rows, and then their end. All build rows before a task pass all its limits. */
    private List<Cut> cut(int tasks) {
        List<Cut> cuts = new ArrayList<>(List.of(new Cut(0, 0)));
        long share = ((long) build.span() + probe.span()) / tasks;
        int passed = 0;
        for (int block = 1; block < probeOrder.blocks && cuts.size() < tasks; block++) {
            while (passed < buildOrder.blocks && buildOrder.lasts[passed] <= probeOrder.firsts[block]) {
                passed++;
            }
            if ((long) buildOrder.start(passed) + probeOrder.start(block) >= share * cuts.size()) {
                cuts.add(new Cut(buildOrder.start(passed), probeOrder.start(block)));
            }
        }
        cuts.add(new Cut(build.span(), probe.span()));
        return cuts;
    }

    /** Returns for each task the latest row of each key before it, or -1. */
    private MemorySegment[] latestBefore(List<Cut> cuts, NumberedRows rows) {
        Operation operation = rows.operation();
        MemorySegment[] latest = new MemorySegment[cuts.size() - 1];
        operation.workers.parallel(operation.workers.countFor(build.span()), latest.length, () -> {
            CodedRows batch = rows.open(bound.isComplemented, List.of());
            return task -> {
                latest[task] = Ints.filledAlone(rows.keyCount() + 1L, -1, operation);
                findLatest(
                        batch, cuts.get(Math.max(0, task - 1)).buildRows, cuts.get(task).buildRows, rows, latest[task]);
            };
        });
        operation.workers.shareBatches(
                rows.keyCount(), operation.workers.countFor((long) rows.keyCount() * latest.length), (first, count) -> {
                    for (int task = 2; task < latest.length; task++) {
                        for (long id = first; id < first + count; id++) {
                            int own = Ints.get(latest[task], id);
                            Ints.set(latest[task], id, own < 0 ? Ints.get(latest[task - 1], id) : own);
                        }
                    }
                });
        return latest;
    }

    /** Goes back from the end of a span, and stops once it has met every key. */
    private static void findLatest(CodedRows batch, int from, int to, NumberedRows rows, MemorySegment latest) {
        int absent = rows.keyCount();
        for (int end = to, missing = absent; end > from && missing > 0; end -= Segments.BATCH) {
            rows.operation().checkCancelled();
            int count = Segments.batch(from, end);
            missing -= keepUnmet(batch.read(end - count, count), absent, latest);
        }
    }

    private static int keepUnmet(CodedRows batch, int absent, MemorySegment latest) {
        int met = 0;
        for (int i = batch.size - 1; i >= 0; i--) {
            if (Ints.get(latest, batch.ids[i]) < 0 && batch.ids[i] != absent) {
                Ints.set(latest, batch.ids[i], batch.rows[i]);
                met++;
            }
        }
        return met;
    }
}
