package io.lanework.arrow.internal.operator;

import io.lanework.aggregate.GroupBy;
import io.lanework.aggregate.GroupResult;
import io.lanework.arrow.internal.array.ArrayData;
import io.lanework.arrow.internal.array.ColumnArrays;
import io.lanework.arrow.internal.array.PhysicalLayout;
import io.lanework.arrow.internal.key.KeyConversions;
import io.lanework.arrow.internal.key.KeyTypes;
import io.lanework.arrow.internal.memory.ArrowBuffers;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.arrow.internal.table.Relation;
import io.lanework.arrow.internal.table.TableColumn;
import io.lanework.kernels.Column;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.SumOverflow;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** One run of a grouping. The core gets the keys as Arrow stores them, and so returns them; only half floats go there and back as floats. */
public final class Grouping {
    private final Relation input;
    private final List<TableColumn> keys;
    private final List<AggregateColumn> aggregates;
    private final Call call;
    private final GroupBy groupBy;

    public Grouping(Relation input, List<TableColumn> keys, List<AggregateColumn> aggregates, Call call) {
        this.input = input;
        this.keys = keys;
        this.aggregates = aggregates;
        this.call = call;
        call.read(input);
        GroupBy core =
                GroupBy.on(keys.stream().map(key -> key.forEquality(call)).toArray(Column[]::new));
        for (AggregateColumn aggregate : aggregates) {
            core = aggregate.addTo(core, keys.isEmpty() ? OptionalInt.of(input.rows()) : OptionalInt.empty(), call);
        }
        Column restriction = input.restriction();
        groupBy = (restriction == null ? core : core.restrict(restriction)).using(call.workspace);
    }

    public String explain() {
        return groupBy.explain();
    }

    /** The groups as a batch. */
    public VectorSchemaRoot batch(BufferAllocator allocator) {
        try (ArrowBuffers memory = new ArrowBuffers(allocator);
                GroupResult groups = run(groupBy.using(call.collectingInto(memory)))) {
            List<ArrayData> arrays = map(groups, (values, field) -> memory.array(values, field, call.operation));
            return memory.batch(arrays, groups.size(), input.metadata());
        }
    }

    /** The groups, in memory that the garbage collector frees. Strings keep long offsets, which are narrowed for each batch of the output. */
    public Relation relation() {
        ColumnArrays arrays = new ColumnArrays(Arena.ofAuto(), call.operation);
        try (GroupResult groups = run(groupBy)) {
            List<TableColumn> columns = map(groups, (values, field) -> {
                boolean hasOffsets = PhysicalLayout.of(field.getType()) == PhysicalLayout.BINARY;
                Field stored = hasOffsets ? Field.nullable(field.getName(), ArrowType.LargeBinary.INSTANCE) : field;
                ArrayData array = arrays.copy(ColumnData.openEncoded("column", values, call.operation), stored);
                return TableColumn.of(array).withField(hasOffsets ? field : array.field());
            });
            return new Relation(columns, groups.size(), input.metadata());
        }
    }

    private GroupResult run(GroupBy grouping) {
        try {
            return grouping.run();
        } catch (SumOverflow e) {
            throw aggregates.get(e.column() - keys.size()).overflow();
        }
    }

    /** Makes something of the values and the field of each output column. */
    private <T> List<T> map(GroupResult groups, BiFunction<Column, Field, T> make) {
        call.check();
        List<T> columns = new ArrayList<>();
        for (TableColumn key : keys) {
            Column values = groups.column(columns.size());
            Column stored = KeyTypes.isHalfFloat(key.keyType()) ? KeyConversions.toHalfFloats(values, call) : values;
            Field field = key.describeOrder(key.field, call);
            columns.add(key.reading(() -> make.apply(stored, field)));
        }
        for (AggregateColumn aggregate : aggregates) {
            columns.add(make.apply(aggregate.finish(groups.column(columns.size()), call), aggregate.describe(call)));
        }
        return columns;
    }
}
