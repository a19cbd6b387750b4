package io.lanework.joins;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.RunsOn;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.Values;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Random range joins and as-of joins, with few keys or none, against a nested loop and DuckDB. */
@OnEveryPath
@RunsOn(KernelGroup.JOINS)
class InequalityDifferentialTest {
    private static final Comparison[] ORDERINGS = {
        Comparison.LESS, Comparison.LESS_OR_EQUAL, Comparison.GREATER, Comparison.GREATER_OR_EQUAL
    };

    @TempDir
    Path spillDirectory;

    @Test
    void rangesAgreeWithANestedLoop(SplittableRandom random, Sandbox sandbox) {
        check(12, InequalityDifferentialTest::range, random, sandbox);
    }

    @Test
    void nearestRowsAgreeWithANestedLoop(SplittableRandom random, Sandbox sandbox) {
        check(25, InequalityDifferentialTest::asOf, random, sandbox);
    }

    /** All workers number so many keys, and group their rows in two passes. */
    @Test
    void manyKeysAgreeWithANestedLoop(SplittableRandom random, Sandbox sandbox) {
        check(6, InequalityDifferentialTest::withManyKeys, random, sandbox);
    }

    @Test
    @Tag("long")
    void bothAgreeAtLength(SplittableRandom random, Sandbox sandbox) {
        check(1500, _ -> random.nextInt(3) == 0 ? range(random) : asOf(random), random, sandbox);
        check(100, InequalityDifferentialTest::withManyKeys, random, sandbox);
    }

    @Test
    @Tag("once")
    @DisabledIfSystemProperty(
            named = "lanework.test.bits",
            matches = "0",
            disabledReason = DifferentialTest.DENIES_NATIVE_ACCESS)
    void bothAgreeWithDuckDb(SplittableRandom random, Sandbox sandbox) throws SQLException {
        try (DuckDb duckDb = new DuckDb()) {
            for (int turn = 0; turn < 12; turn++) {
                Problem range = range(random);
                JoinKind kind =
                        Problem.any(new JoinKind[] {JoinKind.INNER, JoinKind.LEFT_SEMI, JoinKind.RIGHT_ANTI}, random);
                duckDb.load(range);
                Join join = range.restrict(range.toJoin(sandbox, random), sandbox, random)
                        .kind(kind);
                assertThat(Row.sorted(Row.collect(join))).as(join::explain).isEqualTo(duckDb.rows(kind));

                Problem asOf = plain(asOf(random));
                duckDb.load(asOf);
                Join nearest = asOf.restrict(asOf.toJoin(sandbox, random), sandbox, random);
                assertThat(withTimes(Row.sorted(Row.collect(nearest)), asOf))
                        .as(nearest::explain)
                        .isEqualTo(withTimes(duckDb.nearestRows(), asOf));
            }
        }
    }

    /** Leaves out what DuckDB's as-of join has no words for. */
    private static Problem plain(Problem asOf) {
        List<Problem.Equality> keys = asOf.keys().stream()
                .map(key -> new Problem.Equality(key.left(), key.right(), key.nullSafe(), FloatEquality.SQL))
                .toList();
        return new Problem(
                asOf.leftRows(),
                asOf.rightRows(),
                keys,
                List.of(),
                asOf.excluded(),
                Map.of(),
                new Problem.Nearest(asOf.nearest().times(), null));
    }

    /** Replaces each right row by the first that has its time, so that ties leave one answer. */
    private static List<Row> withTimes(List<Row> pairs, Problem asOf) {
        List<Object> times = asOf.nearest().times().right().rows();
        Map<Object, Integer> firsts = new TreeMap<>(Comparator.nullsLast(Values::compare));
        IntStream.range(0, times.size()).forEach(row -> firsts.putIfAbsent(times.get(row), row));
        return pairs.stream()
                .map(pair -> new Row(pair.left(), firsts.get(times.get(pair.right()))))
                .toList();
    }

    private void check(
            int turns, Function<SplittableRandom, Problem> problems, SplittableRandom random, Sandbox sandbox) {
        List<Workspace> workspaces = List.of(
                Workspace.temporary(),
                sandbox.shrunkWorkspace(2),
                sandbox.shrunkWorkspace(3),
                sandbox.shrunkWorkspace(32),
                sandbox.shrunkWorkspace(64),
                sandbox.own(sandbox.shrunk(2).spillDirectory(spillDirectory)));
        for (int turn = 0; turn < turns; turn++) {
            Problem problem = problems.apply(random);
            Join unrestricted = problem.toJoin(sandbox, random);
            Join base = problem.restrict(unrestricted, sandbox, random);
            NestedLoop loop = new NestedLoop(problem);
            NestedLoop ofAllRows = problem.excluded().isEmpty() ? loop : new NestedLoop(problem.unrestricted());
            for (JoinKind kind : kinds(problem, random)) {
                List<Row> expected = loop.rows(kind);
                Selection selection = Selection.random(problem, kind, sandbox, random);
                Workspace workspace = workspaces.get(random.nextInt(workspaces.size()));
                JoinOrder order = random.nextInt(3) == 0 ? JoinOrder.LEFT_ROWS : JoinOrder.ANY;
                int batchSize = Problem.any(new Integer[] {37, 1024, 1024}, random);
                JoinTuning tuning = JoinTuning.defaults().batchSize(batchSize);
                Join join = base.kind(kind)
                        .algorithm(random.nextBoolean() ? JoinAlgorithm.AUTO : JoinAlgorithm.INEQUALITY)
                        .tuning(
                                problem.nearest() == null && random.nextBoolean()
                                        ? tuning.buildSide(Problem.any(JoinSide.values(), random))
                                        : tuning)
                        .order(order)
                        .using(workspace);

                List<Row> rows = random.nextBoolean() ? Row.collect(join) : Row.stream(join, batchSize);
                assertThat(Row.sorted(rows)).as(join::explain).isEqualTo(expected);
                assertThat(rows).as(join::explain).isSortedAccordingTo(loop.order(kind, order));
                assertThat(join.count()).as(join::explain).isEqualTo(expected.size());
                if (expected.size() < 5000) {
                    DifferentialTest.checkColumns(
                            selection,
                            selection.applyTo(join),
                            selection.expected(expected),
                            workspace.threads(),
                            random);
                    DifferentialTest.checkStreamed(
                            selection, unrestricted.kind(kind), ofAllRows.rows(kind), workspaces, random, sandbox);
                }
            }
        }
    }

    private static List<JoinKind> kinds(Problem problem, SplittableRandom random) {
        if (problem.nearest() == null) {
            return List.of(
                    JoinKind.INNER, Problem.any(JoinKind.values(), random), Problem.any(JoinKind.values(), random));
        }
        JoinKind[] others = {JoinKind.LEFT, JoinKind.LEFT, JoinKind.FULL, JoinKind.LEFT_ANTI, JoinKind.RIGHT_SEMI};
        return List.of(JoinKind.INNER, Problem.any(others, random));
    }

    /** The bounds are drawn apart, so that many intervals are empty or inverted. */
    private static Problem range(SplittableRandom random) {
        int one = random.nextInt(1 << random.nextInt(1, 9));
        int other = random.nextInt(random.nextInt(4) == 0 ? Math.min(3000, 40_000 / (one + 1)) : 200);
        int leftRows = random.nextBoolean() ? one : other;
        int rightRows = one + other - leftRows;

        List<Problem.Check> checks = new ArrayList<>();
        for (int count = random.nextInt(4) == 0 ? 2 : 1; count > 0; count--) {
            Values[] sides = ordered(2 * leftRows, 2 * rightRows, random);
            Values left = half(sides[0], 0);
            Values right = half(sides[1], 0);
            checks.add(new Problem.Check(
                    left,
                    random.nextInt(8) == 0 ? Comparison.NOT_EQUAL : Problem.any(ORDERINGS, random),
                    right,
                    count == 2 && random.nextBoolean()));
            int shape = random.nextInt(4); // one bound, a band on either side, or two of their own
            if (shape > 0) {
                checks.add(new Problem.Check(
                        shape == 1 ? left : half(sides[0], 1),
                        Problem.any(ORDERINGS, random),
                        shape == 2 ? right : half(sides[1], 1),
                        false));
            }
        }
        return Problem.withAnyRows(leftRows, rightRows, keys(leftRows, rightRows, random), checks, null, random);
    }

    /** Columns of any type. One side's 16-byte values often fit in a long, as those of decimals do. */
    private static Values[] ordered(int leftRows, int rightRows, SplittableRandom random) {
        Values[] sides = Problem.columns(leftRows, rightRows, random.nextInt(1, 300), random);
        int side = random.nextInt(3);
        if (side < 2 && sides[side].type() == ColumnType.INT128) {
            sides[side] = new Values(
                    ColumnType.INT128,
                    sides[side].rows().stream()
                            .<Object>map(value ->
                                    value == null ? null : BigInteger.valueOf(((BigInteger) value).longValue() / 2))
                            .toList());
        }
        return sides;
    }

    private static Values half(Values values, int which) {
        int rows = values.rows().size() / 2;
        return new Values(values.type(), values.rows().subList(which * rows, (which + 1) * rows));
    }

    private static Problem asOf(SplittableRandom random) {
        int one = random.nextInt(1 << random.nextInt(1, 10));
        int other = random.nextInt(random.nextInt(4) == 0 ? 3000 : 300);
        int leftRows = random.nextBoolean() ? one : other;
        int rightRows = one + other - leftRows;

        Values[] times = ordered(leftRows, rightRows, random);
        if (random.nextBoolean()) {
            Arrays.setAll(times, side -> inOrder(times[side]));
        }
        List<Problem.Check> residuals = new ArrayList<>();
        if (random.nextInt(3) == 0) {
            Values[] sides = Problem.columns(leftRows, rightRows, 3, random);
            residuals.add(new Problem.Check(
                    sides[0], Problem.any(Comparison.values(), random), sides[1], random.nextInt(3) == 0));
        }
        Problem.Nearest nearest = new Problem.Nearest(
                new Problem.Check(times[0], Problem.any(ORDERINGS, random), times[1], false),
                tolerance(times[0], random));
        return Problem.withAnyRows(leftRows, rightRows, keys(leftRows, rightRows, random), residuals, nearest, random);
    }

    private static Problem withManyKeys(SplittableRandom random) {
        int leftRows = random.nextInt(100, 400);
        int rightRows = random.nextInt(1200, 3000);
        List<Problem.Equality> keys = new ArrayList<>();
        for (int distinct : random.nextBoolean() ? new int[] {2000} : new int[] {300, 3}) {
            Values[] sides = Problem.columns(leftRows, rightRows, distinct, random);
            keys.add(new Problem.Equality(sides[0], sides[1], false, Problem.any(FloatEquality.values(), random)));
        }
        Values[] times = ordered(leftRows, rightRows, random);
        if (random.nextBoolean()) {
            Arrays.setAll(times, side -> inOrder(times[side]));
        }
        Problem.Check check = new Problem.Check(times[0], Problem.any(ORDERINGS, random), times[1], false);
        return random.nextBoolean()
                ? Problem.withAnyRows(leftRows, rightRows, keys, List.of(check), null, random)
                : Problem.withAnyRows(leftRows, rightRows, keys, List.of(), new Problem.Nearest(check, null), random);
    }

    /** The nulls stay where they are. */
    private static Values inOrder(Values values) {
        Iterator<Object> sorted = values.rows().stream()
                .filter(Objects::nonNull)
                .sorted(Values::compare)
                .iterator();
        return new Values(
                values.type(),
                values.rows().stream()
                        .map(value -> value == null ? null : sorted.next())
                        .toList());
    }

    private static Number tolerance(Values times, SplittableRandom random) {
        if (times.type() == ColumnType.BINARY || times.type() == ColumnType.BOOLEAN || random.nextBoolean()) {
            return null;
        }
        long distance =
                Problem.any(new Long[] {0L, 1L, Long.MAX_VALUE, random.nextLong() >>> random.nextInt(1, 64)}, random);
        return times.areFloats() && random.nextBoolean()
                ? (Number) Math.scalb(1.0, random.nextInt(-10, 1100))
                : (Number) distance;
    }

    private static List<Problem.Equality> keys(int leftRows, int rightRows, SplittableRandom random) {
        List<Problem.Equality> keys = new ArrayList<>();
        for (int count = random.nextInt(3); count > 0; count--) {
            Values[] sides =
                    Problem.columns(leftRows, rightRows, random.nextInt(1, random.nextInt(4) == 0 ? 100 : 6), random);
            keys.add(new Problem.Equality(
                    sides[0], sides[1], random.nextInt(4) == 0, Problem.any(FloatEquality.values(), random)));
        }
        return keys;
    }
}
