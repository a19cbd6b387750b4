package io.lanework.bench.cliffs;

import io.lanework.kernels.Workspace;
import java.io.PrintWriter;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Times each {@link Work} on each {@link Shape} at two sizes. */
final class ShapeGrid {
    /** Calls at the smaller size are short, and a path that only one shape takes is still being compiled after a few. */
    private static final int ROUNDS_OF_SMALL = 41;

    private static final int ROUNDS_OF_LARGE = 9;

    /** Outgrowing the caches alone can make a row this much dearer. Quadratic work makes it ten times. */
    private static final double MAX_GROWTH = 4;

    private ShapeGrid() {}

    /** Prints a table, and adds a line to {@code cliffs} for each cell that stands out. */
    static void run(
            List<Work> works, int rows, Workspace workspace, Workspace spilling, PrintWriter out, List<String> cliffs) {
        try (Arena arena = Arena.ofShared()) {
            Map<Shape, Shape.Sides> small = generate(rows, arena);
            Map<Shape, Shape.Sides> large = generate(10 * rows, arena);
            out.printf(
                    Locale.ROOT,
                    "%n| Operation | Shape | ms, %,d rows | over plain | ms, %,d rows | over plain |%n|---|---|--:|--:|--:|--:|%n",
                    rows,
                    10 * rows);
            for (Work work : works) {
                try {
                    Map<Shape, Timing> ofLarge =
                            Timing.inTurn(calls(work, large, workspace, spilling), ROUNDS_OF_LARGE, 0);
                    report(
                            work,
                            Timing.inTurn(calls(work, small, workspace, spilling), ROUNDS_OF_SMALL, 0),
                            ofLarge,
                            out,
                            cliffs);
                } catch (IllegalStateException e) {
                    throw new IllegalStateException(work + ": " + e.getMessage(), e);
                }
            }
        }
    }

    private static Map<Shape, Shape.Sides> generate(int rows, Arena arena) {
        Map<Shape, Shape.Sides> inputs = new EnumMap<>(Shape.class);
        Arrays.stream(Shape.values()).forEach(shape -> inputs.put(shape, shape.generate(rows, arena)));
        return inputs;
    }

    private static Map<Shape, Work.Call> calls(
            Work work, Map<Shape, Shape.Sides> inputs, Workspace workspace, Workspace spilling) {
        Map<Shape, Work.Call> calls = new EnumMap<>(Shape.class);
        inputs.forEach((shape, sides) -> {
            if (work.appliesTo(shape)) {
                calls.put(shape, work.prepare(sides.left(), sides.right(), workspace, spilling));
            }
        });
        return calls;
    }

    private static void report(
            Work work, Map<Shape, Timing> small, Map<Shape, Timing> large, PrintWriter out, List<String> cliffs) {
        small.forEach((shape, first) -> {
            Timing second = of(large, shape);
            double firstRatio = first.over(of(small, shape.plain(work)));
            double secondRatio = second.over(of(large, shape.plain(work)));
            out.printf(
                    Locale.ROOT,
                    "| %s | %s | %.2f | %.2f | %.1f | %.2f |%n",
                    work,
                    shape,
                    first.nanos() / 1e6,
                    firstRatio,
                    second.nanos() / 1e6,
                    secondRatio);
            if (Math.max(firstRatio, secondRatio) > shape.allowance(work)) {
                cliffs.add(String.format(
                        Locale.ROOT,
                        "- %s on %s: %.1f and %.1f times %s",
                        work,
                        shape,
                        firstRatio,
                        secondRatio,
                        shape.plain(work)));
            }
            if (second.over(first) > MAX_GROWTH) {
                cliffs.add(String.format(
                        Locale.ROOT,
                        "- %s on %s: a row costs %.1f times as much at the larger size",
                        work,
                        shape,
                        second.over(first)));
            }
        });
        out.flush();
    }

    private static <T> T of(Map<Shape, T> map, Shape shape) {
        return Objects.requireNonNull(map.get(shape));
    }
}
