package io.lanework.bench.queries;

import io.lanework.bench.data.DuckDbTables;
import io.lanework.bench.data.Table;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.function.Function;
import org.duckdb.DuckDBConnection;

/**
 * One question, as DuckDB is asked it and as a plan for Lanework.
 *
 * @param isReport whether the answer is a short, ordered list, whose values both sides read. Any other is a table in any
 *     order, which both sides collect and free again.
 */
public record Query(String name, String sql, Function<Engine, Table> plan, boolean isReport) {
    public static Query report(String name, String sql, Function<Engine, Table> plan) {
        return new Query(name, sql, plan, true);
    }

    public static Query table(String name, String sql, Function<Engine, Table> plan) {
        return new Query(name, sql, plan, false);
    }

    /** Returns the number of rows. */
    public int run(Engine engine) {
        Table answer = plan.apply(engine);
        return isReport ? Answers.rows(answer).size() : answer.size();
    }

    public PreparedStatement prepare(DuckDBConnection duckDb) throws SQLException {
        return duckDb.prepareStatement(isReport ? sql : "CREATE TEMP TABLE answer AS " + sql);
    }

    /** Runs what {@link #prepare} gave. */
    public void run(PreparedStatement statement) throws SQLException {
        if (isReport) {
            Answers.rows(statement);
        } else {
            statement.execute();
            DuckDbTables.execute((DuckDBConnection) statement.getConnection(), "DROP TABLE answer");
        }
    }
}
