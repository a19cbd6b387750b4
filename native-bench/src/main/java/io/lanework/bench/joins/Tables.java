package io.lanework.bench.joins;

import io.lanework.joins.Join;
import io.lanework.kernels.Column;
import java.lang.foreign.Arena;
import java.util.List;

/** The key columns of a workload. The probe side is the left. */
record Tables(List<Column> left, List<Column> right) {
    static Tables of(Workload.Rows rows, KeyForm form, Arena arena) {
        return new Tables(
                form.columns(rows.keys(), rows.partners().length, row -> rows.partners()[row], arena),
                form.columns(rows.keys(), rows.built(), row -> row, arena));
    }

    Join join() {
        Join join = Join.on(left.getFirst(), right.getFirst());
        for (int key = 1; key < left.size(); key++) {
            join = join.and(left.get(key), right.get(key));
        }
        return join;
    }
}
