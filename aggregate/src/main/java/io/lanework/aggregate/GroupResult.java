package io.lanework.aggregate;

import io.lanework.aggregate.internal.CollectedGroups;
import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import java.util.List;
import java.util.stream.Collectors;

/** The groups of a {@link GroupBy}, in memory of their own, which outlives the workspace. Its columns are the keys and then the
 * aggregates. Any thread may read and close a result; from then on its columns throw {@link IllegalStateException}. */
public final class GroupResult implements Batch, AutoCloseable {
    private final CollectedGroups groups;

    GroupResult(CollectedGroups groups) {
        this.groups = groups;
    }

    @Override
    public int size() {
        return groups.size();
    }

    @Override
    public List<Column> columns() {
        groups.memory().check();
        return groups.columns();
    }

    @Override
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
