package io.lanework.aggregate;

import io.lanework.aggregate.internal.CollectedGroups;
import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import java.util.List;
import java.util.stream.Collectors;

/** The groups of a {@link GroupBy}, in memory of their own, which outlives the workspace. Its columns are the keys and then the
 * aggregates. Any thread may read and close a result; from then on its columns throw {@link IllegalStateException}. */
public final class GroupResult implements Batch, AutoCloseable {
    private final CollectedGroups collected;

    GroupResult(CollectedGroups collected) {
        this.collected = collected;
    }

    @Override
    public int size() {
        return collected.groups().size();
    }

    @Override
    public List<Column> columns() {
        collected.memory().check();
        return collected.groups().columns();
    }

    @Override
    public int columnCount() {
        return collected.groups().columns().size();
    }

    /** Frees the memory. */
    @Override
    public void close() {
        collected.memory().close();
    }

    @Override
    public String toString() {
        return size() + " groups"
                + (collected.memory().isOpen()
                        ? collected.groups().columns().stream()
                                .map(column -> "\n  " + column)
                                .collect(Collectors.joining())
                        : ", closed");
    }
}
