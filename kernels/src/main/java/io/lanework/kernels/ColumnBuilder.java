package io.lanework.kernels;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.ColumnStore;
import io.lanework.kernels.internal.column.Lease;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.CallGuard;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.WorkspaceState;
import io.lanework.kernels.internal.select.Concatenation;
import io.lanework.kernels.internal.select.Outputs;
import java.lang.foreign.SegmentAllocator;
import java.util.List;
import java.util.Objects;

/**
 * Collects batches of one type, such as those of a join, into one column. Calls that overlap in time throw {@link
 * java.util.ConcurrentModificationException}.
 *
 * {@snippet :
 * try (ColumnBuilder names = ColumnBuilder.of(ColumnType.BINARY)) {
 *     join.forEachBatch(batch -> names.append(batch.column(0)));   // a join on one thread
 *     Column all = names.build(arena);
 * }
 * }
 */
public final class ColumnBuilder implements AutoCloseable {
    private final ColumnType type;
    private final Operation owner;
    private final ColumnStore store;
    private int size;
    private boolean mayHaveNulls;
    private final CallGuard guard;
    private Lease views = newLease();

    private ColumnBuilder(ColumnType type, Workspace workspace) {
        this.type = Objects.requireNonNull(type, "type");
        owner = Operation.beginLasting(workspace);
        store = new ColumnStore(type, owner);
        guard = new CallGuard("the builder", "give each worker a builder of its own, or let them take turns", () -> {
            views.end();
            owner.close();
        });
    }

    private static Lease newLease() {
        return new Lease(
                "the column is a view of a builder that has been cleared or closed; use build for a copy that lasts");
    }

    /** {@return an empty builder, which the caller must close} */
    public static ColumnBuilder of(ColumnType type) {
        return of(type, Workspace.temporary());
    }

    /** {@return an empty builder, whose rows count against the limit of {@code workspace} until the caller closes it} */
    public static ColumnBuilder of(ColumnType type, Workspace workspace) {
        return new ColumnBuilder(type, workspace);
    }

    /**
     * Copies the rows of {@code batch} to the end. A call that fails adds none.
     *
     * @throws IllegalArgumentException if it has another type, or the rows would reach 2<sup>31</sup>
     */
    public void append(Column batch) {
        try (var _ = begin()) {
            ColumnData open = ColumnData.open("batch", batch, WorkspaceState.TEMPORARY);
            open.checkType("batch", type);
            Arguments.inRange("the number of rows in all", (long) size + open.size(), 0, Integer.MAX_VALUE);
            if (open.size() > 0) {
                store.write(open, size);
                size += open.size();
                mayHaveNulls |= open.validity() != null;
            }
        }
    }

    /** {@return the number of rows so far} */
    public int size() {
        return size;
    }

    /** {@return a copy of the rows so far, in memory from {@code allocator}} A binary column has long offsets. More rows may follow. */
    public Column build(SegmentAllocator allocator) {
        try (var _ = begin()) {
            Outputs outputs = new Outputs(allocator, List.of(), WorkspaceState.TEMPORARY);
            return Concatenation.of(List.of(store.view(size, mayHaveNulls)), outputs::allocate, owner);
        }
    }

    /**
     * {@return the rows so far, where they lie} The column is read-only, and later rows leave it as it is. After {@link #clear} or {@link
     * #close} it throws {@link IllegalStateException}. A binary one has long offsets.
     */
    public Column view() {
        try (var _ = begin()) {
            store.lend();
            return store.view(size, mayHaveNulls).lentFor(views);
        }
    }

    /** Forgets all rows, and keeps the memory for more. */
    public void clear() {
        try (var _ = begin()) {
            views.end();
            views = newLease();
            size = 0;
            mayHaveNulls = false;
        }
    }

    private CallGuard.Call begin() {
        CallGuard.Call call = guard.exclusive();
        owner.resume();
        return call;
    }

    /** Gives back the builder's memory. The columns that it has built stay. */
    @Override
    public void close() {
        guard.close();
    }

    @Override
    public String toString() {
        return "ColumnBuilder[type=" + type + ", size=" + size + (guard.isClosed() ? ", closed]" : "]");
    }
}
