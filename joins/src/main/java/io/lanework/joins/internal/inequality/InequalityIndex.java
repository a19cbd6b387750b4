package io.lanework.joins.internal.inequality;

import io.lanework.joins.Comparison;
import io.lanework.joins.internal.match.DuplicateGroups;
import io.lanework.joins.internal.match.LookupResults;
import io.lanework.joins.internal.match.Lookups;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Some build rows, in the form in which a probe row finds its partners by a key and up to two inequalities. Any thread may probe it. */
public final class InequalityIndex {
    /** Finds the partners under some bounds. {@code NOT_EQUAL} takes two of these, for the lesser and for the greater values. */
    private record Part(List<Bound> bounds, IntFunction<Finder> newFinder) {}

    private final KeyIds ids;
    private final List<Part> parts = new ArrayList<>();
    private final List<DuplicateGroups> ranges = new ArrayList<>();
    private boolean isLayered;

    /**
     * @param expectedKeys about how many keys there are
     * @param mostKeys how many there is room for; rows beyond those are left out
     */
    public InequalityIndex(
            InequalityMatch match, SideRows rows, long expectedKeys, long mostKeys, Operation operation) {
        NumberedRows build = NumberedRows.of(match.keys(), rows, expectedKeys, mostKeys, operation);
        ids = build.ids();
        List<Condition.Compared> inequalities = match.inequalities();
        if (isNotEqual(match)) {
            for (Comparison half : List.of(Comparison.LESS, Comparison.GREATER)) {
                add(
                        List.of(new Condition.Compared(
                                inequalities.getFirst().columns(), half, OptionalDouble.empty())),
                        match.goal(),
                        build);
            }
        } else {
            add(inequalities, match.goal(), build);
        }
    }

    private static boolean isNotEqual(InequalityMatch match) {
        return match.inequalities().stream().anyMatch(inequality -> inequality.comparison() == Comparison.NOT_EQUAL);
    }

    private void add(List<Condition.Compared> inequalities, InequalityMatch.Goal goal, NumberedRows build) {
        List<Bound> bounds = inequalities.stream()
                .map(inequality -> new Bound(inequality, ids.rows, build.operation()))
                .toList();
        boolean areIndependent = bounds.size() == 2 && !InequalityMatch.isBand(inequalities, ids.rows.side());
        parts.add(new Part(
                bounds,
                areIndependent
                        ? forIndependent(bounds.getFirst(), bounds.getLast(), goal, build)
                        : forOneColumn(bounds, goal, build)));
    }

    private IntFunction<Finder> forOneColumn(List<Bound> bounds, InequalityMatch.Goal goal, NumberedRows build) {
        if (goal == InequalityMatch.Goal.ANY
                && bounds.size() == 1
                && !NumberedRows.hasTooManyKeys(build.rows(), build.keyCount(), build.operation())) {
            Extremes extremes = Extremes.of(build, bounds.getFirst());
            return _ -> extremes;
        }
        SortedGroups groups = SortedGroups.of(build, bounds.isEmpty() ? null : bounds.getFirst());
        SampledCodes codes = new SampledCodes(groups, build.operation());
        if (goal == InequalityMatch.Goal.NEAREST) {
            return maxRows -> new NearestFinder(groups, codes, new Searches(maxRows));
        }
        DuplicateGroups rows = rangesOf(groups, build.operation());
        return maxRows -> new RangeFinder(groups, codes, rows, bounds.size(), new Searches(maxRows));
    }

    private IntFunction<Finder> forIndependent(
            Bound first, Bound second, InequalityMatch.Goal goal, NumberedRows build) {
        if (goal == InequalityMatch.Goal.COUNT) {
            return new PartnerCounts(build, first, second)::newFinder;
        }
        isLayered = true;
        Layers layers = Layers.of(build, first, second);
        DuplicateGroups rows = goal == InequalityMatch.Goal.ANY ? null : rangesOf(layers.groups(), build.operation());
        SampledCodes codes = new SampledCodes(layers.groups(), build.operation());
        return maxRows -> new LayerFinder(layers, codes, rows, maxRows);
    }

    private DuplicateGroups rangesOf(SortedGroups groups, Operation operation) {
        ranges.add(DuplicateGroups.over(groups.rows(), groups.size(), operation));
        return ranges.getLast();
    }

    /** The most memory for each build row, keys aside. */
    public static long bytesPerRow(InequalityMatch match) {
        List<Condition.Compared> inequalities = match.inequalities();
        long bytes = Ranks.BYTES_PER_ROW
                * inequalities.stream()
                        .filter(each -> !each.columns().fitInLong())
                        .count();
        if (match.hasIndependentBounds()) {
            return bytes + Math.max(Layers.BYTES_PER_ROW, PartnerCounts.BYTES_PER_ROW);
        }
        bytes += match.keepsOnlyExtremes() ? 0 : SortedGroups.BYTES_PER_ROW;
        return isNotEqual(match) ? 2 * bytes : bytes;
    }

    /** The most memory for a key of the mean length. */
    public static long bytesPerKey(InequalityMatch match) {
        long bytes = 0;
        for (KeyCondition key : match.keys()) {
            ColumnData values = key.columns().on(match.buildSide()).entries();
            bytes += 4 * (Long.BYTES + values.usedBytes() / Math.max(1, values.size()));
        }
        return bytes == 0 ? 0 : bytes + KeyIds.BYTES_PER_KEY;
    }

    /** The row after the last that it holds. */
    int end() {
        return ids.rows.to();
    }

    /** The rows in which each probe row has one range of partners at most, or null if they are found in another way. */
    @Nullable
    DuplicateGroups rowsOfSingleRanges() {
        return ranges.size() == 1 && !isLayered ? ranges.getFirst() : null;
    }

    /** Allocates now what a cursor that skips settled build rows would allocate later. */
    public void prepareToSkip() {
        ranges.forEach(DuplicateGroups::skips);
    }

    /** Takes the match of this index, perhaps with other probe columns. */
    public Prober newProber(InequalityMatch match, SideRows probe, Operation operation) {
        return new Prober(match, probe, operation);
    }

    /** A worker's handle for probing the index with one range of probe rows after another. */
    public final class Prober implements Lookups {
        private final CodedRows[] batches = new CodedRows[parts.size()];
        private final Finder[] finders = new Finder[parts.size()];
        private int first;
        private int count;
        private int end;

        /** That which has last looked at the batch. */
        private int part;

        private Prober(InequalityMatch match, SideRows probe, Operation operation) {
            KeyIds.Reader keys = ids.reader(match.keys(), probe.side(), operation);
            for (int i = 0; i < batches.length; i++) {
                List<Bound.Reader> limits = new ArrayList<>();
                for (Bound bound : parts.get(i).bounds) {
                    limits.add(bound.limits(
                            match.inequalities().get(limits.size()).columns().on(probe.side()), operation));
                }
                batches[i] = new CodedRows(probe, false, keys, ids.count, limits);
                finders[i] = parts.get(i).newFinder.apply(batches[i].rows.length);
            }
        }

        /** Turns to the rows from {@code from} up to {@code to}. */
        public Lookups start(int from, int to) {
            first = from;
            count = 0;
            end = to;
            return this;
        }

        @Override
        public boolean next(LookupResults hits) {
            if (count > 0 && finders[part].findMore(batches[part], hits)) {
                return true;
            }
            if (count == 0 || ++part == finders.length) {
                part = 0;
                first += count;
                count = Segments.batch(first, end);
                if (count == 0) {
                    return false;
                }
            }
            finders[part].find(batches[part].read(first, count), hits);
            hits.cover(first, count);
            hits.lookedUp += part == 0 ? batches[part].size : 0;
            return true;
        }
    }
}
