package io.lanework.kernels.internal.select;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.WorkspaceState;
import io.lanework.kernels.internal.memory.ResultMemory;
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

    /** Takes the columns that no output may overlap. */
    public Outputs(SegmentAllocator allocator, List<ColumnData> columns, WorkspaceState workspace) {
        this(allocator, columns, "", MemorySegment.NULL, workspace);
    }

    /** No output may overlap the row ids or the bitmap that select from the columns either. */
    public Outputs(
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
        MemorySegment memory =
                Arguments.output(NAME, ResultMemory.allocateFrom(allocator, bytes, workspace.pool), 1, bytes);
        workspace.checkAccessible(NAME, memory);
        for (int i = 0; i < columns.size(); i++) {
            columns.get(i).checkApart("column", NAME, memory);
        }
        Arguments.disjoint(NAME, memory, selectionName, selection);
        // A column has at most three parts, and an allocator that repeats itself does so at once.
        Arguments.disjoint(NAME, memory, "what it gave before", last);
        Arguments.disjoint(NAME, memory, "what it gave before", lastButOne);
        lastButOne = last;
        last = memory;
        return memory;
    }
}
