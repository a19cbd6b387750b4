package io.lanework.arrow.internal.operator;

import io.lanework.aggregate.GroupBy;
import io.lanework.aggregate.GroupResult;
import io.lanework.arrow.internal.array.ArrayData;
import io.lanework.arrow.internal.key.KeyConversions;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.arrow.internal.table.Projection;
import io.lanework.arrow.internal.table.Relation;
import io.lanework.arrow.internal.table.TableColumn;
import io.lanework.kernels.Column;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.SumOverflow;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * One run of a grouping. The core returns the keys as it got them, which for most types is as Arrow stores them. If one has been
 * converted, a hidden aggregate finds each group's first row, and the keys are taken from there.
 */
public final class Grouping {
    private final Relation input;
    private final List<TableColumn> keys;
    private final List<AggregateColumn> aggregates;
    private final Call call;
    private final boolean needsFirstRows;
    private final GroupBy groupBy;

    /** The column of the core's result that holds the first of {@link #aggregates}. */
    private final int firstAggregate;

    public Grouping(Relation input, List<TableColumn> keys, List<AggregateColumn> aggregates, Call call) {
        this.input = input;
        this.keys = keys;
        this.aggregates = aggregates;
        this.call = call;
        call.read(input);
        needsFirstRows = !keys.stream().map(key -> key.array(call)).allMatch(KeyConversions::isEqualByBuffers);
        GroupBy core = GroupBy.on(keys.stream().map(key -> key.bits(call)).toArray(Column[]::new));
        if (needsFirstRows) {
            core = core.min(Column.ofInts(call.allRows(input.rows())));
        } else if (keys.isEmpty()) {
            core = core.count(KeyConversions.allFalse(input.rows(), call)); // tells the core how many rows there are
        }
        firstAggregate = keys.size() + (needsFirstRows || keys.isEmpty() ? 1 : 0);
        for (AggregateColumn aggregate : aggregates) {
            core = aggregate.addTo(core, call);
        }
        groupBy = core.using(call.workspace);
    }

    public String explain() {
        return groupBy.explain();
    }

    /** The groups, which outlive the call. */
    public Relation run() {
        try (GroupResult groups = groupBy.run()) {
            List<TableColumn> columns = new ArrayList<>(keysOf(groups));
            for (int i = 0; i < aggregates.size(); i++) {
                columns.add(aggregates.get(i).toColumn(groups.column(firstAggregate + i), call));
            }
            return new Relation(columns, groups.size(), input.metadata());
        } catch (SumOverflow e) {
            throw aggregates.get(e.column() - firstAggregate).overflow();
        }
    }

    private List<TableColumn> keysOf(GroupResult groups) {
        if (needsFirstRows) {
            return new Projection(List.of(input.withColumns(keys)), call)
                    .relation(List.of(groups.column(keys.size()).values()))
                    .columns();
        }
        List<TableColumn> columns = new ArrayList<>();
        for (TableColumn key : keys) {
            Column values = groups.column(columns.size());
            // The core's strings have long offsets, which are narrowed for each batch of the output.
            Field stored =
                    values.offsetWidth() == 0 ? key.field : Field.nullable(key.name(), ArrowType.LargeBinary.INSTANCE);
            columns.add(TableColumn.of(ArrayData.copyOf((ColumnData) values, stored, Arena.ofAuto(), call.operation))
                    .withField(key.field));
        }
        return columns;
    }
}
