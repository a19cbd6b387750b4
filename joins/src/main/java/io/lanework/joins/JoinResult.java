package io.lanework.joins;

import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.sink.CollectedRows;
import io.lanework.joins.internal.spec.OutputSpec;
import io.lanework.kernels.Column;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All rows of a join, in memory that this result owns. Any thread may read it, and it outlives the workspace. It must be closed; from then on its methods, its columns, and its segments of row ids and marks throw {@link IllegalStateException}.
 *
 * <p>A small result lies on the heap, and closing it costs nothing. Asking it for such a segment makes a native copy, and the JVM
 * pauses all threads briefly to free that. So read many small results by index, or by their {@linkplain #column columns}.
 *
 * <p>The methods that take an index throw {@link IndexOutOfBoundsException} unless it is below {@link #size}. Those for row ids
 * throw {@link IllegalStateException} unless the result {@linkplain #hasRowIds has} them.
 */
public final class JoinResult implements AutoCloseable {
    private static final int ROWS_SHOWN = 10;

    private final CollectedRows rows;
    private final OutputShape shape;
    private final OutputSpec output;
    private final JoinStatistics statistics;
    private final Map<JoinSide, MemorySegment> segments = new EnumMap<>(JoinSide.class);

    JoinResult(CollectedRows rows, OutputShape shape, OutputSpec output, JoinStatistics statistics) {
        this.output = output;
        this.rows = rows;
        this.shape = shape;
        this.statistics = statistics;
    }

    /** {@return the number of output columns, which is 0 unless the join {@linkplain Join#select selects} some} */
    public int columnCount() {
        return output.columns().size();
    }

    /** {@return whether there are row ids: if the join selects no columns, or was {@linkplain Join#withRowIds asked} for them} */
    public boolean hasRowIds() {
        return output.hasRowIds();
    }

    /** {@return the number of rows} */
    public long size() {
        return open().size();
    }

    /** {@return {@link #size} int row ids, -1 where a row has no left partner; empty if the kind returns only right rows} */
    public MemorySegment leftRows() {
        output.checkHasRowIds();
        return segment(JoinSide.LEFT);
    }

    /** {@return {@link #size} int row ids, -1 where a row has no right partner; empty if the kind returns only left rows} */
    public MemorySegment rightRows() {
        output.checkHasRowIds();
        return shape == OutputShape.MARKED ? segment(JoinSide.RIGHT).asSlice(0, 0) : segment(JoinSide.RIGHT);
    }

    /** {@return {@link #size} ints, 1 for true, 0 for false and -1 for null; empty unless the kind is {@code MARK}} */
    public MemorySegment marks() {
        return shape == OutputShape.MARKED
                ? segment(JoinSide.RIGHT)
                : rows.memory().revocable(MemorySegment.ofArray(new int[0]));
    }

    /** {@return the left row id of row {@code index}, or -1 if it has none} */
    public int leftRow(long index) {
        Objects.checkIndex(index, withRowIds().size());
        return shape.has(JoinSide.LEFT) ? rows.left().getAtIndex(Segments.INT, index) : -1;
    }

    /** {@return the right row id of row {@code index}, or -1 if it has none} */
    public int rightRow(long index) {
        Objects.checkIndex(index, withRowIds().size());
        return shape.has(JoinSide.RIGHT) ? rows.right().getAtIndex(Segments.INT, index) : -1;
    }

    /**
     * {@return the mark of row {@code index}: true, false or null}
     *
     * @throws IllegalStateException unless the kind is {@link JoinKind#MARK}
     */
    public @Nullable Boolean mark(long index) {
        Objects.checkIndex(index, size());
        shape.checkMarked();
        return OutputShape.toMark(rows.right().getAtIndex(Segments.INT, index));
    }

    /**
     * {@return an output column, with {@link #size} rows, in this result's memory} It has a validity bitmap if it may have nulls, and
     * a binary one keeps the width of its offsets.
     *
     * @param column counts the {@linkplain Join#select selected} columns from 0
     */
    public Column column(int column) {
        return open().columns().get(output.checkIndex(column));
    }

    /** {@return all output columns} {@code Batch.of} makes a batch of them. */
    public List<Column> columns() {
        return List.copyOf(open().columns());
    }

    /** {@return what the join did, and how long it took} It stays readable after closing. */
    public JoinStatistics statistics() {
        return statistics;
    }

    /** Frees the memory. Closing again does nothing. */
    @Override
    public void close() {
        rows.memory().close();
    }

    private synchronized MemorySegment segment(JoinSide side) {
        rows.memory().check();
        return segments.computeIfAbsent(
                side, _ -> rows.memory().revocable(side == JoinSide.LEFT ? rows.left() : rows.right()));
    }

    private CollectedRows withRowIds() {
        output.checkHasRowIds();
        return open();
    }

    private CollectedRows open() {
        rows.memory().check();
        return rows;
    }

    @Override
    public String toString() {
        if (!rows.memory().isOpen()) {
            return "closed join result";
        }
        if (!output.columns().isEmpty()) {
            return size() + " rows"
                    + rows.columns().stream().map(column -> "\n  " + column).collect(Collectors.joining());
        }
        return size() + " rows "
                + shape.show(
                        size(), ROWS_SHOWN, this::leftRow, i -> rows.right().getAtIndex(Segments.INT, i));
    }
}
