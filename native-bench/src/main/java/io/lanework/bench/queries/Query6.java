package io.lanework.bench.queries;

import io.lanework.aggregate.GroupBy;
import io.lanework.aggregate.GroupResult;
import io.lanework.kernels.Column;
import io.lanework.kernels.Selections;
import java.util.List;

/** The revenue that dropping some discounts would have brought. */
final class Query6 extends Query {
    static final String SQL = """
            SELECT sum(l_extendedprice * l_discount) FROM lineitem
            WHERE l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01' AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24""";

    Query6(Engine engine) {
        super(engine);
    }

    @Override
    List<List<Object>> run() {

        Column wanted = is.and(
                is.between(column("l_shipdate"), day("1994-01-01"), day("1994-12-31")),
                is.between(column("l_discount"), 5, 7),
                is.less(column("l_quantity"), 2400));
        Column prices = Selections.filter(column("l_extendedprice"), wanted, arena, workspace);
        Column discounts = Selections.filter(column("l_discount"), wanted, arena, workspace);
        long[] revenue = read(prices, new long[prices.size()]);
        long[] discount = read(discounts, new long[revenue.length]);
        for (int i = 0; i < revenue.length; i++) {
            revenue[i] *= discount[i];
        }
        GroupResult total =
                keep(GroupBy.on().sum(Column.of(revenue)).using(workspace).run());
        return List.of(List.of(decimal(total.column(0), 0, 4)));
    }
}
