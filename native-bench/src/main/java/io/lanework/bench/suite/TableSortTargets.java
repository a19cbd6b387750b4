package io.lanework.bench.suite;

import io.lanework.bench.lab.Figure;
import io.lanework.bench.lab.Trial;
import io.lanework.bench.lab.Trials;
import io.lanework.bench.sort.TableSortBenchmark;
import java.util.List;

/** The targets of sorts of whole rows. */
record TableSortTargets(Trials trials) {
    List<Group> groups() {
        return List.of(
                Group.of(
                        "TableSort of 10M rows, speed over DuckDB's",
                        beside("DOUBLE", "sort of eight columns by a double", 2.5),
                        beside("THREE_KEYS", "sort of eight columns by a string, an int and a double", 2.5),
                        beside("WORD_AND_LONG", "sort by a word and a long", 3)),
                Group.of(
                        "TableSort under a limit of a tenth of the data, time over that in memory",
                        spilling("DOUBLE", "by a double"),
                        spilling("THREE_KEYS", "by a string, an int and a double")));
    }

    private Trial sort(String query) {
        return trials.of(TableSortBenchmark.class, "sort", 24)
                .with("threads", trials.threads())
                .with("query", query);
    }

    private Target beside(String query, String work, double factor) {
        return Target.outruns(work, sort(query).by("LANEWORK"), sort(query).by("DUCKDB"), factor)
                .on(PageTable.DUCKDB);
    }

    private Target spilling(String query, String work) {
        return Target.atMost(
                work, Figure.ratio(sort(query).by("SPILLING"), sort(query).by("LANEWORK")), 2);
    }
}
