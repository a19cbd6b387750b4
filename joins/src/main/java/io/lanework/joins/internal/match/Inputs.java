package io.lanework.joins.internal.match;

import io.lanework.radix.internal.Source;

/**
 * What an algorithm is given.
 *
 * @param buildAscends whether the words are expected to ascend, as with {@code probeAscends}
 * @param oneRowAWord whether it suffices to find one build row of each word, always the same
 * @param ordered whether the order of the tasks, and of the pairs in each, will be kept
 */
public record Inputs(
        Source build, Source probe, boolean buildAscends, boolean probeAscends, boolean oneRowAWord, boolean ordered) {
    public int width() {
        return build.keyWidth();
    }

    /** Returns these inputs with other rows, which ascend if the present ones do. */
    public Inputs with(Source otherBuild, Source otherProbe) {
        return new Inputs(otherBuild, otherProbe, buildAscends, probeAscends, oneRowAWord, ordered);
    }

    /** Returns these inputs, with both sides expected to ascend. */
    public Inputs ascending() {
        return new Inputs(build, probe, true, true, oneRowAWord, ordered);
    }

    /** The bytes of a word and its row id. */
    public int tupleBytes() {
        return width() + Integer.BYTES;
    }

    public long rows() {
        return (long) build.rows() + probe.rows();
    }
}
