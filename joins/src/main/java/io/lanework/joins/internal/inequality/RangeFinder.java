package io.lanework.joins.internal.inequality;

import io.lanework.joins.internal.match.DuplicateGroups;
import io.lanework.joins.internal.match.LookupResults;
import io.lanework.kernels.internal.jit.Bits;

/**
 * Finds partners that lie next to each other in their group. With no bound they are all of it, and with one its start. Two bounds must be
 * a band, whose second codes are the complements of the first, and then the second cuts off a start again.
 */
record RangeFinder(SortedGroups groups, SampledCodes codes, DuplicateGroups ranges, int bounds, Searches searches)
        implements Finder {
    @Override
    public void find(CodedRows batch, LookupResults hits) {
        int[] ends = hits.ends();
        searches.locate(batch, groups);
        if (bounds > 0) {
            searches.searchAll(codes, batch.values(0));
        }
        System.arraycopy(bounds > 0 ? searches.positions : searches.ends, 0, ends, 0, searches.size);
        int[] starts = bounds == 2 ? findStarts(batch) : searches.starts;

        int kept = 0;
        for (int i = 0; i < searches.size; i++) {
            hits.rows[kept] = batch.rows[searches.places[i]];
            hits.values[kept] = starts[i];
            ends[kept] = ends[i];
            kept += Bits.oneIfNegative(starts[i] - ends[i]);
        }
        hits.foundRanges(kept, ranges);
    }

    /** The rows that fail {@code ~code <= limit} are those with {@code code <= ~limit - 1}, unless that overflows and none fails. */
    private int[] findStarts(CodedRows batch) {
        long[] limits = batch.values(1);
        for (int i = 0; i < batch.size; i++) {
            limits[i] = ~limits[i] - 1;
        }
        for (int i = 0; i < searches.size; i++) {
            searches.stops[i] =
                    limits[searches.places[i]] == Long.MAX_VALUE ? searches.starts[i] : searches.positions[i];
            searches.positions[i] = searches.starts[i];
        }
        searches.search(codes, limits);
        return searches.positions;
    }
}
