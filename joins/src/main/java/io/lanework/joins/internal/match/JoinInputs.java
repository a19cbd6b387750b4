package io.lanework.joins.internal.match;

import io.lanework.kernels.internal.key.TupleSource;
import java.util.List;

/**
 * The normalized keys of both sides, and what an algorithm may assume about them.
 *
 * @param buildAscends whether the keys are expected to ascend, as with {@code probeAscends}
 * @param oneRowPerKey whether it suffices to find one build row of each key, always the same
 * @param ordered whether the order of the tasks, and of the pairs in each, will be kept
 * @param declared where the partitions that the caller declared start, on the build side and the probe side; or empty
 * @param carriedBits the bits of the values that the build tuples carry in place of row ids, or 0
 */
public record JoinInputs(
        TupleSource build,
        TupleSource probe,
        boolean buildAscends,
        boolean probeAscends,
        boolean oneRowPerKey,
        boolean ordered,
        List<int[]> declared,
        int carriedBits,
        RowMover buildMover,
        RowMover probeMover) {
    public int width() {
        return build.keyWidth();
    }

    /** Returns these inputs with other rows, which ascend if the present ones do and whose columns have been moved. */
    public JoinInputs with(TupleSource otherBuild, TupleSource otherProbe) {
        return new JoinInputs(
                otherBuild,
                otherProbe,
                buildAscends,
                probeAscends,
                oneRowPerKey,
                ordered,
                List.of(),
                carriedBits,
                RowMover.NONE,
                RowMover.NONE);
    }

    /** The bytes of a key and its row id. */
    public int tupleBytes() {
        return width() + Integer.BYTES;
    }

    public long rows() {
        return (long) build.rows() + probe.rows();
    }
}
