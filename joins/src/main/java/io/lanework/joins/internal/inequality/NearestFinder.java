package io.lanework.joins.internal.inequality;

import io.lanework.joins.internal.match.LookupResults;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Prefetch;

/** Finds the partner of an as-of join: the last row of a group whose code passes. */
record NearestFinder(SortedGroups groups, SampledCodes codes, Searches searches) implements Finder {
    @Override
    public void find(CodedRows batch, LookupResults hits) {
        searches.locate(batch, groups);
        searches.searchAll(codes, batch.values(0));
        Prefetch.slots(groups.rows(), searches.positions, searches.size, Integer.BYTES, 0);
        for (int i = 0; i < searches.size; i++) {
            int last = searches.positions[i] - 1;
            hits.rows[i] = batch.rows[searches.places[i]];
            hits.values[i] = groups.row(Math.max(last, 0)) | Bits.maskIfNegative(last - searches.starts[i]);
        }
        hits.foundRows(searches.size);
    }
}
