package io.lanework.bench.queries;

import io.lanework.bench.data.RandomTables;
import io.lanework.bench.data.Table;
import io.lanework.joins.Comparison;
import io.lanework.joins.Join;
import java.util.List;

/** As-of joins and range joins, on the tables of {@link RandomTables#forAsOfJoins} and {@link RandomTables#forRangeJoins}. */
final class InequalityQuestions {
    static final List<Query> AS_OF = List.of(lastQuotes("in time order", ""), lastQuotes("shuffled", "shuffled_"));
    static final List<Query> RANGES = List.of(pointsInIntervals(false), pointsInIntervals(true));

    private InequalityQuestions() {}

    private static Query lastQuotes(String order, String prefix) {
        String sql =
                "SELECT t.*, q.amount AS price FROM %strades t ASOF JOIN %squotes q ON t.symbol = q.symbol AND t.moment >= q.moment"
                        .formatted(prefix, prefix);
        return Query.table("as-of join of 10M with 10M rows by 1,000 keys, " + order, sql, engine -> {
            Table trades = engine.table(prefix + "trades");
            Table quotes = engine.table(prefix + "quotes");
            Join join = Join.on(trades.get("symbol"), quotes.get("symbol"))
                    .asOf(trades.get("moment"), Comparison.GREATER_OR_EQUAL, quotes.get("moment"));
            return engine.join(join, trades, quotes.pick("amount"));
        });
    }

    private static Query pointsInIntervals(boolean hasKey) {
        String stop = hasKey ? "late_stop" : "stop";
        String sql =
                "SELECT p.moment, p.amount, i.start FROM points p JOIN intervals i ON p.moment >= i.start AND p.moment < i."
                        + stop + (hasKey ? " AND p.id = i.id" : "");
        return Query.table(
                "10M points in 100,000 intervals, " + (hasKey ? "with a key" : "without a key"), sql, engine -> {
                    Table points = engine.table("points");
                    Table intervals = engine.table("intervals");
                    Join join = (hasKey ? Join.on(points.get("id"), intervals.get("id")) : Join.withoutKeys())
                            .where(points.get("moment"), Comparison.GREATER_OR_EQUAL, intervals.get("start"))
                            .where(points.get("moment"), Comparison.LESS, intervals.get(stop));
                    return engine.join(join, points.pick("moment", "amount"), intervals.pick("start"));
                });
    }
}
