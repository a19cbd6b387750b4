package io.lanework.bench.joins;

import io.lanework.joins.Join;
import io.lanework.joins.JoinSide;
import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Predicates;
import io.lanework.kernels.Selections;
import java.lang.foreign.Arena;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** A join whose probe side is restricted, beside one that filters it first. Both add up an int of each side. */
public class RestrictedJoinBenchmark extends TimedJoin {
    /** The share of the probe rows that take part. */
    @Param({"1", "20", "70"})
    public int percent;

    private Batch left = Batch.of(Column.empty(ColumnType.LONG));
    private Batch right = left;
    private Column condition = Column.empty(ColumnType.BOOLEAN);

    @Override
    void prepare() {
        Workload.Rows rows = Workload.MEDIUM.generate(log2Rows, SEED);
        SplittableRandom random = new SplittableRandom(SEED + 1);
        Tables keys = Tables.of(rows, KeyForm.LONG, arena);
        Column ofLeft = KeyForm.ints(rows.partners().length, _ -> random.nextInt(100), arena);
        Column ofRight = KeyForm.ints(rows.built(), _ -> random.nextInt(100), arena);
        left = Batch.of(keys.left().getFirst(), ofLeft);
        right = Batch.of(keys.right().getFirst(), ofRight);
        condition = Predicates.into(arena).less(ofLeft, percent);
        expected = rows.sum((row, partner) ->
                Payload.term(ofLeft, row) < percent ? Payload.term(ofLeft, row) - Payload.term(ofRight, partner) : 0);
    }

    @Benchmark
    public void restricted() {
        run(join(left).restrict(JoinSide.LEFT, condition));
    }

    @Benchmark
    public void filteredFirst() {
        try (Arena temporary = Arena.ofShared()) {
            run(join(Selections.filter(left, condition, temporary, workspace)));
        }
    }

    private Join join(Batch probe) {
        return Join.on(probe.column(0), right.column(0))
                .select(JoinSide.LEFT, probe.column(1))
                .select(JoinSide.RIGHT, right.column(1));
    }

    private void run(Join join) {
        verify(sum(join, batch -> Payload.sum(batch.column(0)) - Payload.sum(batch.column(1))));
    }
}
