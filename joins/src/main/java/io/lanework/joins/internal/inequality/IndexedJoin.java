package io.lanework.joins.internal.inequality;

import io.lanework.joins.JoinPhase;
import io.lanework.joins.internal.flow.JoinMetrics;
import io.lanework.joins.internal.match.DuplicateGroups;
import io.lanework.joins.internal.match.JoinInputs;
import io.lanework.joins.internal.match.MatchRounds;
import io.lanework.joins.internal.match.MatchTasks;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/**
 * A range join, or an as-of join of rows in any order: all workers build an {@link InequalityIndex}, and then probe it in morsels. What
 * memory does not hold lies in files. If there may be none, a range join indexes one block of build rows after another.
 *
 * @param expectedKeys about how many keys the build rows have
 */
public record IndexedJoin(InequalityMatch match, SideRows build, SideRows probe, long expectedKeys)
        implements InequalityJoin {
    private static final int BUILD_ROWS_PER_FEW = 4;

    @Override
    public boolean keepsProbeOrder() {
        return match.goal() == InequalityMatch.Goal.NEAREST;
    }

    @Override
    public long maxBytes(JoinInputs inputs, Operation operation) {
        return (InequalityIndex.bytesPerRow(match) + InequalityIndex.bytesPerKey(match)) * build.span()
                + (hasFewProbeRows() ? (long) OrderedRanges.BYTES_PER_ROW * probe.span() : 0);
    }

    @Override
    public int run(JoinInputs inputs, MatchRounds rounds) {
        run(rounds);
        return build.span();
    }

    private void run(MatchRounds rounds) {
        int workers = rounds.operation().workers.countFor((long) build.span() + probe.span());
        for (int from = build.from(); from < build.to(); ) {
            try (Operation step = InequalityJoin.beginStep(rounds.operation())) {
                InequalityIndex index = indexFrom(from, step);
                rounds.metrics().lap(JoinPhase.SORT);
                MatchTasks morsels =
                        MatchTasks.ofMorsels(probe.span(), workers, () -> index.newProber(match, probe, step)::start);
                DuplicateGroups ranges = index.rowsOfSingleRanges();
                boolean ordersRanges =
                        hasFewProbeRows() && probe.span() <= step.memory.available() / 4 / OrderedRanges.BYTES_PER_ROW;
                rounds.run(
                        ranges != null && ordersRanges
                                ? new OrderedRanges(morsels, probe.span(), ranges, step).tasks(workers)
                                : morsels);
                from = index.end();
            }
        }
    }

    /** Whether the probe rows are so few that taking them out of order costs little. */
    private boolean hasFewProbeRows() {
        return match.goal() == InequalityMatch.Goal.ALL && probe.span() <= build.span() / BUILD_ROWS_PER_FEW;
    }

    /** The rows get half of the memory and the keys a quarter, which leaves some to the later stages. */
    private InequalityIndex indexFrom(int from, Operation operation) {
        long room = operation.memory.available();
        if (room == Long.MAX_VALUE || operation.spill().isAllowed() || match.goal() == InequalityMatch.Goal.NEAREST) {
            return new InequalityIndex(match, build, expectedKeys, Integer.MAX_VALUE, operation);
        }
        long rows = Math.max(Segments.BATCH, room / 2 / Math.max(1, InequalityIndex.bytesPerRow(match)));
        SideRows block = build.between(from, (int) Math.min(from + rows, build.to()));
        return new InequalityIndex(
                match,
                block,
                expectedKeys,
                Math.clamp(room / 4 / Math.max(1, InequalityIndex.bytesPerKey(match)), 1, Integer.MAX_VALUE),
                operation);
    }

    /** Returns the number of pairs that it would propose, without listing them. */
    public long countPairs(Operation operation) {
        LongAdder pairs = new LongAdder();
        Consumer<MatchTasks> counter =
                tasks -> tasks.forEachHits(probe.span(), operation, hits -> pairs.add(hits.rowsInRanges()));
        new IndexedJoin(match.withGoal(InequalityMatch.Goal.COUNT), build, probe, expectedKeys)
                .run(new MatchRounds(operation, new JoinMetrics(), counter));
        return pairs.sum();
    }
}
