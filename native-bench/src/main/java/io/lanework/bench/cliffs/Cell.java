package io.lanework.bench.cliffs;

import org.jspecify.annotations.Nullable;

/**
 * One operator on one kind of input.
 *
 * @param plain the cell that it is held against, if any
 * @param allowance how many times as long as that it may take, for each column
 */
record Cell(
        TimedOperator operator,
        String input,
        Work.Call call,
        @Nullable Cell plain,
        double allowance) {
    @Override
    public String toString() {
        return operator + " on " + input;
    }
}
