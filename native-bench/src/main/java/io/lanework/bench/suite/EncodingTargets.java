package io.lanework.bench.suite;

import io.lanework.bench.cliffs.CellBenchmark;
import io.lanework.bench.lab.Figure;
import io.lanework.bench.lab.Trial;
import io.lanework.bench.lab.Trials;
import java.util.List;
import java.util.stream.Stream;

/** What encodings and interfaces cost, beside plain and whole columns in the core. */
record EncodingTargets(Trials trials) {
    private static final int LOG2_ROWS = 20;

    /** An operator, and the name of its cells. */
    private enum Published {
        FILTER("EQUAL"),
        GROUPING("GROUP_BY"),
        JOIN("JOIN"),
        SORT("TABLE_SORT");

        final String cells;

        Published(String cells) {
            this.cells = cells;
        }
    }

    List<Group> groups() {
        return List.of(Group.of(
                "Encodings and interfaces, time over that on plain, whole columns",
                Stream.of(Published.values()).flatMap(this::targets)));
    }

    private Stream<Target> targets(Published work) {
        String name = Words.words(work.name());
        String fed = work == Published.JOIN ? "JOIN_IN_BATCHES" : work.cells;
        Stream<Figure> arrow = Stream.of("ints", "a dictionary", "strings", "views")
                .map(kind -> ratio("ARROW", work.cells, kind + " through Arrow", kind + " in the core"));
        Stream<Figure> batches = Stream.of("ints", "a dictionary", "strings")
                .map(kind -> ratio("BATCHES", fed, kind + " fed in batches", kind + " whole"));
        return Stream.of(
                        Target.atMost(
                                name + " on a dictionary; its codes",
                                ratio("ENCODING", work.cells, "a dictionary", "bare codes"),
                                1.5),
                        Target.atMost(
                                name + " on views; plain strings",
                                ratio("ENCODING", work.cells, "views", "plain strings"),
                                1.2),
                        Target.atMost(
                                name + " through Arrow, worst kind of key; the core", Figure.greatest(arrow), 1.2),
                        Target.atMost(
                                name + " fed in batches of 2,048, worst kind of key; whole columns",
                                Figure.greatest(batches),
                                1.2))
                .map(target -> target.on(PageTable.PLAIN));
    }

    private Figure ratio(String axis, String operator, String input, String plain) {
        Trial round = trials.of(CellBenchmark.class, "round", LOG2_ROWS)
                .with("threads", trials.threads())
                .with("axis", axis);
        return Figure.counter(round, operator + " on " + input).over(Figure.counter(round, operator + " on " + plain));
    }
}
