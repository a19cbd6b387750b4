package io.lanework.joins.internal.inequality;

import io.lanework.joins.internal.match.LookupResults;
import io.lanework.joins.internal.match.Lookups;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/** One worker's merge of the two sides of an {@link AsOfSweep}. */
final class Sweeper implements Lookups {
    private final CodedRows build;
    private final CodedRows probe;

    /** The greatest id, that of keys which have no partner. Its element of {@link #latest} takes the writes that should have no effect. */
    private final int absent;

    private final boolean isReversed;
    private final Operation operation;

    /** For each key, the last build row so far, or -1. */
    private MemorySegment latest = MemorySegment.NULL;

    private int buildRead;
    private int buildEnd;
    private int probeRead;
    private int probeEnd;

    /** The place in the batch of the first build row that is yet to come. */
    private int next;

    Sweeper(CodedRows build, CodedRows probe, int absent, boolean isReversed, Operation operation) {
        this.build = build;
        this.probe = probe;
        this.absent = absent;
        this.isReversed = isReversed;
        this.operation = operation;
    }

    /** Turns to a task. Its rows count in the direction of the sweep. */
    Lookups start(MemorySegment latestBefore, int buildFrom, int buildTo, int probeFrom, int probeTo) {
        latest = latestBefore;
        buildRead = buildFrom;
        buildEnd = buildTo;
        probeRead = probeFrom;
        probeEnd = probeTo;
        next = build.size = 0;
        return this;
    }

    @Override
    public boolean next(LookupResults hits) {
        if (probeRead == probeEnd) {
            return false;
        }
        int count = Segments.batch(probeRead, probeEnd);
        int size = probe.read(probeRead, count).size;
        probeRead += count;

        int[] partners = hits.values;
        int done = 0;
        while (done < size && hasBuildRow()) {
            done = merge(done, partners);
        }
        for (; done < size; done++) {
            partners[done] = Ints.get(latest, probe.ids[done]);
        }
        for (int i = 0; i < size; i++) {
            partners[i] |= Bits.maskIfNegative(absent - 1 - probe.ids[i]);
        }

        System.arraycopy(probe.rows, 0, hits.rows, 0, size);
        if (isReversed) { // so that the left columns can be output in place
            CodedRows.reverse(hits.rows, size);
            CodedRows.reverse(partners, size);
        }
        hits.cover(probe.first, count);
        hits.lookedUp += size;
        hits.foundRows(size);
        return true;
    }

    private boolean hasBuildRow() {
        while (next == build.size && buildRead < buildEnd) {
            operation.checkCancelled();
            int count = Segments.batch(buildRead, buildEnd);
            build.read(buildRead, count);
            buildRead += count;
            next = 0;
        }
        return next < build.size;
    }

    /**
     * Merges until either batch ends, and returns how many probe rows are done. Which side comes next cannot be predicted, so each step
     * does the work of both, and only that of one counts.
     */
    private int merge(int done, int[] partners) {
        MemorySegment rowOfKey = Segments.asNative(latest);
        long[] codes = build.values(0);
        long[] limits = probe.values(0);
        int[] buildIds = build.ids;
        int[] buildRows = build.rows;
        int[] probeIds = probe.ids;
        int builds = build.size;
        int probes = probe.size;
        int at = next;
        int unused = absent;
        while (at != builds && done != probes) {
            int passes = codes[at] <= limits[done] ? 1 : 0;
            partners[done] = NativeMemory.getInt(rowOfKey, (long) probeIds[done] * Integer.BYTES);
            rowOfKey.set(
                    Segments.INT, (long) Math.max(buildIds[at], unused & (passes - 1)) * Integer.BYTES, buildRows[at]);
            at += passes;
            done += 1 - passes;
        }
        next = at;
        return done;
    }
}
