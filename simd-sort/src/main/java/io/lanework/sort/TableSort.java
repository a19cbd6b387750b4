package io.lanework.sort;

import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Lease;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Callbacks;
import io.lanework.sort.internal.rows.RowOrder;
import io.lanework.sort.internal.rows.SortColumn;
import io.lanework.sort.internal.table.SortSpec;
import io.lanework.sort.internal.table.SortedRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An immutable description of SQL's {@code ORDER BY}, which returns the rows themselves. Each method that changes it returns a new one, and
 * any thread may run one any number of times. It never changes its input.
 *
 * {@snippet :
 * try (SortResult best = TableSort.by(OrderBy.of(sales, SortOrder.DESCENDING)).select(cities, sales).limit(10).run()) {
 *     Column bestCities = best.column(0);
 * }
 * }
 *
 * <p>The sort is stable: rows that tie keep their order. If it does not fit under the workspace's memory limit, it goes by way of files in
 * the spill directory. Without one it throws {@link MemoryLimitException}, and on a full disk {@link java.io.UncheckedIOException}.
 */
public final class TableSort {
    private final OrderBy orderBy;
    private final List<ColumnData> selected;

    /** For each output column, its place among the keys and then the selected columns. */
    private final List<Integer> outputs;

    private final Limits limits;
    private final Workspace workspace;

    /** As in {@link SortSpec}. */
    private record Limits(long rows, int groupColumns, long rowsOfGroup) {}

    private TableSort(
            OrderBy orderBy, List<ColumnData> selected, List<Integer> outputs, Limits limits, Workspace workspace) {
        this.orderBy = orderBy;
        this.selected = selected;
        this.outputs = outputs;
        this.limits = limits;
        this.workspace = workspace;
    }

    /** {@return a sort in the given order, on the calling thread} Until something is selected, its output is the order's columns, its <em>keys</em>. */
    public static TableSort by(OrderBy orderBy) {
        return new TableSort(
                Objects.requireNonNull(orderBy, "orderBy"),
                List.of(),
                List.of(),
                new Limits(Long.MAX_VALUE, 0, 0),
                Workspace.temporary());
    }

    /**
     * {@return this sort, with further output columns} They may have any type, and may be keys too. A dictionary stays one: only its
     * codes move, so its entries must last as long as the output.
     *
     * @throws IllegalArgumentException if a column's size is not that of the keys
     */
    public TableSort select(Column... columns) {
        return select(List.of(columns));
    }

    /** As {@link #select(Column...)}, for a list, such as the {@linkplain Batch#columns columns of a batch}. */
    public TableSort select(List<? extends Column> columns) {
        for (Column column : columns) {
            if (Objects.requireNonNull(column, "column").size() != orderBy.size()) {
                throw new IllegalArgumentException("a selected column has " + column.size()
                        + " rows, but the keys have " + orderBy.size() + "; slice them to the same rows");
            }
        }
        List<ColumnData> more = Stream.concat(
                        selected.stream(), columns.stream().map(ColumnData.class::cast))
                .toList();
        return new TableSort(
                orderBy, more, outputsAnd(keyCount() + selected.size(), columns.size()), limits, workspace);
    }

    /** {@return this sort, with all keys as further output columns} Unlike selected columns, those need not be in a {@link Sorter}'s batches twice. */
    public TableSort selectKeys() {
        return new TableSort(orderBy, selected, outputsAnd(0, keyCount()), limits, workspace);
    }

    private List<Integer> outputsAnd(int first, int count) {
        return Stream.concat(
                        outputs.stream(), IntStream.range(first, first + count).boxed())
                .toList();
    }

    private int keyCount() {
        return orderBy.criteria().size();
    }

    /** {@return this sort, of only the rows for which a boolean column is true} See {@link OrderBy#restrict}. */
    public TableSort restrict(Column condition) {
        return new TableSort(orderBy.restrict(condition), selected, outputs, limits, workspace);
    }

    /**
     * {@return this sort, of only its first {@code count} rows} They are counted after any {@link #limitPerGroup}. Without that, memory
     * follows {@code count} and not the input. A later call replaces the limit.
     */
    public TableSort limit(long count) {
        return with(new Limits(
                Arguments.inRange("count", count, 0, Long.MAX_VALUE), limits.groupColumns, limits.rowsOfGroup));
    }

    /**
     * {@return this sort, of only the first {@code count} rows of each group} A group is the rows that tie in the first {@code groupKeys}
     * keys, so {@code OrderBy.of(city).then(sales, DESCENDING)} and {@code limitPerGroup(1, 3)} give each city's three best sales. A later
     * call replaces the limit.
     *
     * @param groupKeys from 1 to the number of keys
     */
    public TableSort limitPerGroup(int groupKeys, long count) {
        Arguments.inRange("groupKeys", groupKeys, 1, keyCount());
        return with(new Limits(limits.rows, groupKeys, Arguments.inRange("count", count, 0, Long.MAX_VALUE)));
    }

    private TableSort with(Limits changed) {
        return new TableSort(orderBy, selected, outputs, changed, workspace);
    }

    /** {@return this sort, with the threads, the scratch memory and any spill directory of {@code workspace}} */
    public TableSort using(Workspace workspace) {
        return new TableSort(orderBy, selected, outputs, limits, Objects.requireNonNull(workspace, "workspace"));
    }

    /** {@return the sorted rows, which the caller must close} Their memory does not count against the workspace's limit. */
    public SortResult run() {
        try (Operation operation = Operation.begin(workspace);
                SortedRows rows = sort(operation)) {
            return new SortResult(rows, withDictionaries(), operation);
        }
    }

    /**
     * Hands the sorted rows to {@code consumer} in batches of 1 to 1,024: in order, one at a time, on the calling thread. Once it has
     * returned, the columns of a batch throw {@link IllegalStateException}. An exception from it ends the sort and reaches the caller.
     */
    public void forEachBatch(Consumer<? super Batch> consumer) {
        Objects.requireNonNull(consumer, "consumer");
        try (Operation operation = Operation.begin(workspace);
                SortedRows rows = sort(operation)) {
            deliver(rows, withDictionaries(), consumer, operation);
        }
    }

    /** @param encode turns the flat columns into those that the caller gets */
    static void deliver(
            SortedRows rows, UnaryOperator<BatchData> encode, Consumer<? super Batch> consumer, Operation operation) {
        rows.forEach(flat -> {
            BatchData piece = encode.apply(flat);
            operation.workers.forEachBatch(0, piece.size(), (first, count) -> {
                Lease lease = new Lease(Lease.BATCH_IS_OVER);
                try {
                    Callbacks.call(
                            consumer,
                            piece.map(
                                    count,
                                    column -> column.slice((int) first, count).lentFor(lease)));
                } finally {
                    lease.end();
                }
            });
        });
    }

    /**
     * {@return an empty sort that takes its rows in batches, which the caller must close} The columns named here give only the types, and
     * may be {@linkplain Column#empty empty}.
     *
     * @throws IllegalStateException if this sort is {@linkplain #restrict restricted}; a batch brings its own condition
     */
    public Sorter open() {
        if (orderBy.isRestricted()) {
            throw new IllegalStateException(
                    "the sort is restricted, but its rows are to come in batches; use Sorter.addWhere");
        }
        List<ColumnType> types = named().stream().map(ColumnData::type).toList();
        return new Sorter(spec(orderBy.criteria(), outputPlaces()), types, workspace);
    }

    /** The keys, and then the selected columns. */
    private List<ColumnData> named() {
        return Stream.concat(orderBy.criteria().stream().map(SortColumn::column), selected.stream())
                .toList();
    }

    private List<Integer> outputPlaces() {
        return outputs.isEmpty() ? outputsAnd(0, keyCount()) : outputs;
    }

    private List<ColumnData> outputColumns() {
        return outputPlaces().stream().map(named()::get).toList();
    }

    private SortSpec spec(List<SortColumn> keys, List<Integer> places) {
        return new SortSpec(keys, places, limits.rows, limits.groupColumns, limits.rowsOfGroup);
    }

    /** Sorts a batch of the keys and those output columns that are none. Of a dictionary, that has only the codes. */
    private SortedRows sort(Operation operation) {
        RowOrder given = orderBy.open(operation);
        RowOrder order = given.ranked(limits.groupColumns > 0 ? Long.MAX_VALUE : limits.rows, operation);
        List<ColumnData> columns =
                new ArrayList<>(order.columns().stream().map(SortColumn::column).toList());
        Map<ColumnData, Integer> known = new HashMap<>();
        for (int key = 0; key < columns.size(); key++) {
            known.putIfAbsent(columns.get(key), key);
        }
        List<Integer> places = new ArrayList<>();
        for (ColumnData output : outputColumns()) {
            ColumnData open = ColumnData.openEncoded("a selected column", output, operation)
                    .codesWithNulls();
            if (known.putIfAbsent(open, columns.size()) == null) {
                columns.add(open);
            }
            places.add(known.get(open));
        }
        return SortedRows.of(spec(order.columns(), places), BatchData.of(columns), order, operation);
    }

    private UnaryOperator<BatchData> withDictionaries() {
        List<ColumnData> columns = outputColumns();
        return codes -> {
            Iterator<ColumnData> given = columns.iterator();
            return codes.map(codes.size(), column -> given.next().withCodes(column));
        };
    }

    @Override
    public String toString() {
        return "sort of " + orderBy + ", to " + outputPlaces().size() + " columns"
                + (limits.groupColumns > 0
                        ? ", " + limits.rowsOfGroup + " rows for each value of " + limits.groupColumns + " keys"
                        : "")
                + (limits.rows < Long.MAX_VALUE ? ", limit " + limits.rows : "");
    }
}
