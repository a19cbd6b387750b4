package io.lanework.joins.internal.sink;

import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.select.Take;
import io.lanework.sort.OrderBy;
import io.lanework.sort.SortOrder;
import io.lanework.sort.Sorter;
import io.lanework.sort.TableSort;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts a join's rows in an order that the algorithm does not yield, by a {@link Sorter} of their keys and ids. Rows with nothing on the
 * leading side come last.
 */
public final class ResultSort implements AutoCloseable {
    /** Takes the unsorted rows. */
    public final Sink sink;

    private final JoinSpec spec;
    private final OutputShape shape;
    private final ResultBudget budget;
    private final Operation operation;
    private final Sorter sorter;

    /** A key of the sort: a column at the rows of one side, or without a column their ids. */
    private record Key(JoinSide side, @Nullable ColumnData column) {}

    private final List<Key> keys = new ArrayList<>();

    /** The sides whose ids are the sorter's selected columns. */
    private final List<JoinSide> sides;

    public ResultSort(JoinSpec spec, ResultBudget budget, Operation operation) {
        this.spec = spec;
        this.budget = budget;
        this.operation = operation;
        shape = OutputShape.of(spec.kind);
        sides = Stream.of(JoinSide.values()).filter(shape::fills).toList();
        chooseKeys();
        OrderBy order = null;
        for (Key key : keys) {
            // An id of -1 comes last.
            Column type = Column.empty(key.column == null ? ColumnType.INT : key.column.type());
            SortOrder way = key.column == null ? SortOrder.ASCENDING.unsigned() : SortOrder.ASCENDING;
            order = order == null ? OrderBy.of(type, way) : order.then(type, way);
        }
        sorter = TableSort.by(Objects.requireNonNull(order))
                .select(Collections.nCopies(sides.size(), Column.empty(ColumnType.INT)))
                .using(operation.asWorkspace())
                .open();
        sink = new Sink(this::add, false, operation);
    }

    /** In a full join, a missing left row has nulls for keys, and its id puts it after the real nulls. */
    private void chooseKeys() {
        if (spec.order == JoinOrder.KEYS) {
            addKeysOf(spec.kind == JoinKind.RIGHT || shape == OutputShape.RIGHT_ROWS ? JoinSide.RIGHT : JoinSide.LEFT);
        }
        if (spec.order == JoinOrder.LEFT_ROWS || spec.kind == JoinKind.FULL) {
            keys.add(new Key(JoinSide.LEFT, null));
        }
        if (spec.order == JoinOrder.KEYS && spec.kind == JoinKind.FULL) {
            addKeysOf(JoinSide.RIGHT);
        }
    }

    private void addKeysOf(JoinSide side) {
        spec.keys().stream()
                .filter(key -> key.nulls() != KeyCondition.Nulls.FAIL)
                .forEach(key -> keys.add(new Key(side, key.columns().on(side))));
    }

    private void add(RowPairs pairs) {
        if (!operation.spill().isAllowed()) {
            budget.admit(pairs.size, (keys.size() + sides.size()) * Integer.BYTES);
        }
        try (Operation step = operation.nestedSerial()) {
            List<ColumnData> columns = new ArrayList<>();
            for (Key key : keys) {
                ColumnData ids = idsOf(pairs, key.side);
                columns.add(
                        key.column == null
                                ? ids
                                : new Take(ids.values(), key.column.size(), step)
                                        .flat(key.column, step.spill()::allocate));
            }
            sides.forEach(side -> columns.add(idsOf(pairs, side)));
            sorter.add(pairs.worker, BatchData.of(columns));
        } catch (MemoryLimitException e) {
            throw ResultBudget.refusal(String.valueOf(e.getMessage()));
        } catch (IllegalStateException e) { // another worker has failed, and may be the later to say so
            throw e.getCause() instanceof MemoryLimitException cause
                    ? ResultBudget.refusal(String.valueOf(cause.getMessage()))
                    : e;
        }
    }

    private static ColumnData idsOf(RowPairs pairs, JoinSide side) {
        return ColumnData.of(ColumnType.INT, pairs.size, MemorySegment.ofArray(pairs.on(side)));
    }

    /** Hands the rows that the sink has taken to another, in order. */
    public void drainTo(Sink sorted) {
        RowPairs pairs = new RowPairs();
        sorted.drain(
                1,
                1,
                _ -> (_, outlet) -> sorter.finish(rows -> {
                    for (int first = 0; first < rows.size(); first += pairs.size) {
                        pairs.size = Math.min(spec.tuning.batchSize, rows.size() - first);
                        for (int i = 0; i < sides.size(); i++) {
                            Segments.copy(
                                    rows.column(i).values(),
                                    Segments.INT,
                                    4L * first,
                                    pairs.on(sides.get(i)),
                                    0,
                                    pairs.size);
                        }
                        outlet.accept(pairs);
                    }
                }));
    }

    @Override
    public void close() {
        sorter.close();
    }
}
