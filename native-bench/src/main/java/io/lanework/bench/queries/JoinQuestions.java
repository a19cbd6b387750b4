package io.lanework.bench.queries;

import io.lanework.bench.data.RandomTables;
import io.lanework.bench.data.Table;
import io.lanework.joins.Join;
import io.lanework.joins.JoinKind;
import java.util.List;

/** The join questions of the db-benchmark, on the tables of {@link RandomTables#forJoins}. */
final class JoinQuestions {
    static final List<Query> ALL = List.of(
            question(1, JoinKind.INNER, "small", "id1", "id4", "v2"),
            question(2, JoinKind.INNER, "medium", "id2", "id1", "id4", "id5", "v2"),
            question(3, JoinKind.LEFT, "medium", "id2", "id1", "id4", "id5", "v2"),
            question(4, JoinKind.INNER, "medium", "id5", "id1", "id2", "id4", "v2"),
            question(5, JoinKind.INNER, "big", "id3", "id1", "id2", "id4", "id5", "id6", "v2"));

    private JoinQuestions() {}

    /** Joins all columns of {@code x} with the other columns of a second table. */
    private static Query question(int number, JoinKind kind, String table, String key, String... others) {
        String sql = "SELECT x.*, y.%s FROM x %s JOIN %s y USING (%s)"
                .formatted(String.join(", y.", others), kind, table, key);
        return Query.table("db-benchmark join " + number, sql, engine -> {
            Table x = engine.table("x");
            Table y = engine.table(table);
            return engine.join(Join.on(x.get(key), y.get(key)).kind(kind), x, y.pick(others));
        });
    }
}
