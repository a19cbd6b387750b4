package io.lanework.joins.internal.inequality;

import io.lanework.joins.internal.match.DuplicateGroups;
import io.lanework.joins.internal.match.LookupResults;
import io.lanework.kernels.internal.jit.Bits;
import org.jspecify.annotations.Nullable;

/** Finds partners in {@link Layers}, one layer for all rows of a batch at a time. A row drops out once a layer has none for it. */
final class LayerFinder implements Finder {
    private final Layers layers;
    private final SampledCodes codes;
    /** Null if any one partner will do, which the first layer then has. */
    private final @Nullable DuplicateGroups ranges;

    /** Their starts and ends are those of each row's present layer. */
    private final Searches searches;

    /** For each place in the batch, where its group starts and ends. */
    private final int[] groupStarts;

    private final int[] groupEnds;
    private int depth;

    LayerFinder(Layers layers, SampledCodes codes, @Nullable DuplicateGroups ranges, int maxRows) {
        this.layers = layers;
        this.codes = codes;
        this.ranges = ranges;
        searches = new Searches(maxRows);
        groupStarts = new int[maxRows];
        groupEnds = new int[maxRows];
    }

    @Override
    public void find(CodedRows batch, LookupResults hits) {
        depth = 0;
        searches.locate(batch, layers.groups());
        for (int i = 0; i < searches.size; i++) {
            groupStarts[searches.places[i]] = searches.starts[i];
            groupEnds[searches.places[i]] = searches.ends[i];
            searches.ends[i] = Ints.get(layers.ends(), searches.starts[i]);
        }
        searches.searchAll(codes, batch.values(0));
        report(batch, hits);
    }

    @Override
    public boolean findMore(CodedRows batch, LookupResults hits) {
        if (ranges == null) {
            return false;
        }
        descend(batch, hits);
        if (searches.size == 0) {
            return false;
        }
        searches.search(codes, batch.values(0));
        report(batch, hits);
        return true;
    }

    /** Of the rows in a layer that pass the first bound, the last has the best second code. So it decides whether any is a partner. */
    private void report(CodedRows batch, LookupResults hits) {
        Searches open = searches;
        long[] limits = batch.values(1);
        int kept = 0;
        for (int i = 0; i < open.size; i++) {
            int place = open.places[i];
            int last = open.positions[i] - 1;
            int passes = Bound.maskIfPasses(layers.secondCode(Math.max(last, 0)), limits[place])
                    & ~Bits.maskIfNegative(last - open.starts[i]);
            open.places[kept] = place;
            open.starts[kept] = open.starts[i];
            open.ends[kept] = open.ends[i];
            open.positions[kept] = last + 1;
            kept -= passes;
        }
        open.size = kept;

        if (ranges == null) {
            for (int i = 0; i < kept; i++) {
                hits.rows[i] = batch.rows[open.places[i]];
                hits.values[i] = layers.groups().row(open.positions[i] - 1);
            }
            hits.foundRows(kept);
            return;
        }
        System.arraycopy(open.positions, 0, hits.ends(), 0, kept);
        for (int i = 0; i < kept; i++) {
            hits.rows[i] = batch.rows[open.places[i]];
            hits.values[i] = firstPartner(open.starts[i], open.positions[i] - 1, limits[open.places[i]]);
        }
        hits.foundRanges(kept, ranges);
    }

    /** Goes back from a partner in steps that double and then halve, so the time follows the number of partners. */
    private int firstPartner(int start, int partner, long limit) {
        long step = 1;
        for (; partner - step >= start && layers.secondCode((int) (partner - step)) <= limit; step *= 2) {
            partner -= (int) step;
        }
        for (step /= 2; step != 0; step /= 2) {
            int candidate = (int) Math.max(start, partner - step);
            partner += (candidate - partner) & Bound.maskIfPasses(layers.secondCode(candidate), limit);
        }
        return partner;
    }

    /** Takes the rows that want more partners and have a further layer to that, between the places of the two rows where their search ended. */
    private void descend(CodedRows batch, LookupResults hits) {
        Searches open = searches;
        depth++;
        int kept = 0;
        for (int i = 0; i < open.size; i++) {
            int place = open.places[i];
            int start = open.ends[i];
            if (start < groupEnds[place] && !hits.isSettled(batch.rows[place])) {
                int position = open.positions[i];
                int end = Ints.get(layers.ends(), (long) groupStarts[place] + depth);
                int from = Ints.get(layers.below(), position - 1);
                int to = position < start ? Ints.get(layers.below(), position) : end;
                open.places[kept] = place;
                open.starts[kept] = start;
                open.ends[kept] = end;
                open.positions[kept] = from;
                open.stops[kept++] = to;
            }
        }
        open.size = kept;
    }
}
