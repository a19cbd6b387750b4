package io.lanework.joins.internal.match;

import io.lanework.radix.internal.Source;

/**
 * What an algorithm is given.
 *
 * @param buildAscends whether the caller says that the words ascend, as with {@code probeAscends}
 * @param oneRowAWord whether it suffices to find one build row of each word, always the same
 * @param ordered whether the order of the tasks, and of the pairs in each, will be kept
 */
public record Inputs(
        Source build, Source probe, boolean buildAscends, boolean probeAscends, boolean oneRowAWord, boolean ordered) {
    public int width() {
        return build.keyWidth();
    }

    public long rows() {
        return (long) build.rows() + probe.rows();
    }
}
