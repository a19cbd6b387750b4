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
 * Random joins against two oracles. Each problem runs as every kind by every algorithm, with its threads, caches, tuning and
 * order drawn anew; each such case is collected, handed over in batches and counted. Each kind also
 * runs through a {@link JoinTable}.
 */
@OnEveryPath
@RunsOn(KernelGroup.JOINS)
class DifferentialTest {
    private static final String DENIES_NATIVE_ACCESS = "this JVM denies the native access that DuckDB needs";

    @TempDir
    Path spillDirectory;

    private interface Oracle {
        List<Row> rows(JoinKind kind) throws SQLException;
    }

    @Test
    void agreesWithANestedLoop(SplittableRandom random, Sandbox sandbox) throws SQLException {
        List<Workspace> workspaces = workspaces(sandbox);
        for (int turn = 0; turn < 25; turn++) {
            Problem problem = Problem.random(random);
            NestedLoop loop = new NestedLoop(problem);
            check(problem, loop, loop::rows, workspaces, random, sandbox);
        }
    }

    @Test
    @InDefaultMode
    void agreesWhileKernelsChangeOver(SplittableRandom random, Sandbox sandbox) throws SQLException {
        List<Workspace> workspaces =
                workspaces(sandbox).stream().map(sandbox::changingOver).toList();
        for (int turn = 0; turn < 10; turn++) {
            Problem problem = Problem.random(random);
            NestedLoop loop = new NestedLoop(problem);
            check(problem, loop, loop::rows, workspaces, random, sandbox);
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
                NestedLoop loop = new NestedLoop(problem);
                duckDb.load(problem);
                Oracle both = kind -> {
                    List<Row> rows = duckDb.rows(kind);
                    assertThat(rows).as("the two oracles, for %s", kind).isEqualTo(loop.rows(kind));
                    return rows;
                };
                check(problem, loop, both, workspaces, random, sandbox);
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
                sandbox.own(sandbox.shrunk(2).spillDirectory(spillDirectory)));
    }

    private static void check(
            Problem problem,
            NestedLoop loop,
            Oracle oracle,
            List<Workspace> workspaces,
            SplittableRandom random,
            Sandbox sandbox)
            throws SQLException {
        Join base = problem.toJoin(sandbox, random);
        for (JoinKind kind : JoinKind.values()) {
            List<Row> expected = oracle.rows(kind);
            Join streamed = base.kind(kind).tuning(JoinTuning.defaults().table(anyHashedTable(random)));
            assertThat(Row.sorted(Streamer.rows(
                            problem,
                            streamed.using(workspaces.get(random.nextInt(workspaces.size()))),
                            kind,
                            sandbox,
                            random)))
                    .as("%s, streamed", streamed)
                    .isEqualTo(expected);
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
            }
        }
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
