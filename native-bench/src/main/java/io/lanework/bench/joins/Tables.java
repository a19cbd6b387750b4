package io.lanework.bench.joins;

import io.lanework.joins.Join;
import io.lanework.kernels.Column;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** The key columns of a workload, or its payloads. The probe side is the left. */
record Tables(List<Column> left, List<Column> right) {
    static Tables of(Workload.Rows rows, KeyForm form, Arena arena) {
        return new Tables(
                withNulls(
                        form.columns(rows.keys(), rows.partners().length, row -> rows.partners()[row], arena),
                        rows,
                        arena),
                withNulls(form.columns(rows.keys(), rows.built(), row -> row, arena), rows, arena));
    }

    private static List<Column> withNulls(List<Column> columns, Workload.Rows rows, Arena arena) {
        if (!rows.nulls()) {
            return columns;
        }
        int count = columns.getFirst().size();
        BitSet present = new BitSet();
        IntStream.range(0, count).filter(row -> !rows.isNull(row)).forEach(present::set);
        MemorySegment bitmap =
                arena.allocateFrom(ValueLayout.JAVA_BYTE, Arrays.copyOf(present.toByteArray(), count / 8 + 1));
        return columns.stream().map(column -> column.withValidity(bitmap, 0)).toList();
    }

    Join join() {
        Join join = Join.on(left.getFirst(), right.getFirst());
        for (int key = 1; key < left.size(); key++) {
            join = join.and(left.get(key), right.get(key));
        }
        return join;
    }
}
