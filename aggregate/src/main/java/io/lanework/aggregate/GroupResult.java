package io.lanework.aggregate;

import io.lanework.aggregate.internal.CollectedGroups;
import io.lanework.kernels.Column;
import io.lanework.kernels.internal.Arguments;
import java.util.stream.Collectors;

/** The groups of a {@link GroupBy}, in memory of their own, which outlives the workspace. Any thread may read and close a result. */
public final class GroupResult implements AutoCloseable {
    private final CollectedGroups groups;

    GroupResult(CollectedGroups groups) {
        this.groups = groups;
    }

    /** {@return the number of groups} */
    public int size() {
        return groups.size();
    }

    /**
     * {@return an output column, which throws {@link IllegalStateException} once this result is closed}
     *
     * @param column counts the keys and then the aggregates from 0
     * @throws IllegalStateException if this result is closed
     */
    public Column column(int column) {
        groups.memory().check();
        return groups.columns().get((int) Arguments.inRange("column", column, 0, columnCount() - 1));
    }

    /** {@return the number of output columns} */
    public int columnCount() {
        return groups.columns().size();
    }

    /** Frees the memory. */
    @Override
    public void close() {
        groups.memory().close();
    }

    @Override
    public String toString() {
        return size() + " groups"
                + (groups.memory().isOpen()
                        ? groups.columns().stream()
                                .map(column -> "\n  " + column)
                                .collect(Collectors.joining())
                        : ", closed");
    }
}
