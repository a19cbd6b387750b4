package io.lanework.bench.queries;

import static io.lanework.joins.JoinSide.RIGHT;

import io.lanework.aggregate.GroupBy;
import io.lanework.aggregate.GroupResult;
import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinResult;
import io.lanework.kernels.Column;
import io.lanework.sort.OrderBy;
import io.lanework.sort.SortOrder;
import java.util.List;
import java.util.Objects;

/** How many customers have each number of orders. Counting comes before the join, which then has a row for each customer. */
final class Query13 extends Query {
    static final String SQL = """
            SELECT c_count, count(*) AS custdist FROM (
                SELECT c_custkey, count(o_orderkey) AS c_count
                FROM customer LEFT JOIN orders ON c_custkey = o_custkey AND o_comment NOT LIKE '%special%requests%' GROUP BY c_custkey)
            GROUP BY c_count ORDER BY custdist DESC, c_count DESC""";

    Query13(Engine engine) {
        super(engine);
    }

    @Override
    List<List<Object>> run() {

        Column ordinary = is.not(is.contains(column("o_comment"), "special", "requests"));
        GroupResult orders = keep(GroupBy.on(column("o_custkey"))
                .count(column("o_orderkey"))
                .restrict(ordinary)
                .using(workspace)
                .run());
        JoinResult customers = collect(
                join(column("c_custkey"), orders.column(0)).kind(JoinKind.LEFT).select(RIGHT, orders.column(1)));
        GroupResult groups =
                keep(GroupBy.on(customers.column(0)).count().using(workspace).run());
        // A customer without orders has null, which stands for 0 and so sorts last.
        return first(
                groups.size(),
                OrderBy.of(groups.column(1), SortOrder.DESCENDING).then(groups.column(0), SortOrder.DESCENDING),
                row -> List.of(
                        Objects.requireNonNullElse(groups.column(0).get(row), 0L), value(groups.column(1), row)));
    }
}
