package io.lanework.joins;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.InDefaultMode;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.RunsOn;
import io.lanework.fixtures.Sandbox;
import io.lanework.joins.JoinTuning.PredicateOrder;
import io.lanework.joins.JoinTuning.Switch;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import io.lanework.radix.Scatter;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random joins against two oracles. Each problem runs as every kind by every algorithm, with its threads, caches, tuning and order
 * drawn anew; each such case is collected, handed over in batches and counted, and then returns columns. Each kind also runs through a
 * {@link JoinTable}.
 */
@OnEveryPath
@RunsOn(KernelGroup.JOINS)
class DifferentialTest {
    static final String DENIES_NATIVE_ACCESS = "this JVM denies the native access that DuckDB needs";

    @TempDir
    Path spillDirectory;

    /** Checks what the nested loop found against a second opinion, if there is one. */
    private interface SecondOracle {
        void confirm(Selection selection, List<Row> rows) throws SQLException;
    }

    @Test
    void agreesWithANestedLoop(SplittableRandom random, Sandbox sandbox) throws SQLException {
        List<Workspace> workspaces = workspaces(sandbox);
        for (int turn = 0; turn < 25; turn++) {
            Problem problem = Problem.random(random);
            check(problem, (_, _) -> {}, workspaces, random, sandbox);
        }
    }

    /** With tiny caches, such joins are rewritten: to the codes of dictionaries, and to copies of the rows that can match. */
    @Test
    @Tag("once")
    void agreesWhereOneSideIsFarLonger(SplittableRandom random, Sandbox sandbox) throws SQLException {
        List<Workspace> shrunk = workspaces(sandbox).subList(2, 8);
        for (int turn = 0; turn < 6; turn++) {
            check(Problem.lopsided(random), (_, _) -> {}, shrunk, random, sandbox);
        }
    }

    @Test
    @InDefaultMode
    void agreesWhileKernelsChangeOver(SplittableRandom random, Sandbox sandbox) throws SQLException {
        List<Workspace> workspaces =
                workspaces(sandbox).stream().map(sandbox::changingOver).toList();
        for (int turn = 0; turn < 10; turn++) {
            Problem problem = Problem.random(random);
            check(problem, (_, _) -> {}, workspaces, random, sandbox);
        }
    }

    @Test
    @DisabledIfSystemProperty(named = "lanework.test.bits", matches = "0", disabledReason = DENIES_NATIVE_ACCESS)
    void agreesWithDuckDb(SplittableRandom random, Sandbox sandbox) throws SQLException {
        checkAgainstBoth(8, random, sandbox);
    }

    /** 17 times 100 problems, as 10 kinds by 6 algorithms, are 102,000 cases; and 17,000 more are streamed. */
    @Tag("long")
    @RepeatedTest(17)
    @DisabledIfSystemProperty(named = "lanework.test.bits", matches = "0", disabledReason = DENIES_NATIVE_ACCESS)
    void agreesWithBothAtLength(SplittableRandom random, Sandbox sandbox) throws SQLException {
        checkAgainstBoth(100, random, sandbox);
    }

    private void checkAgainstBoth(int problems, SplittableRandom random, Sandbox sandbox) throws SQLException {
        List<Workspace> workspaces = workspaces(sandbox);
        try (DuckDb duckDb = new DuckDb()) {
            for (int turn = 0; turn < problems; turn++) {
                Problem problem = Problem.random(random);
                duckDb.load(problem);
                SecondOracle second = (selection, rows) -> {
                    assertThat(duckDb.rows(selection.kind()))
                            .as("the two oracles, for %s", selection.kind())
                            .isEqualTo(rows);
                    assertThat(duckDb.values(selection))
                            .as("their values, for %s", selection.kind())
                            .isEqualTo(selection.expected(rows));
                };
                check(problem, second, workspaces, random, sandbox);
            }
        }
    }

    private List<Workspace> workspaces(Sandbox sandbox) {
        return List.of(
                Workspace.temporary(),
                sandbox.workspace(2),
                sandbox.shrunkWorkspace(1),
                sandbox.shrunkWorkspace(2),
                sandbox.shrunkWorkspace(3),
                sandbox.shrunkWorkspace(32),
                sandbox.shrunkWorkspace(64),
                sandbox.own(sandbox.shrunk(2).spillDirectory(spillDirectory)));
    }

    private static void check(
            Problem problem, SecondOracle second, List<Workspace> workspaces, SplittableRandom random, Sandbox sandbox)
            throws SQLException {
        Join unrestricted = problem.toJoin(sandbox, random);
        Join base = problem.restrict(unrestricted, sandbox, random);
        NestedLoop loop = new NestedLoop(problem);
        NestedLoop ofAllRows = problem.excluded().isEmpty() ? loop : new NestedLoop(problem.unrestricted());
        for (JoinKind kind : JoinKind.values()) {
            List<Row> expected = loop.rows(kind);
            Selection selection = Selection.random(problem, kind, sandbox, random);
            second.confirm(selection, expected);
            List<String> values = selection.expected(expected);
            checkStreamed(selection, unrestricted.kind(kind), ofAllRows.rows(kind), workspaces, random, sandbox);
            for (JoinAlgorithm algorithm : JoinAlgorithm.values()) {
                int workspace = random.nextInt(workspaces.size());
                int batchSize = Problem.any(new Integer[] {1, 2, 37, 1024, 1024, 1024}, random);
                JoinOrder order = random.nextBoolean() ? JoinOrder.ANY : Problem.any(JoinOrder.values(), random);
                JoinTuning tuning = tuning(algorithm, workspace == workspaces.size() - 1, random)
                        .batchSize(batchSize);
                Join join = base.kind(kind)
                        .algorithm(algorithm)
                        .order(order)
                        .tuning(tuning)
                        .using(workspaces.get(workspace));
                for (JoinSide side : JoinSide.values()) {
                    join = random.nextInt(4) == 0 ? join.sorted(side) : join; // mostly untrue
                }
                String description = join.explain() + "\n" + tuning;
                for (List<Row> rows : List.of(Row.collect(join), Row.stream(join, batchSize))) {
                    assertThat(Row.sorted(rows)).as(description).isEqualTo(expected);
                    assertThat(rows).as(description).isSortedAccordingTo(loop.order(kind, order));
                }
                assertThat(join.count()).as(description).isEqualTo(expected.size());
                checkColumns(
                        selection,
                        withAnyWays(selection, join, tuning, random),
                        values,
                        workspaces.get(workspace).threads(),
                        random);
            }
        }
    }

    static void checkStreamed(
            Selection selection,
            Join join,
            List<Row> expected,
            List<Workspace> workspaces,
            SplittableRandom random,
            Sandbox sandbox) {
        int workspace = random.nextInt(workspaces.size());
        boolean spills = workspace == workspaces.size() - 1;
        JoinTuning tuning =
                JoinTuning.defaults().table(random.nextBoolean() ? TableScheme.AUTO : anyHashedTable(random));
        Join streamed = join.tuning(spills ? tuning.spill(Switch.ON) : tuning).using(workspaces.get(workspace));
        assertThat(Row.sorted(Streamer.rows(selection.problem(), streamed, selection.kind(), sandbox, random)))
                .as("%s, streamed", streamed)
                .isEqualTo(expected);
        assertThat(Streamer.values(selection, selection.applyTo(streamed), spills, sandbox, random).stream()
                        .sorted()
                        .toList())
                .as("%s, streamed with columns", streamed)
                .isEqualTo(selection.expected(expected));
    }

    static void checkColumns(
            Selection selection, Join join, List<String> values, int threads, SplittableRandom random) {
        String description = join.explain();
        List<String> found = random.nextBoolean() ? selection.collect(join) : selection.stream(join, threads);
        assertThat(found.stream().sorted().toList()).as(description).isEqualTo(values);
    }

    /** Mostly asks for early columns, which such small inputs would seldom get. If that is refused, leaves it to the planner. */
    private static Join withAnyWays(Selection selection, Join join, JoinTuning tuning, SplittableRandom random) {
        Join selecting = selection.applyTo(random.nextInt(8) == 0 ? join.withRowIds() : join);
        for (int attempt = 0; attempt < 3; attempt++) {
            JoinTuning ways = tuning;
            for (int column = 0; column < selection.picks().size(); column++) {
                ways = ways.materialization(
                        column,
                        random.nextBoolean() ? Materialization.EARLY : Problem.any(Materialization.values(), random));
            }
            try {
                selecting.tuning(ways).memoryBound();
                return selecting.tuning(ways);
            } catch (IllegalArgumentException refusal) {
                assertThat(refusal).hasMessageContainingAll("the tuning asks for", "column");
            }
        }
        return selecting;
    }

    private static JoinTuning tuning(JoinAlgorithm algorithm, boolean canSpill, SplittableRandom random) {
        JoinTuning tuning = JoinTuning.defaults();
        if (random.nextBoolean()) {
            tuning = tuning.predicateOrder(Problem.any(PredicateOrder.values(), random))
                    .bloomFilter(Problem.any(Switch.values(), random))
                    .dropDuplicates(Problem.any(Switch.values(), random));
        }
        if (random.nextInt(3) > 0) {
            tuning = tuning.buildSide(Problem.any(JoinSide.values(), random));
        }
        return switch (algorithm) {
            case AUTO, NO_PARTITION_HASH -> random.nextBoolean() ? tuning : tuning.table(anyHashedTable(random));
            case INEQUALITY -> tuning;
            case M_WAY, M_PASS, MPSM -> tuning.scatter(Problem.any(Scatter.values(), random));
            case RADIX_HASH -> {
                tuning = random.nextBoolean() ? tuning : tuning.table(anyHashedTable(random));
                if (random.nextBoolean()) {
                    int passes = random.nextInt(1, 4);
                    tuning = tuning.passes(passes).radixBits(random.nextInt(passes, 8));
                }
                PartitionScheme[] counted = {PartitionScheme.AUTO, PartitionScheme.RADIX, PartitionScheme.CHUNKED};
                yield canSpill
                        ? tuning.spill(Switch.ON)
                        : random.nextBoolean()
                                ? tuning.partitioning(Problem.any(counted, random))
                                        .scatter(Problem.any(Scatter.values(), random))
                                : tuning.partitioning(
                                        random.nextBoolean()
                                                ? PartitionScheme.PRIVATE_ONE_SCAN
                                                : PartitionScheme.SHARED_ONE_SCAN);
            }
        };
    }

    /** An array would be refused for most keys. {@code AUTO} picks one for the others. */
    private static TableScheme anyHashedTable(SplittableRandom random) {
        TableScheme scheme = Problem.any(TableScheme.values(), random);
        return scheme == TableScheme.ARRAY ? TableScheme.AUTO : scheme;
    }
}
