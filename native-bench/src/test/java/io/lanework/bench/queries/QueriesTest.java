package io.lanework.bench.queries;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.lanework.bench.data.Database;
import io.lanework.bench.data.DuckDbTables;
import io.lanework.kernels.Workspace;
import java.lang.foreign.Arena;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.duckdb.DuckDBConnection;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class QueriesTest {
    private static void check(QuerySet set, int rows, List<Query> queries) throws SQLException {
        try (Arena arena = Arena.ofShared();
                ExecutorService executor = Executors.newCachedThreadPool();
                Workspace workspace = Workspace.builder().parallel(executor, 2).build();
                DuckDBConnection duckDb = DuckDbTables.open(1)) {
            Database database = set.generate(rows, arena);
            database.copyTo(duckDb);
            for (Query query : queries) {
                try (Engine engine = new Engine(database.tables(), workspace)) {
                    Answers.check(query, engine, duckDb);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource(
            names = {"TPCH", "DB_BENCHMARK_GROUP_BYS", "DB_BENCHMARK_JOINS", "AS_OF_JOINS", "RANGE_JOINS", "STRINGS"})
    void plansAnswerAsDuckDbDoes(QuerySet set) throws SQLException {
        check(set, 20_000, set.queries());
    }

    @ParameterizedTest
    @ValueSource(strings = {"id4, v3 + 1e-6 FROM x", "id5, v3 FROM x", "id4, v3 FROM x OFFSET 1", "id4 FROM x"})
    void noticesAWrongAnswer(String select) {
        Query wrong = Query.table(
                "it", "SELECT " + select, engine -> engine.table("x").pick("id4", "v3"));
        assertThatIllegalStateException()
                .isThrownBy(() -> check(QuerySet.DB_BENCHMARK_GROUP_BYS, 100, List.of(wrong)))
                .withMessageStartingWith("wrong answer");
    }
}
