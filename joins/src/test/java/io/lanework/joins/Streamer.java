package io.lanework.joins;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.Sandbox;
import io.lanework.kernels.Column;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs a problem through a {@link JoinTable}, in batches and buffers of random sizes. */
final class Streamer {
    private Streamer() {}

    static List<Row> rows(Problem problem, Join join, JoinKind kind, Sandbox sandbox, SplittableRandom random) {
        JoinSide built = anyBuildSide(problem, random);
        int room = Problem.any(new Integer[] {1, 7, 1024, 5000}, random);
        Row[] origin = {new Row(0, 0)};
        List<Row> rows = new ArrayList<>();
        try (JoinTable.Builder builder = JoinTable.builder(join, built)) {
            inBatches(
                    problem.columns(built, sandbox, random),
                    random,
                    (first, batch) -> assertThat(builder.add(batch)).isEqualTo(first));
            try (JoinTable table = builder.build()) {
                List<JoinProbe> probes = Stream.generate(() -> table.newProbe(problem.predicates(() -> origin[0])))
                        .limit(2)
                        .toList();
                inBatches(problem.columns(built.other(), sandbox, random), random, (first, batch) -> {
                    origin[0] = built == JoinSide.LEFT ? new Row(0, first) : new Row(first, 0);
                    JoinProbe probe = probes.get(random.nextInt(2));
                    probe.start(batch);
                    for (Row row : drain(probe, room)) {
                        boolean shiftsRight = row.right() >= 0 && kind != JoinKind.MARK;
                        rows.add(new Row(
                                row.left() + (row.left() < 0 ? 0 : origin[0].left()),
                                row.right() + (shiftsRight ? origin[0].right() : 0)));
                    }
                });
                for (JoinProbe probe : probes) {
                    probe.startUnmatched();
                    rows.addAll(drain(probe, room));
                }
            }
        }
        return rows;
    }

    /** Returns the selected values. Where it may spill, a join with predicates of its own is not asked to. */
    static List<String> values(
            Selection selection, Join join, boolean maySpill, Sandbox sandbox, SplittableRandom random) {
        Problem problem = selection.problem();
        JoinSide built = anyBuildSide(problem, random);
        Function<JoinSide, List<Column>> columns =
                side -> Stream.concat(problem.columns(side, sandbox, random).stream(), selection.columns(side).stream())
                        .toList();
        Row[] origin = {new Row(0, 0)};
        Residual.Predicate[] predicates = problem.predicates(() -> origin[0]);
        List<String> rows = new ArrayList<>();
        try (JoinTable.Builder builder = JoinTable.builder(join, built)) {
            if (maySpill && predicates.length == 0) {
                builder.allowSpilling();
            }
            inBatches(columns.apply(built), random, (_, batch) -> builder.add(batch));
            try (JoinTable table = builder.build()) {
                assertThat(table.isSpilled()).isEqualTo(maySpill && predicates.length == 0);
                List<JoinProbe> probes = List.of(table.newProbe(predicates), table.newProbe(predicates));
                inBatches(columns.apply(built.other()), random, (first, batch) -> {
                    origin[0] = built == JoinSide.LEFT ? new Row(0, first) : new Row(first, 0);
                    JoinProbe probe = probes.get(random.nextInt(2));
                    if (random.nextBoolean()) {
                        probe.start(batch);
                    } else {
                        probe.startInPlace(batch);
                    }
                    drain(probe, selection, rows);
                });
                for (JoinProbe probe : probes) {
                    probe.startUnmatched();
                    drain(probe, selection, rows);
                }
            }
        }
        return rows;
    }

    private static void drain(JoinProbe probe, Selection selection, List<String> rows) {
        for (JoinBatch batch = probe.nextBatch(); batch != null; batch = probe.nextBatch()) {
            rows.addAll(selection.read(batch));
        }
    }

    private static void inBatches(
            List<Column> columns, SplittableRandom random, BiConsumer<Integer, Column[]> consumer) {
        int rows = columns.getFirst().size();
        for (int from = 0, size; from < rows; from += size) {
            int first = from;
            int count = Math.min(rows - from, random.nextInt(rows + 2));
            size = count;
            consumer.accept(
                    first,
                    columns.stream().map(column -> column.slice(first, count)).toArray(Column[]::new));
        }
    }

    /** Reads a probe to its end, through buffers with room for so many rows. */
    static List<Row> drain(JoinProbe probe, int room) {
        int[] left = new int[room];
        int[] right = new int[room];
        Arrays.fill(left, -1);
        Arrays.fill(right, -1);
        List<Row> rows = new ArrayList<>();
        for (int count; (count = probe.next(MemorySegment.ofArray(left), MemorySegment.ofArray(right))) >= 0; ) {
            IntStream.range(0, count).forEach(i -> rows.add(new Row(left[i], right[i])));
        }
        return rows;
    }

    private static JoinSide anyBuildSide(Problem problem, SplittableRandom random) {
        return problem.nearest() != null ? JoinSide.RIGHT : Problem.any(JoinSide.values(), random);
    }
}
