package io.lanework.bench.data;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import java.util.List;
import java.util.function.Consumer;

/** The store sales of TPC-DS at scale 1, which its generator makes together with their returns. */
public final class StoreSales {
    public static final int ALL_TICKETS = 240_000;

    private StoreSales() {}

    /** Hands over the rows of the first tickets, as the generator's fields, in which null is null. */
    public static void generate(int tickets, Consumer<List<String>> sales, Consumer<List<String>> returns) {
        for (List<List<String>> rows :
                Results.constructResults(Table.STORE_SALES, 1, tickets, Session.getDefaultSession())) {
            sales.accept(rows.getFirst());
            rows.subList(1, rows.size()).forEach(returns);
        }
    }
}
