package io.lanework.joins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.joins.internal.cold.ArrayJoin;
import io.lanework.joins.internal.flow.Shape;
import io.lanework.joins.internal.flow.Tally;
import io.lanework.kernels.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A JVM runs only its first joins on arrays, so these tests call that join directly. */
@OnEveryPath
class ArrayJoinTest {
    @Test
    void agreesWithANestedLoop(SplittableRandom random, Sandbox sandbox) {
        for (int checked = 0; checked < 300; ) {
            Problem any = Problem.random(random);
            Problem problem =
                    new Problem(any.leftRows(), any.rightRows(), any.keys().subList(0, 1), List.of());
            Join base = problem.toJoin(sandbox, random).order(JoinOrder.LEFT_ROWS);
            for (JoinKind kind : JoinKind.values()) {
                Join join = base.kind(kind);
                if (ArrayJoin.fits(join.spec, join.workspace)) {
                    check(join, kind, new NestedLoop(problem));
                    checked++;
                }
            }
        }
    }

    private static void check(Join join, JoinKind kind, NestedLoop loop) {
        Tally tally = new Tally();
        ArrayJoin plain = ArrayJoin.run(join.spec, Long.MAX_VALUE, tally);
        List<Row> streamed = new ArrayList<>();
        plain.stream(batch -> {
            for (int i = 0; i < batch.size(); i++) {
                streamed.add(new Row(batch.leftRow(i), batch.rightRow(i)));
            }
        });
        assertThat(Row.sorted(streamed)).as("%s", join).isEqualTo(loop.rows(kind));
        assertThat(streamed).isSortedAccordingTo(loop.order(kind, JoinOrder.LEFT_ROWS));
        assertThat(plain.count()).isEqualTo(streamed.size()).isEqualTo(tally.rows());
        try (JoinResult result = new JoinResult(plain.collect(), Shape.of(kind), new JoinStatistics(tally))) {
            assertThat(LongStream.range(0, result.size()).mapToObj(i -> new Row(result.leftRow(i), result.rightRow(i))))
                    .isEqualTo(streamed);
        }
    }

    @Test
    void leavesALargeResultToTheStages() {
        Column zeros = Column.of(new long[200_000]);
        Join join = Join.on(zeros, zeros);
        assertThat(ArrayJoin.run(join.spec, 1 << 22, new Tally())).isNull();
        assertThat(join.count()).isEqualTo(200_000L * 200_000);
    }

    @Test
    void givesWayToTheStagesForGood() {
        Column keys = Column.of(new int[] {1, 2, 3});
        Join join = Join.on(keys, keys);
        for (int call = 0; call < 5000; call++) {
            assertThat(join.count()).isEqualTo(3);
        }
        assertThat(join.explain()).doesNotContain("stands in");
        assertThat(ArrayJoin.attempt(join.spec, join.workspace, new Tally())).isNull();
    }

    @Test
    void noticesAnInterrupt() {
        Column keys = Column.of(new int[] {1, 2, 3});
        Thread.currentThread().interrupt();
        try {
            assertThatThrownBy(() -> ArrayJoin.run(Join.on(keys, keys).spec, 10, new Tally()))
                    .isInstanceOf(CancellationException.class);
        } finally {
            Thread.interrupted();
        }
    }
}
