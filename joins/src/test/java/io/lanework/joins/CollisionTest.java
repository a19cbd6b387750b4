package io.lanework.joins;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.joins.internal.keys.NormalizedKey;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.TupleSource;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Different keys that hash to the same word, which random input never has. */
@OnEveryPath
class CollisionTest {
    private static final int COPIES = 40;

    private static long[] words(Column first, Column second) {
        JoinSpec spec = JoinSpec.on(KeyCondition.of(first, first)).and(KeyCondition.of(second, second));
        try (Operation operation = Operation.begin(Workspace.temporary())) {
            TupleSource.Reader reader = NormalizedKey.hashOf(spec.keys())
                    .source(JoinSide.LEFT, spec)
                    .open(operation);
            return IntStream.range(0, first.size())
                    .mapToLong(row -> reader.keys(row, 1).keys.get(ValueLayout.JAVA_LONG, 0))
                    .toArray();
        }
    }

    @ParameterizedTest
    @EnumSource
    void equalWordsAreNotEnough(JoinAlgorithm algorithm, SplittableRandom random) {
        long[] three = random.longs(3).toArray();
        IntStream thirds = IntStream.range(0, 3 * COPIES).map(row -> row % 3);
        long[] values = thirds.mapToLong(i -> three[i]).toArray();
        for (Column first : List.of(
                Column.of(values),
                Column.of(LongStream.of(values).mapToObj(Long::toString).toArray(String[]::new)))) {
            // A word is the hash of the first key plus the second, so this second key cancels the first.
            Column second = Column.of(LongStream.of(words(first, Column.of(new long[values.length])))
                    .map(word -> -word)
                    .toArray());
            assertThat(words(first, second)).containsOnly(0);
            Join join = Join.on(first, first.slice(0, 2)).and(second, second.slice(0, 2));
            for (JoinSide side : JoinSide.values()) {
                JoinTuning tuning = JoinTuning.defaults()
                        .predicateOrder(JoinTuning.PredicateOrder.KEYS_TOGETHER)
                        .buildSide(side);
                Join way = join.algorithm(algorithm).tuning(tuning);
                assertThat(Row.collect(way)).hasSize(2 * COPIES).allMatch(row -> row.left() % 3 == row.right());
                assertThat(Row.collect(way.kind(JoinKind.LEFT_ANTI)))
                        .hasSize(COPIES)
                        .allMatch(row -> row.left() % 3 == 2);
                assertThat(Join.on(first, first)
                                .and(second, second)
                                .algorithm(algorithm)
                                .tuning(tuning)
                                .count())
                        .isEqualTo(3 * COPIES * COPIES);
            }
        }
    }

    /** Colliding keys may both be on the right side, or only meet when the left one is looked up. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void workersThatNumberManyKeysTellThemApart(boolean rightSideCollides, SplittableRandom random, Sandbox sandbox) {
        int rows = 4000;
        Column first = Column.of(random.longs(2L * rows).toArray());
        long[] cancelling = words(first, Column.of(new long[2 * rows]));
        // The word of a row is its number, modulo the rows of the right side or of its half.
        int period = rightSideCollides ? rows / 2 : rows;
        Column second = Column.of(IntStream.range(0, 2 * rows)
                .mapToLong(row -> row % period - cancelling[row])
                .toArray());
        assertThat(words(first, second)[period + 7]).isEqualTo(7);
        Column times = Column.of(new long[2 * rows]);
        Join join = Join.on(first, first.slice(0, rows))
                .and(second, second.slice(0, rows))
                .asOf(times, Comparison.GREATER_OR_EQUAL, times.slice(0, rows))
                .using(sandbox.shrunkWorkspace(3));
        assertThat(Row.collect(join)).hasSize(rows).allMatch(row -> row.left() == row.right());
    }
}
