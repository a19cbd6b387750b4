package io.lanework.kernels.internal.select;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.WorkspaceState;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.List;
import java.util.Objects;

/** Gets a new column's memory from the caller's allocator, and checks it as it would any other output. */
public final class Outputs {
    private static final String NAME = "the allocator's memory";

    private final SegmentAllocator allocator;
    private final List<ColumnData> columns;
    private final String selectionName;
    private final MemorySegment selection;
    private final WorkspaceState workspace;
    private MemorySegment last = MemorySegment.NULL;
    private MemorySegment lastButOne = MemorySegment.NULL;

    /** Takes the inputs that no output may overlap: the column, and the row ids or bitmap that select from it. */
    public Outputs(
            SegmentAllocator allocator,
            ColumnData column,
            String selectionName,
            MemorySegment selection,
            WorkspaceState workspace) {
        this(allocator, List.of(column), selectionName, selection, workspace);
    }

    /** Takes the columns that no output may overlap. */
    public Outputs(SegmentAllocator allocator, List<ColumnData> columns, WorkspaceState workspace) {
        this(allocator, columns, "", MemorySegment.NULL, workspace);
    }

    private Outputs(
            SegmentAllocator allocator,
            List<ColumnData> columns,
            String selectionName,
            MemorySegment selection,
            WorkspaceState workspace) {
        this.allocator = Objects.requireNonNull(allocator, "allocator");
        this.columns = columns;
        this.selectionName = selectionName;
        this.selection = selection;
        this.workspace = workspace;
    }

    public MemorySegment allocate(long bytes) {
        MemorySegment memory = Arguments.output(NAME, allocator.allocate(bytes, Long.BYTES), 1, bytes);
        workspace.checkAccessible(NAME, memory);
        for (int i = 0; i < columns.size(); i++) {
            columns.get(i).checkApart("column", NAME, memory);
        }
        Arguments.disjoint(NAME, memory, selectionName, selection);
        // A column has at most three parts.
        Arguments.disjoint(NAME, memory, "what it gave before", last);
        Arguments.disjoint(NAME, memory, "what it gave before", lastButOne);
        lastButOne = last;
        last = memory;
        return memory;
    }

    MemorySegment allocateBitmap(int rows) {
        return allocate(Math.ceilDiv(rows, Byte.SIZE));
    }
}
