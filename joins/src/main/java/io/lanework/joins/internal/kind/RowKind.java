package io.lanework.joins.internal.kind;

import io.lanework.joins.internal.flow.Marks;
import io.lanework.joins.internal.flow.Pairs;
import java.util.List;
import java.util.function.Consumer;

/** Semi, anti and mark joins: partners only settle rows, which are emitted at the end, in ascending order. */
record RowKind(Leftover rows) implements Kind {
    @Override
    public Marks settled() {
        return rows.marks();
    }

    @Override
    public Consumer<Pairs> newWorker(Consumer<Pairs> outlet) {
        return partners -> rows.marks().settle(partners, Marks.PARTNER);
    }

    @Override
    public List<Leftover> leftovers() {
        return List.of(rows);
    }
}
