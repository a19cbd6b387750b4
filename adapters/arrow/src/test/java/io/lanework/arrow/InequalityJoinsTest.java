package io.lanework.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.joins.Comparison;
import io.lanework.joins.JoinKind;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** As-of and range joins compare what their columns mean, in any encoding. */
@OnEveryPath
class InequalityJoinsTest {
    private static final Map<Comparison, String> OPERATORS = Map.of(
            Comparison.LESS,
            "<",
            Comparison.LESS_OR_EQUAL,
            "<=",
            Comparison.GREATER,
            ">",
            Comparison.GREATER_OR_EQUAL,
            ">=");

    /** A time in n, and the distance of a little over 3 in that, or none. */
    static Stream<Arguments> times() {
        return Stream.of(
                Arguments.of("(n - 100)::TINYINT", 3.9),
                Arguments.of("n::UTINYINT", 3),
                Arguments.of("(n * 20000000)::UINTEGER", 60_000_000),
                Arguments.of("n::UBIGINT * 90000000000000000::UBIGINT", 270_000_000_000_000_000L),
                Arguments.of("(n / 4 - 20)::FLOAT", 0.75),
                Arguments.of("((n - 100) / 4)::DECIMAL(9, 2)", new BigDecimal("0.999")),
                Arguments.of("DATE '1969-12-01' + n::INT", Duration.ofHours(95)),
                Arguments.of("TIME '00:00:01' + to_minutes(n)", Duration.ofMinutes(3)),
                Arguments.of(
                        "(TIMESTAMP '1969-12-31' + to_hours(n))::TIMESTAMP_S",
                        Duration.ofHours(4).minusNanos(1)),
                Arguments.of("to_timestamp(n)", Duration.ofSeconds(3)),
                Arguments.of("'t' || 1000 + n", null));
    }

    @ParameterizedTest
    @MethodSource("times")
    void giveDuckDbsAnswers(String time, Object distance, SplittableRandom random, Sandbox sandbox) throws Exception {
        try (Duck duck = new Duck();
                RandomEncodings encodings = new RandomEncodings(random, duck.allocator)) {
            // No two right rows have one time, which would leave DuckDB a choice.
            String columns = " AS SELECT i, i % 3 AS k, n, " + time + " AS t FROM (SELECT i, IF(i % 17 = 0, NULL, ";
            duck.execute("CREATE TABLE l" + columns + "(hash(i + " + random.nextInt(1000)
                    + ") % 200)::BIGINT) AS n FROM range(120) t(i))");
            duck.execute("CREATE TABLE r" + columns + "i * 37 % 200) AS n FROM range(60) t(i))");
            ArrowTable left =
                    encodings.of(duck.query("FROM l").vectors()).using(sandbox.shrunkWorkspace(random.nextInt(1, 4)));
            ArrowTable right = encodings.of(duck.query("FROM r").vectors()).filter("i", Comparison.GREATER, 9);
            for (Comparison comparison : new TreeSet<>(OPERATORS.keySet())) {
                boolean hasKey = random.nextBoolean();
                ArrowJoin join = hasKey ? left.join(right, "k", "k") : left.joinWithoutKeys(right);
                String on = " JOIN (FROM r WHERE i > 9) r ON " + (hasKey ? "l.k = r.k AND " : "") + "l.n "
                        + OPERATORS.get(comparison) + " r.n";
                ArrowJoin asOf = join.asOf("t", comparison, "t");
                assertRows(asOf.kind(JoinKind.LEFT), duck, "FROM l ASOF LEFT" + on);
                assertRows(
                        join.where("t", comparison, "t")
                                .where("i", Comparison.LESS, "i")
                                .kind(JoinKind.FULL),
                        duck,
                        "FROM l FULL" + on + " AND l.i < r.i");
                if (distance != null) {
                    ArrowJoin near = distance instanceof Duration duration
                            ? asOf.tolerance(duration)
                            : asOf.tolerance((Number) distance);
                    assertRows(
                            near,
                            duck,
                            "FROM (FROM l ASOF" + on
                                    + " OFFSET 0) AS j(a, b, left_n, c, d, e, right_n, f) WHERE abs(left_n - right_n) <= 3");
                }
            }
        }
    }

    private static void assertRows(ArrowJoin join, Duck duck, String sql) throws Exception {
        try (VectorSchemaRoot rows = join.run(duck.allocator)) {
            assertThat(Duck.rows(rows).stream().sorted().toList())
                    .as(sql)
                    .isEqualTo(duck.rows(sql).stream().sorted().toList());
        }
    }

    @Test
    void refuseAtOnceWhatCannotRun() throws Exception {
        try (Duck duck = new Duck()) {
            ArrowTable table = duck.query("SELECT 1 AS n, DATE '2020-01-01' AS day, 'a' AS text");
            ArrowJoin join = table.joinWithoutKeys(table);
            ArrowJoin byDay = join.asOf("day", Comparison.LESS, "day");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> join.asOf("n", Comparison.LESS, "day"))
                    .withMessageContainingAll("'n'", "'day'");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> join.asOf("n", Comparison.EQUAL, "n"))
                    .withMessageContaining("EQUAL");
            assertThatIllegalStateException().isThrownBy(() -> byDay.asOf("n", Comparison.LESS, "n"));
            assertThatIllegalStateException()
                    .isThrownBy(() -> join.tolerance(1))
                    .withMessageContaining("asOf");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> byDay.tolerance(1))
                    .withMessageContainingAll("'day'", "Duration");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> byDay.tolerance(Duration.ofNanos(-1)))
                    .withMessageContainingAll("'day'", "from 0");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> join.asOf("n", Comparison.LESS, "n").tolerance(Double.NaN))
                    .withMessageContaining("NaN");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> join.asOf("text", Comparison.LESS, "text").tolerance(1))
                    .withMessageContainingAll("'text'", "no distance");
        }
    }
}
