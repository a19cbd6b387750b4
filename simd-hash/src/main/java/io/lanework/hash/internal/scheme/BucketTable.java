package io.lanework.hash.internal.scheme;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Prefetch;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/** A table of {@link BucketKernel}'s buckets, in which the few keys that miss their first bucket try others. */
abstract class BucketTable extends StripedTable {
    /** The state of a bucket with no free slot. */
    final int fullState;

    /** The keys that go on to another bucket. */
    final KeySubset further;

    /** What {@link BucketKernel#place} says of each key of a batch, and of each in {@link #further}. */
    final int[] states = new int[Segments.BATCH];

    final int[] furtherStates = new int[Segments.BATCH];
    MemorySegment buckets = MemorySegment.NULL;

    BucketTable(int keyWidth, Operation operation) {
        super(keyWidth, operation);
        fullState = ~BucketKernel.slots(keyWidth);
        further = new KeySubset(keyWidth, operation);
    }

    /** Returns the kernel for some keys, after fetching their buckets. */
    final BucketKernel fetch(int[] wanted, int count) {

        if (exceedsCache()) {
            Prefetch.slots(buckets, wanted, count, BucketKernel.BYTES, 0);
        }
        return BucketKernel.of(keyWidth).pick(count);
    }

    final void findFurther(int[] values) {
        fetch(further.homes, further.size)
                .findAtHome(buckets, further.keys, 0, further.size, further.homes, further.values);
        further.scatter(values);
    }

    final int placeFurther() {
        return fetch(further.homes, further.size)
                .place(buckets, further.keys, 0, further.size, further.homes, further.values, furtherStates);
    }

    static long stateOffset(int bucket) {
        return (long) bucket * BucketKernel.BYTES + BucketKernel.STATE;
    }
}
