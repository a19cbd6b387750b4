package io.lanework.kernels;

import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.WorkspaceState;
import io.lanework.kernels.internal.select.BitmapFilter;
import io.lanework.kernels.internal.select.Concatenation;
import io.lanework.kernels.internal.select.Outputs;
import io.lanework.kernels.internal.select.Take;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SequencedCollection;
import java.util.stream.Stream;

/**
 * Picks rows out of columns and batches of any type, by row ids or by a bitmap, and puts columns together.
 *
 * {@snippet :
 * Column names = Selections.take(customerNames, result.rightRows(), arena);
 * }
 *
 * <p>A new column lies in memory from the caller's allocator, such as an {@link java.lang.foreign.Arena}, and lives as
 * long as that does. The allocator is called on the calling thread, once for each of values, data and validity that the
 * column needs, with an alignment of 8. Its memory need not be zeroed. A flat binary column keeps the width of its offsets,
 * and a result that outgrows them is refused. Views give a flat column. Of a dictionary only the codes are moved: the new column shares its
 * entries, which must stay alive.
 *
 * <p>Bitmaps have Arrow's layout: row {@code r} is bit {@code bitOffset + r}, low bit first.
 */
public final class Selections {
    private Selections() {}

    /** As {@link #take(Column, MemorySegment, SegmentAllocator, Workspace)}, on the calling thread. */
    public static Column take(Column column, MemorySegment rows, SegmentAllocator allocator) {
        return take(column, rows, allocator, Workspace.temporary());
    }

    /**
     * Returns a column whose row {@code i} is row {@code rows[i]} of {@code column}, or null where that is -1. It has a
     * validity bitmap only if {@code column} has one or a row id is -1.
     *
     * @param rows int row ids in any order, which may repeat; one out of range is refused before anything is allocated
     */
    public static Column take(Column column, MemorySegment rows, SegmentAllocator allocator, Workspace workspace) {
        WorkspaceState state = WorkspaceState.open(workspace);
        ColumnData open = ColumnData.open("column", column, state);
        Arguments.rows("rows", rows, Integer.BYTES);
        state.checkAccessible("rows", rows);
        return Take.of(open, rows, new Outputs(allocator, List.of(open), "rows", rows, state), state);
    }

    /** As {@link #take(Column, MemorySegment, SegmentAllocator, Workspace)}, by an array, on the calling thread. */
    public static Column take(Column column, int[] rows, SegmentAllocator allocator) {
        return take(column, rows, allocator, Workspace.temporary());
    }

    /** As {@link #take(Column, MemorySegment, SegmentAllocator, Workspace)}, by an array. */
    public static Column take(Column column, int[] rows, SegmentAllocator allocator, Workspace workspace) {
        return take(column, MemorySegment.ofArray(Objects.requireNonNull(rows, "rows")), allocator, workspace);
    }

    /** As {@link #take(Column, Column, SegmentAllocator, Workspace)}, on the calling thread. */
    public static Column take(Column column, Column rows, SegmentAllocator allocator) {
        return take(column, rows, allocator, Workspace.temporary());
    }

    /**
     * As {@link #take(Column, MemorySegment, SegmentAllocator, Workspace)}, by a column of row ids in which null and -1 both give
     * null. Taking one join's row ids by those of an outer join gives such a column.
     *
     * @throws IllegalArgumentException unless {@code rows} has type {@link ColumnType#INT}
     */
    public static Column take(Column column, Column rows, SegmentAllocator allocator, Workspace workspace) {
        return take(Batch.of(column), rows, allocator, workspace).column(0);
    }

    /** As {@link #take(Column, MemorySegment, SegmentAllocator, Workspace)}, for each column of a batch. */
    public static Batch take(Batch batch, MemorySegment rows, SegmentAllocator allocator, Workspace workspace) {
        Arguments.rows("rows", rows, Integer.BYTES);
        return take(batch, Column.ofInts(rows), allocator, workspace);
    }

    /** As {@link #take(Batch, MemorySegment, SegmentAllocator, Workspace)}, by an array. */
    public static Batch take(Batch batch, int[] rows, SegmentAllocator allocator, Workspace workspace) {
        return take(batch, Column.of(Objects.requireNonNull(rows, "rows")), allocator, workspace);
    }

    /** As {@link #take(Column, Column, SegmentAllocator, Workspace)}, for each column of a batch. */
    public static Batch take(Batch batch, Column rows, SegmentAllocator allocator, Workspace workspace) {
        try (Operation operation = Operation.begin(workspace)) {
            BatchData open = BatchData.openEncoded(batch, operation);
            ColumnData given = ColumnData.open("rows", rows, operation);
            Take take = new Take(given.asRowIds("rows", operation), open.size(), operation);
            Outputs outputs = new Outputs(allocator, open.data(), "rows", given.values(), operation.workspace);
            return take.from(open, outputs::allocate);
        }
    }

    /** As {@link #filter(Column, MemorySegment, long, SegmentAllocator, Workspace)}, on the calling thread. */
    public static Column filter(Column column, MemorySegment bitmap, long bitOffset, SegmentAllocator allocator) {
        return filter(column, bitmap, bitOffset, allocator, Workspace.temporary());
    }

    /**
     * Returns a column of the rows whose bit is set, in their order. Null rows stay null. It has a validity bitmap only
     * if {@code column} has one.
     */
    public static Column filter(
            Column column, MemorySegment bitmap, long bitOffset, SegmentAllocator allocator, Workspace workspace) {
        Column condition = Column.ofBooleans(
                bitmap, bitOffset, Objects.requireNonNull(column, "column").size());
        return filter(column, condition, allocator, workspace);
    }

    /** As {@link #filter(Column, Column, SegmentAllocator, Workspace)}, on the calling thread. */
    public static Column filter(Column column, Column condition, SegmentAllocator allocator) {
        return filter(column, condition, allocator, Workspace.temporary());
    }

    /**
     * Returns a column of the rows for which {@code condition} is true, and neither false nor null, in their order.
     *
     * @throws IllegalArgumentException unless {@code condition} is a boolean column of the same size, as from {@link Predicates}
     */
    public static Column filter(Column column, Column condition, SegmentAllocator allocator, Workspace workspace) {
        return filter(Batch.of(column), condition, allocator, workspace).column(0);
    }

    /** As {@link #filter(Column, Column, SegmentAllocator, Workspace)}, for each column of a batch. */
    public static Batch filter(Batch batch, Column condition, SegmentAllocator allocator, Workspace workspace) {
        try (Operation operation = Operation.begin(workspace)) {
            BatchData open = BatchData.openEncoded(batch, operation);
            ColumnData truth =
                    ColumnData.condition("condition", ColumnData.open("condition", condition, operation), open.size());
            BitmapFilter filter = new BitmapFilter(
                    Bitmap.intersection(truth.trueRows(), open.size(), operation), open.size(), operation);
            Outputs outputs = new Outputs(
                    allocator,
                    Stream.concat(open.data().stream(), Stream.of(truth)).toList(),
                    operation.workspace);
            return open.map(filter.count(), column -> filter.column(column, outputs));
        }
    }

    /** As {@link #concat(List, SegmentAllocator, Workspace)}, on the calling thread. */
    public static Column concat(List<Column> columns, SegmentAllocator allocator) {
        return concat(columns, allocator, Workspace.temporary());
    }

    /**
     * Returns a column of the rows of all {@code columns}, end to end. It keeps a dictionary that all share, and is otherwise flat.
     * A binary one has long offsets if one of them has, or if
     * its bytes need those. To collect batches that do not last, use a {@link ColumnBuilder}.
     *
     * @throws IllegalArgumentException unless there is at least one column, all have the same type, and the rows stay below 2<sup>31</sup>
     */
    public static Column concat(List<Column> columns, SegmentAllocator allocator, Workspace workspace) {
        return concat(columns.stream().map(Batch::of).toList(), allocator, workspace)
                .column(0);
    }

    /** As {@link #concat(List, SegmentAllocator, Workspace)}, for each column of some batches. */
    public static Batch concat(
            SequencedCollection<? extends Batch> batches, SegmentAllocator allocator, Workspace workspace) {
        if (batches.isEmpty()) {
            throw new IllegalArgumentException(
                    "the list is empty; pass at least one piece, such as Column.empty(type)");
        }
        try (Operation operation = Operation.begin(workspace)) {
            List<ColumnType> types = BatchData.of(batches.getFirst()).types();
            List<BatchData> pieces = new ArrayList<>();
            for (Batch batch : batches) {
                pieces.add(BatchData.openEncoded(batch, operation));
                if (!pieces.getLast().types().equals(types)) {
                    throw new IllegalArgumentException("piece " + (pieces.size() - 1) + " has the types "
                            + pieces.getLast().types() + ", but piece 0 has " + types + "; convert it first");
                }
            }
            Outputs outputs = new Outputs(
                    allocator,
                    pieces.stream().flatMap(piece -> piece.data().stream()).toList(),
                    operation.workspace);
            return Concatenation.of(pieces, outputs::allocate, 1, operation);
        }
    }

    /** As {@link #decode(Column, SegmentAllocator, Workspace)}, on the calling thread. */
    public static Column decode(Column column, SegmentAllocator allocator) {
        return decode(column, allocator, Workspace.temporary());
    }

    /**
     * Returns the rows of a dictionary or of views as a {@linkplain Column#isFlat flat} column, and a flat column itself. Strings get long
     * offsets if the entries have those, or if their bytes need them.
     */
    public static Column decode(Column column, SegmentAllocator allocator, Workspace workspace) {
        try (Operation operation = Operation.begin(workspace)) {
            ColumnData open = ColumnData.openEncoded("column", column, operation);
            Outputs outputs = new Outputs(allocator, List.of(open), operation.workspace);
            return open.isFlat() ? column : Take.all(open.size(), operation).flat(open, outputs::allocate);
        }
    }

    /** {@return how many of {@code rowCount} rows have their bit set} */
    public static int count(MemorySegment bitmap, long bitOffset, int rowCount) {
        try (Operation operation = Operation.begin(Workspace.temporary())) {
            return filter(bitmap, bitOffset, rowCount, operation).count();
        }
    }

    /** As {@link #toRows(MemorySegment, long, int, MemorySegment, Workspace)}, on the calling thread. */
    public static int toRows(MemorySegment bitmap, long bitOffset, int rowCount, MemorySegment outRows) {
        return toRows(bitmap, bitOffset, rowCount, outRows, Workspace.temporary());
    }

    /**
     * Writes the ids of the rows whose bit is set, as ascending ints, and returns how many there are.
     *
     * @param outRows needs room for those alone, and is left as it is beyond them
     */
    public static int toRows(
            MemorySegment bitmap, long bitOffset, int rowCount, MemorySegment outRows, Workspace workspace) {
        try (Operation operation = Operation.begin(workspace)) {
            BitmapFilter filter = filter(bitmap, bitOffset, rowCount, operation);
            MemorySegment out = Arguments.output("outRows", outRows, Integer.BYTES, filter.count());
            operation.workers.checkAccessible("outRows", out);
            Arguments.disjoint("outRows", out, "bitmap", bitmap);
            filter.rows(out);
            return filter.count();
        }
    }

    private static BitmapFilter filter(MemorySegment bitmap, long bitOffset, int rowCount, Operation operation) {
        Arguments.inRange("rowCount", rowCount, 0, Integer.MAX_VALUE);
        Arguments.bitmap("bitmap", bitmap, bitOffset, rowCount);
        operation.workers.checkAccessible("bitmap", bitmap);
        return new BitmapFilter(new Bitmap(bitmap, bitOffset), rowCount, operation);
    }
}
